import { sumBy, uniq } from "es-toolkit";
import { isEnglishWord, languageOf, stopWordsAmong } from "../words/language.js";
import { stemOf } from "../words/stems.js";
import { piecesOf, spacedWordsOf, termsOf } from "./terms.js";

const MOST_WORDS = 128;
/** Only so many words, the first, are also looked for in pieces. */
const MOST_IN_PIECES = 24;
/** Lists of stop words hold some words with a meaning, so those still count a little. */
const STOP_WORD_WEIGHT = 0.1;
/** The share of a word's weight that goes to its pieces, if the word itself is found too. */
const PIECES_SHARE = 0.5;
/** A shorter word is one slip away from too many others. A name's neighbours are other names. */
const MAY_BE_MISTYPED = /^(?:[a-z]{5,20}|[A-Z][a-z]{5,20})$/;
const MAY_BE_UNFINISHED = /^[A-Za-z]{3,20}$/;
const VERSION = /^(v?)(\d+(?:\.\d+)+)$/;
const ALPHABET = Array.from("abcdefghijklmnopqrstuvwxyz");

/** One word of a question, and the ways to find it. */
export interface AskedWord {
  term: string;
  weight: number;
  /** Parts of the word, or the other spelling of a version. */
  pieces: string[];
  /** It may be English, of which few memories have pieces. So those only count if the word is unknown. */
  english?: boolean;
  /** As it was typed, in lower case, if it could be the start of a word. */
  unfinished?: string | undefined;
  /** The same, if it could hold a slip. A word with a digit never does. */
  mistyped?: string | undefined;
}

export interface AskedTerm {
  term: string;
  weight: number;
}

export function askedWordsOf(question: string): AskedWord[] {
  const terms = uniq(termsOf(question)).slice(0, MOST_WORDS);
  const words = spacedWordsOf(question).slice(0, MOST_WORDS);
  const english = languageOf(question) === "english";
  const grammar = english
    ? []
    : stopWordsAmong([...words.map((word) => word.toLowerCase()), ...terms]);
  const stopTerms = new Set([...grammar].flatMap(termsOf));
  const typed = new Map(words.map((word) => [termsOf(word)[0], word]));

  return terms.map((term, place) => {
    if (stopTerms.has(term)) return { term, weight: STOP_WORD_WEIGHT, pieces: [] };
    const [, mark, version] = VERSION.exec(term) ?? [];
    if (version) return { term, weight: 1, pieces: [mark ? version : `v${version}`] };
    const word = typed.get(term) ?? "";
    const lower = word.toLowerCase();
    const ordinary = english && isEnglishWord(lower);
    const alone = terms.length === 1;
    return {
      term,
      weight: 1,
      english: english && /^[a-z]+$/.test(lower),
      pieces: (ordinary && !alone) || place >= MOST_IN_PIECES ? [] : piecesOf(word),
      // Only the last word can be unfinished, and "port" in a sentence is no start of "portal".
      unfinished:
        MAY_BE_UNFINISHED.test(word) && question.trimEnd().endsWith(word) && (alone || !ordinary)
          ? lower
          : undefined,
      mistyped: english && !ordinary && MAY_BE_MISTYPED.test(word) ? lower : undefined,
    };
  });
}

/** The terms of all the words that are one slip away: a letter missing, added, wrong or swapped. */
export function slipsFrom(word: string): string[] {
  const slips = Array.from({ length: word.length + 1 }, (_, at) => {
    const [before, rest] = [word.slice(0, at), word.slice(at)];
    return [
      before + rest.slice(1),
      before + rest.charAt(1) + rest.charAt(0) + rest.slice(2),
      ...ALPHABET.flatMap((letter) => [before + letter + rest, before + letter + rest.slice(1)]),
    ];
  });
  return uniq(slips.flat().map(stemOf));
}

/**
 * Shares each word's weight among the terms that find it. `isHeld` says whether any memory has a
 * term, and `meant` gives the terms that a word which none has may have been meant as.
 */
export function askedTermsOf(
  words: readonly AskedWord[],
  isHeld: (term: string) => boolean,
  meant: (word: AskedWord) => readonly string[] = () => [],
): AskedTerm[] {
  const shares = words.flatMap((word): AskedTerm[] => {
    const { term, weight, pieces } = word;
    const spread = (terms: readonly string[], share: number): AskedTerm[] =>
      terms.map((each) => ({ term: each, weight: (weight * share) / terms.length }));
    if (!isHeld(term) && meant(word).length > 0) return spread(meant(word), 1);
    if (word.english && isHeld(term)) return [{ term, weight }];
    // A piece or two of a long word are in many others.
    if (pieces.length === 0 || sumBy(pieces, (piece) => +isHeld(piece)) < pieces.length / 2) {
      return [{ term, weight }];
    }
    if (!isHeld(term)) return spread(pieces, 1);
    return [...spread([term], 1 - PIECES_SHARE), ...spread(pieces, PIECES_SHARE)];
  });
  const weights = new Map<string, number>();
  for (const { term, weight } of shares) weights.set(term, (weights.get(term) ?? 0) + weight);
  return [...weights].map(([term, weight]) => ({ term, weight }));
}
