import { isOrdinaryWord } from "../lexicon/dictionary.js";
import { DETERMINERS, isFunctionWord, TIME_WORDS } from "../lexicon/function-words.js";
import {
  BUSINESS_AREAS,
  DESCRIPTIVE_WORDS,
  SERVICE_NOUNS,
  TEAM_NOUNS,
  VAGUE_NOUNS,
} from "../lexicon/nouns.js";
import { isVerb } from "../lexicon/verbs.js";
import type { Token } from "../prose/tokens.js";
import { identifierAt, isEnglishCompound } from "./identifiers.js";
import { kindOfName } from "./kind-of-name.js";
import { type Mention, WEIGHT } from "./mention.js";

/** A name that ends in a telling noun: "storage team", "data platform team", "auth service". */
export function headedNameAt(
  tokens: readonly Token[],
  at: number,
  sentence: string,
): Mention | undefined {
  const first = tokens[at];
  const determined = DETERMINERS.has(tokens[at - 1]?.lower ?? "");
  for (const length of [1, 2]) {
    const head = tokens[at + length];
    if (first === undefined || head?.type !== "word") return undefined;
    const kind = headKind(head);
    if (kind === undefined) continue;
    const modifiers = tokens.slice(at, at + length);
    const isDefinite = determined && !/^(?:an?|any|each|every)$/.test(tokens[at - 1]?.lower ?? "");
    if (!modifiers.every((word, n) => canName(word, kind, isDefinite || n > 0))) return undefined;
    // "The Redis cluster" and "the auth-service API" are Redis and auth-service.
    if (kind === "SERVICE" && modifiers.some((_, n) => isNameAlready(tokens, at + n))) break;
    const name = sentence.slice(first.start, head.end);
    return { name, kind, from: at, to: at + length + 1, weight: WEIGHT.certainName };
  }
  return undefined;
}

function headKind({ lower }: Token): "TEAM" | "SERVICE" | undefined {
  if (TEAM_NOUNS.has(lower)) return "TEAM";
  return SERVICE_NOUNS.has(lower) ? "SERVICE" : undefined;
}

function canName(word: Token, kind: "TEAM" | "SERVICE", isDefinite: boolean): boolean {
  const { type, text, lower, possessive } = word;
  if (type !== "word" || possessive || isFunctionWord(lower) || TIME_WORDS.has(lower)) return false;
  if (BUSINESS_AREAS.has(lower) || /^(?:users?|orders?)$/.test(lower)) return true;
  if (kind === "TEAM" && lower === "customer") return true;
  if (DESCRIPTIVE_WORDS.has(lower) || VAGUE_NOUNS.has(lower)) return false;
  if (isVerb(lower) || isEnglishCompound(lower)) return false;
  return isDefinite || !isOrdinaryWord(lower) || (text !== lower && word.start > 0);
}

function isNameAlready(tokens: readonly Token[], at: number): boolean {
  return identifierAt(tokens, at) !== undefined || kindOfName(tokens[at]?.text ?? "") === "TOOL";
}
