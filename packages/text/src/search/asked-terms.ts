import { englishWords } from "../english/dictionary.js";
import { termsOf } from "./terms.js";

const MOST_TERMS = 128;
/** Only English is stemmed. Elsewhere, words that begin alike are mostly forms of one word. */
const ROOT = /^[\p{L}\p{M}]{5}(?=[\p{L}\p{M}]*$)/u;
/** Names and jargon, which no dictionary has, are mostly short or have capitals. */
const PLAIN_WORD = /(?<![\p{L}\p{M}])[\p{Ll}\p{Lo}\p{Lm}\p{M}]{3,}(?![\p{L}\p{M}])/gu;
const LAST_CHARACTER = "\u{10FFFF}";

/** The stored terms from `first` to `last` count as one. */
export interface AskedTerm {
  first: string;
  last: string;
  weight: number;
}

/** In a question that isn't English, half of a long word's weight goes to all that share its root. */
export function askedTermsOf(question: string): AskedTerm[] {
  const terms = [...new Set(termsOf(question))].slice(0, MOST_TERMS);
  const stemmed = isEnglish(question);
  return terms.flatMap((term) => {
    const root = stemmed ? undefined : ROOT.exec(term)?.[0];
    if (root === undefined) return [{ first: term, last: term, weight: 1 }];
    return [
      { first: term, last: term, weight: 0.5 },
      { first: root, last: root + LAST_CHARACTER, weight: 0.5 },
    ];
  });
}

export function isEnglish(question: string): boolean {
  const words = question.match(PLAIN_WORD) ?? [];
  const known = words.filter((word) => englishWords("everyday").has(word));
  return known.length >= words.length / 2;
}
