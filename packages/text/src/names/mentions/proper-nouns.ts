import { entityKey } from "../entity-key.js";
import type { EntityKind } from "../entity-kinds.js";
import { isOrdinaryWord } from "../lexicon/dictionary.js";
import { isFunctionWord, TIME_WORDS } from "../lexicon/function-words.js";
import { LINE_LABELS } from "../lexicon/line-labels.js";
import { DESCRIPTIVE_WORDS, GENERIC_ACRONYMS, VAGUE_NOUNS } from "../lexicon/nouns.js";
import { AFTER_A_PERSON, BEFORE_A_PERSON, HONORIFICS } from "../lexicon/people.js";
import { isVerb } from "../lexicon/verbs.js";
import type { Token } from "../prose/tokens.js";
import { isEnglishCompound } from "./identifiers.js";
import { kindOfName } from "./kind-of-name.js";
import { type Mention, WEIGHT } from "./mention.js";

export interface Casing {
  /** In a heading, capitals say nothing. */
  readonly isTitleCase: boolean;
  /** In another language, being absent from the English dictionary says nothing. */
  readonly isEnglish: boolean;
}

const MAX_WORDS = 6;
const JOINERS = /^(?:of|de|da|do|dos|das|del|van|von|&)$/;
const RUNS_ON = /^[,(/&]$/;

export function properNounAt(
  tokens: readonly Token[],
  at: number,
  sentence: string,
  casing: Casing,
): Mention | undefined {
  const first = tokens[at];
  if (first === undefined || !isCapitalised(first)) return undefined;
  const to = endOfRun(tokens, at, casing);
  const name = sentence.slice(first.start, tokens[to - 1]?.end);
  const kind = kindOfName(name);
  const isAcronym = name === name.toUpperCase();
  if (to === at + 1 && !namesAlone(first, kind, isAcronym)) return undefined;
  const capitalIsForced = casing.isTitleCase || opensClause(tokens, at);
  if (capitalIsForced && !opensWithName(tokens, at, to, kind, casing)) return undefined;
  const found = { name, kind: kind ?? kindFromContext(tokens, at, to), from: at, to };
  if (found.kind !== undefined) return { ...found, weight: WEIGHT.properNoun };
  if (isAcronym) return { ...found, weight: WEIGHT.acronym };
  // Writers also capitalise plain words: "the pod stays Pending".
  const isParty = /^(?:customer|client|vendor|project)$/.test(tokens[at - 1]?.lower ?? "");
  const mayBePlain =
    to === at + 1 && !isParty && (!casing.isEnglish || isOrdinaryWord(first.lower));
  return { ...found, weight: mayBePlain ? WEIGHT.possibleName : WEIGHT.properNoun };
}

function isCapitalised({ type, text, lower }: Token): boolean {
  if (type !== "word" || !/^\p{Lu}[^=:]*$/u.test(text)) return false;
  if (text === "US" || text === "New" || /^(?:Las|Los)$/.test(text)) return true;
  if (isFunctionWord(lower) || TIME_WORDS.has(lower) || HONORIFICS.has(lower)) return false;
  return !isEnglishCompound(lower);
}

function endOfRun(tokens: readonly Token[], at: number, casing: Casing): number {
  let to = at + 1;
  while (to - at < MAX_WORDS && tokens[to - 1]?.possessive === false) {
    const skip = joinsName(tokens, at, to) ? 1 : 0;
    const next = tokens[to + skip];
    if (next === undefined || !isCapitalised(next)) break;
    const endsKnownTool = kindOfName(tokens[to - 1]?.text ?? "") === "TOOL";
    const joined = `${tokens[to - 1]?.text} ${next.text}`;
    if (endsKnownTool && kindOfName(joined) !== "TOOL") break;
    if (casing.isTitleCase && isOrdinaryWord(next.lower) && kindOfName(joined) === undefined) break;
    to += skip + 1;
  }
  return to;
}

/** "Bank of America" is one name; "Dana of Acme" and "CTO of Acme" are not. */
function joinsName(tokens: readonly Token[], from: number, at: number): boolean {
  const joiner = tokens[at]?.text ?? "";
  return JOINERS.test(joiner) && (joiner !== "of" || isOrdinaryWord(tokens[from]?.lower ?? ""));
}

function namesAlone({ lower }: Token, kind: EntityKind | undefined, isAcronym: boolean): boolean {
  if (
    /^[ivx]+$/.test(lower) ||
    lower.length < 2 ||
    GENERIC_ACRONYMS.has(lower) ||
    LINE_LABELS.has(lower)
  )
    return false;
  if (VAGUE_NOUNS.has(lower) || DESCRIPTIVE_WORDS.has(lower)) return false;
  return !(isAcronym && isOrdinaryWord(lower)) || kind === "TOOL" || kind === "PLACE";
}

function opensClause(tokens: readonly Token[], at: number): boolean {
  const before = tokens[at - 1];
  if (before === undefined) return true;
  if (before.type === "opaque") return at === 1;
  return before.type === "mark" && !RUNS_ON.test(before.text) && !followsHonorific(tokens, at);
}

function opensWithName(
  tokens: readonly Token[],
  at: number,
  to: number,
  kind: EntityKind | undefined,
  { isEnglish, isTitleCase }: Casing,
): boolean {
  const { text = "", lower = "", possessive = false } = tokens[at] ?? {};
  const next = tokens[to]?.lower ?? "";
  if (kind === "TOOL" || kind === "PERSON" || kind === "PLACE") return !isVerb(lower);
  if (!isEnglish) return to > at + 1 || text === text.toUpperCase();
  if (to === at + 1 && /^[,!]$/.test(next)) return false;
  if (!lower.split("-").every(isOrdinaryWord)) return !/(?:ing|ly|ed|tions?|ity)$/.test(lower);
  if (isTitleCase) return false;
  if (to === at + 1) return AFTER_A_PERSON.has(next) && !possessive;
  // In "Ask Priya" and "Upgraded Redis" the name starts at the second word.
  const rest = tokens.slice(at + 1, to);
  const restIsName = rest.some((word) => !isOrdinaryWord(word.lower) || isKnown(word));
  return !isVerb(lower) && !restIsName && next !== ":" && next !== "";
}

function isKnown({ text }: Token): boolean {
  const kind = kindOfName(entityKey(text));
  return kind === "TOOL" || kind === "PERSON" || kind === "PLACE";
}

function kindFromContext(tokens: readonly Token[], at: number, to: number): EntityKind | undefined {
  const before = tokens[tokens[at - 1]?.text === "," ? at - 2 : at - 1]?.lower ?? "";
  const isPerson =
    followsHonorific(tokens, at) ||
    BEFORE_A_PERSON.has(before) ||
    AFTER_A_PERSON.has(tokens[to]?.lower ?? "") ||
    (tokens[at - 1]?.text === "," && /^[!?]$/.test(tokens[to]?.text ?? ""));
  if (isPerson) return "PERSON";
  const lead = `${tokens[at - 2]?.lower} ${before}`;
  return /^(?:(?:trip|flew|travell?ed) to|(?:born|office|vacation) in)$/.test(lead)
    ? "PLACE"
    : undefined;
}

function followsHonorific(tokens: readonly Token[], at: number): boolean {
  return HONORIFICS.has(tokens[tokens[at - 1]?.text === "." ? at - 2 : at - 1]?.lower ?? "");
}
