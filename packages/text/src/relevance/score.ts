import { PASSAGE_BYTES } from "../search/searchable.js";
import fitted from "./weights.json" with { type: "json" };

export interface RankingWeights {
  /** What the words count for, where meaning counts for 1. */
  words: number;
  /** A long memory has some of any question's words by chance. Where none has many, it loses this share. */
  scattered: number;
  /** What meaning loses in a question that isn't English, where a weaker model measures it. */
  foreign: number;
  /** Some passage of a long memory comes close by chance, so its opening has this share of the say. */
  opening: number;
  /** How much of its gap to a better turn a turn closes, if it is a person's reply to that turn's question. */
  reply: number;
  /** The same if the better turn is the next one, or its own speaker's turn before. */
  beside: number;
  /** The same for the best turn of its thread. */
  thread: number;
  /** What a turn loses if the question is about somebody other than its speaker. */
  otherSpeaker: number;
}

/** Written by `npm run bench -- recall --fit`. */
export const RANKING_WEIGHTS: RankingWeights = fitted;

/** What the arms measured of a memory. Null where an arm didn't find it. */
export interface Measures {
  bm25: number | null;
  coverage: number | null;
  similarity: number | null;
  openingSimilarity: number | null;
  bytes: number;
}

/**
 * Each memory's part for its words and for its meaning; together they are 1 for the best memory.
 * The arms keep their own scales, so one that is only guessing adds little. `full` says which of
 * them had more matches than they brought: there the last one counts as nothing, as those left out do.
 */
export function partsOf(
  all: readonly Measures[],
  { full, foreign }: { full: { keywords: boolean; vectors: boolean }; foreign: boolean },
  weights: RankingWeights = RANKING_WEIGHTS,
): { keyword: number; vector: number }[] {
  const meanings = all.map(({ similarity, openingSimilarity }) =>
    similarity === null
      ? null
      : similarity + weights.opening * ((openingSimilarity ?? similarity) - similarity),
  );
  const leastWords = full.keywords ? leastOf(all.map(({ bm25 }) => bm25)) : 0;
  const leastMeaning = full.vectors ? leastOf(meanings) : 0;

  const trust = foreign ? 1 - weights.foreign : 1;
  const chance = 1 - all.reduce((most, { coverage }) => Math.max(most, coverage ?? 0), 0) ** 2;

  const parts = all.map(({ bm25, bytes }, at) => {
    // From its third passage on, a memory is long.
    const long = Math.min(1, Math.log(Math.max(1, Math.ceil(bytes / PASSAGE_BYTES))));
    return {
      keyword:
        weights.words *
        (1 - weights.scattered * chance * long) *
        ((bm25 ?? leastWords) - leastWords),
      vector: trust * Math.max(0, (meanings[at] ?? 0) - leastMeaning),
    };
  });
  const best = parts.reduce((most, { keyword, vector }) => Math.max(most, keyword + vector), 1e-9);
  return parts.map(({ keyword, vector }) => ({ keyword: keyword / best, vector: vector / best }));
}

/** With a margin, so that matches which are all alike still count for something. */
function leastOf(values: readonly (number | null)[]): number {
  return 0.95 * Math.max(0, Math.min(...values.filter((value) => value !== null)));
}

/** The relevance of the turns around a turn in its thread, or 0 where there is none that matches. */
export interface Surroundings {
  /** The turn before, if that asks something. */
  question: number;
  /** The better of the next turn and the turn before last. */
  beside: number;
  best: number;
}

/**
 * An answer often has none of the question's words, but stands beside a turn that does. Support
 * closes part of the gap to a better turn, so it never lifts a memory past that turn.
 */
export function supportFor(
  own: number,
  { question, beside, best }: Surroundings,
  weights: RankingWeights = RANKING_WEIGHTS,
): number {
  const near = Math.max(0, weights.reply * (question - own), weights.beside * (beside - own));
  return near + weights.thread * Math.max(0, best - own - near);
}
