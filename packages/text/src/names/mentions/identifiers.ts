import { entityKey } from "../entity-key.js";
import { isCoined, isOrdinaryWord } from "../lexicon/dictionary.js";
import { DETERMINERS, isFunctionWord, TIME_WORDS } from "../lexicon/function-words.js";
import {
  BUSINESS_AREAS,
  COMPONENT_NOUNS,
  COMPOUND_PARTS,
  DESCRIPTIVE_WORDS,
  GENERIC_ACRONYMS,
} from "../lexicon/nouns.js";
import { TOOLS } from "../lexicon/tools.js";
import { isPastTense, isThirdPerson } from "../lexicon/verbs.js";
import type { Token } from "../prose/tokens.js";
import { kindOfName } from "./kind-of-name.js";
import { type Mention, WEIGHT } from "./mention.js";

const IDENTIFIER_SHAPES = [
  /[a-z\d]_+[a-z\d]/i,
  /^[a-z]+[A-Z]|^[A-Z]+[a-z\d]+[A-Z][A-Za-z\d]*$|^[A-Z]{3,}[a-z]{3}/,
  /^[#@][a-z][\w./-]+$/i,
  /^[\w./~-]*\w\w\.[a-z]{2,8}$/,
  /^~?\/[\w.-]+\/[\w./-]+$/,
  /^[A-Z]{2,}-\d[\d-]*$/,
];
const LOWER_HYPHENATED = /^[A-Za-z][a-z\d]*(?:-[a-z\d]+)+$/;

/** A single word that is a name by its shape, or a tool's name in lower case. */
export function identifierAt(tokens: readonly Token[], at: number): Mention | undefined {
  const token = tokens[at];
  if (token?.type !== "word" || GENERIC_ACRONYMS.has(token.lower)) return undefined;
  const isName = LOWER_HYPHENATED.test(token.text)
    ? isHyphenatedName(token, tokens[at - 1], tokens[at + 1])
    : hasIdentifierShape(token.text) || isLowerCaseTool(token);
  if (!isName) return undefined;
  const kind = kindOfName(token.text);
  const weight = kind === "CONCEPT" ? WEIGHT.symbol : WEIGHT.certainName;
  return { name: token.text, kind, from: at, to: at + 1, weight };
}

/** A made-up word where a name would stand: "parcelbot listens", "parcelbot's", "for parcelbot is". */
export function coinedNameAt(tokens: readonly Token[], at: number): Mention | undefined {
  const token = tokens[at];
  if (token?.type !== "word" || !isCoined(token.text) || token.text.includes("-")) return undefined;
  if (isFunctionWord(token.lower) || DETERMINERS.has(tokens[at - 1]?.lower ?? "")) return undefined;
  if (!token.possessive && !isFiniteVerb(tokens[at + 1])) return undefined;
  const kind = kindOfName(token.text);
  return { name: token.text, kind, from: at, to: at + 1, weight: WEIGHT.symbol };
}

function isFiniteVerb(token: Token | undefined): boolean {
  const word = token?.lower ?? "";
  return /^(?:is|was|has|does|now)$/.test(word) || isThirdPerson(word) || isPastTense(word);
}

function hasIdentifierShape(word: string): boolean {
  return !/^-|[=:]/.test(word) && IDENTIFIER_SHAPES.some((shape) => shape.test(word));
}

function isLowerCaseTool({ text, lower }: Token): boolean {
  if (text !== lower || (isOrdinaryWord(lower) && lower !== "pip")) return false;
  return TOOLS.has(entityKey(lower)) || /^[a-z]{2,}ctl$/.test(lower);
}

/** `read-only`, `follow-up`, `long-running` and `Java-based` are English, not names. */
export function isEnglishCompound(lower: string): boolean {
  const parts = lower.split("-");
  const last = parts.at(-1) ?? "";
  if (parts.length < 2 || COMPONENT_NOUNS.has(last) || /^v?\d+$/.test(last)) return false;
  if (BUSINESS_AREAS.has(last)) return false;
  // English puts the adjective first, so `postgres-main` is a name.
  if (DESCRIPTIVE_WORDS.has(last) && !parts.slice(0, -1).every(isOrdinaryWord)) return false;
  return isPastTense(last) || /ing$|able$|ly$/.test(last) || parts.some(isCompoundPart);
}

function isCompoundPart(part: string): boolean {
  return (
    isFunctionWord(part) ||
    COMPOUND_PARTS.has(part) ||
    DESCRIPTIVE_WORDS.has(part) ||
    TIME_WORDS.has(part)
  );
}

function isHyphenatedName(token: Token, before?: Token, after?: Token): boolean {
  const kind = kindOfName(token.lower);
  if (kind === "PLACE" || kind === "TOOL") return true;
  const parts = token.lower.split("-");
  const [first = ""] = parts;
  if (isEnglishCompound(token.lower) || /^(?:non|per|re|in|on|pre|post|multi|cross)$/.test(first)) {
    return false;
  }
  if (kind === "SERVICE" || kind === "TEAM") return true;
  if (parts.some((part) => /\d/.test(part))) return !isCompoundPart(first);
  if (parts.some((part) => !isOrdinaryWord(part))) return parts.every((p) => /^[a-z]+$/.test(p));
  // Made of ordinary words, it is a name only where it stands alone as a subject.
  const standsAlone = before === undefined || before.type === "mark" || before.lower === "when";
  return standsAlone && isFiniteVerb(after);
}
