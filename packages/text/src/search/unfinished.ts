import { uniq } from "es-toolkit";
import { wordSet } from "../words/lists.js";
import { stemOf } from "../words/stems.js";
import { spacedWordsOf, termsOf } from "./terms.js";

/** The endings that the stemmer takes off or changes. */
const ENDINGS = wordSet(
  `ational ization ation ator izer alism ality alize icate ical icity ative iveness ivity bility
   fulness ousness lessly ement ence ency ance ancy able ably ible ant ous ingly edly ing ed es er ful ies`,
);
const TAILS = uniq(
  [...ENDINGS].flatMap((ending) => Array.from(ending, (_, at) => ending.slice(at))),
);

/** A word that may be unfinished. It matches any term that starts with `typed`, and any of `stems`. */
export interface Unfinished {
  typed: string;
  stems: string[];
}

/** An index holds stems, so `deploym` is already longer than the term for `deployment`. */
export function unfinishedWordsOf(text: string): Unfinished[] {
  const english = spacedWordsOf(text.toLowerCase()).filter((word) => /^[a-z]+$/.test(word));
  return uniq(termsOf(text)).map((term) => {
    const typed = english.find((word) => stemOf(word) === term) ?? term;
    const stems = uniq([term, ...TAILS.map((tail) => stemOf(typed + tail))]);
    return { typed, stems: stems.filter((stem) => !stem.startsWith(typed)) };
  });
}
