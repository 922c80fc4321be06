import { isCoined } from "../lexicon/dictionary.js";
import {
  DETERMINERS,
  isFunctionWord,
  PREPOSITIONS,
  TIME_WORDS,
} from "../lexicon/function-words.js";
import { BUSINESS_AREAS, DESCRIPTIVE_WORDS, VAGUE_NOUNS } from "../lexicon/nouns.js";
import { isVerb } from "../lexicon/verbs.js";
import { isEnglishCompound } from "../mentions/identifiers.js";
import { kindOfName } from "../mentions/kind-of-name.js";
import { type Mention, WEIGHT } from "../mentions/mention.js";
import { opensPhrase, phraseAt } from "./phrases.js";
import type { ParsedSentence } from "./statement.js";

const MAX_PHRASE_TOKENS = 5;
const MAX_PLAIN_WORDS = 2;
const MAX_LIST_LENGTH = 8;

/** The thing named by the noun phrase that starts at a token, spanning the whole phrase. */
export function nounPhraseFrom(sentence: ParsedSentence, start: number): Mention | undefined {
  let from = start;
  while (from < start + 3 && isFiller(sentence, from)) from++;
  let to = from;
  while (to - from < MAX_PHRASE_TOKENS && isNominal(sentence, to)) {
    to = sentence.mentionAt[to]?.to ?? to + 1;
  }
  return named(sentence, from, to);
}

/** The same for the phrase that ends just before a token, with its determiners. */
export function nounPhraseBefore(sentence: ParsedSentence, to: number): Mention | undefined {
  let from = to;
  while (to - from < MAX_PHRASE_TOKENS && isNominal(sentence, from - 1)) {
    from = sentence.mentionAt[from - 1]?.from ?? from - 1;
  }
  const found = named(sentence, from, to);
  while (to - from < MAX_PHRASE_TOKENS + 3 && isFiller(sentence, from - 1)) from--;
  return found && { ...found, from };
}

/** "Redis, Kafka and ledger-db", but not the subject of a next clause. */
export function listFrom(sentence: ParsedSentence, start: number): Mention[] {
  const items: Mention[] = [];
  let confirmed = 1;
  let item = nounPhraseFrom(sentence, start);
  while (item !== undefined && items.length < MAX_LIST_LENGTH) {
    items.push(item);
    const afterComma = sentence.tokens[item.to]?.text === "," ? item.to + 1 : item.to;
    const isLast = isAnd(sentence, afterComma);
    if (!isLast && afterComma === item.to) break;
    item = nounPhraseFrom(sentence, isLast ? afterComma + 1 : afterComma);
    if (item === undefined || opensClause(sentence, item.to)) break;
    if (isLast) confirmed = items.length + 1;
  }
  // Without a closing "and", a plain noun after a comma is more likely an aside than an item.
  return items.filter((found, at) => at < confirmed || found.weight > WEIGHT.plainNoun);
}

export function isAnd({ tokens }: ParsedSentence, at: number): boolean {
  return /^(?:and|&|\+|\/|e)$/.test(tokens[at]?.lower ?? "");
}

function opensClause({ tokens }: ParsedSentence, at: number): boolean {
  const lower = tokens[at]?.lower ?? "";
  if (PREPOSITIONS.has(lower)) return false;
  return (
    /^(?:is|are|was|were|has|does|will|can|also)$|n't$/.test(lower) ||
    opensPhrase(lower) ||
    isVerb(lower)
  );
}

function isFiller({ tokens, mentionAt }: ParsedSentence, at: number): boolean {
  const lower = tokens[at]?.lower ?? "";
  if (mentionAt[at] !== undefined || lower === "that") return false;
  return DETERMINERS.has(lower) || DESCRIPTIVE_WORDS.has(lower) || isEnglishCompound(lower);
}

function isNominal({ tokens, mentionAt }: ParsedSentence, at: number): boolean {
  const token = tokens[at];
  if (token === undefined || token.type === "han") return false;
  if (mentionAt[at] !== undefined) return true;
  const { type, lower } = token;
  if (type !== "word" || !/^\p{L}[\p{L}\d-]*$/u.test(lower)) return false;
  if (phraseAt(tokens, at) !== undefined) return false;
  if (BUSINESS_AREAS.has(lower)) return true;
  if (isFunctionWord(lower) || TIME_WORDS.has(lower) || DESCRIPTIVE_WORDS.has(lower)) return false;
  return !isVerb(lower) && !isEnglishCompound(lower) && !/...ly$/.test(lower);
}

function named(sentence: ParsedSentence, from: number, to: number): Mention | undefined {
  const { text, tokens, mentionAt } = sentence;
  const words = tokens.slice(from, to);
  const [first] = words;
  const last = words.at(-1);
  if (first === undefined || last === undefined) return undefined;
  // "Dana's laptop runs on Linux" says nothing about Dana.
  const owner = words.findLastIndex((word) => word.possessive && word !== last);
  const mention = mentionAt.slice(from + owner + 1, to).findLast((found) => found !== undefined);
  if (mention !== undefined) return { ...mention, from, to };
  if (owner >= 0 || words.length > MAX_PLAIN_WORDS || last.lower.length < 2) return undefined;
  if (words.every(({ lower }) => VAGUE_NOUNS.has(lower))) return undefined;
  const name = text.slice(first.start, last.end);
  const kind = kindOfName(name);
  const isName =
    words.length === 1
      ? BUSINESS_AREAS.has(last.lower) || isCoined(last.lower)
      : kind === "SERVICE";
  return { name, kind, from, to, weight: isName ? WEIGHT.possibleName : WEIGHT.plainNoun };
}
