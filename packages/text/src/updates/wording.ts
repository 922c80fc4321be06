import { LRUCache } from "lru-cache";
import { termsOf } from "../search/terms.js";
import { tokeniser } from "../words/tokeniser.js";
import type { Features } from "./models.js";

/** Only a text's opening is compared, so that the work is bounded. */
export const CHARACTERS_READ = 600;
const USUAL_WORDS = 16;
const PIECE_LENGTH = 4;
const DIGIT = /\p{N}/u;

const tokenise = tokeniser({});

/** The ways in which the scorer looks at a text. */
export interface Wording {
  /** Keywords in order, with repeats. */
  sequence: string[];
  terms: Set<string>;
  /** The terms that hold a digit. */
  numbers: Set<string>;
  /** Runs of letters, by which forms of a word match in languages that aren't stemmed. */
  readonly pieces: Set<string>;
  /** Every word and mark in order, in lower case. */
  words: string[];
  /** Words that are capitalised inside a sentence, in lower case. */
  names: Set<string>;
}

/** One write or one recall looks at the same few texts many times. */
const recent = new LRUCache<string, Wording>({ max: 256, memoMethod: read });

export function wordingOf(content: string): Wording {
  return recent.memo(content.slice(0, CHARACTERS_READ));
}

function read(text: string): Wording {
  const sequence = termsOf(text);
  const terms = new Set(sequence);
  const tokens = tokenise(text.normalize("NFKC")).flatMap((token) =>
    token.type === "unspaced" ? Array.from(token.text) : token.text,
  );
  const names = tokens.filter(
    (token, at) => /^\p{Lu}./u.test(token) && !/^[.!?]$/.test(tokens[at - 1] ?? "."),
  );
  let pieces: Set<string> | undefined;
  return {
    sequence,
    terms,
    numbers: new Set(sequence.filter((term) => DIGIT.test(term))),
    // A recall never asks for them.
    get pieces() {
      return (pieces ??= new Set([...terms].filter((term) => !DIGIT.test(term)).flatMap(piecesOf)));
    },
    words: tokens.map((token) => token.toLowerCase()),
    names: new Set(names.map((name) => name.toLowerCase())),
  };
}

function piecesOf(term: string): string[] {
  const marked = `^${term}`;
  const length = Math.max(1, marked.length - PIECE_LENGTH + 1);
  return Array.from({ length }, (_, at) => marked.slice(at, at + PIECE_LENGTH));
}

/** Words, pairs of words and word endings, from which the cues of a change are learned. */
export function cuesOf({ words }: Wording): Features {
  const cues: Features = {};
  // Cues count for less in a long text, which has more of them by chance.
  const strength = Math.sqrt(USUAL_WORDS / Math.max(words.length, USUAL_WORDS));
  let before = "^";
  for (const each of words) {
    const word = DIGIT.test(each) ? "0" : each;
    // The prefix keeps a word such as "constructor" from naming a property of every object.
    cues[`=${word}`] = strength;
    cues[`${before} ${word}`] = strength;
    if (word.length > PIECE_LENGTH) cues[`~${word.slice(-2)}`] = strength;
    before = word;
  }
  return cues;
}

export function shared(items: Iterable<string>, other: ReadonlySet<string>): string[] {
  return [...items].filter((item) => other.has(item));
}

export function missing(items: Iterable<string>, other: ReadonlySet<string>): string[] {
  return [...items].filter((item) => !other.has(item));
}

export function ratio(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}
