import { partsOf, RANKING_WEIGHTS } from "@memhub/text";
import { isComparable, type Candidate } from "./arm.js";
import type { Question } from "./embeddings.js";
import type { KeywordMatch } from "./keyword-arm.js";
import type { VectorMatch } from "./vector-arm.js";

export interface Evidence {
  keywords: KeywordMatch[];
  vectors: VectorMatch[];
  /** Which arms had more matches than they brought. */
  full: { keywords: boolean; vectors: boolean };
  question: Question;
}

/** The first five add up to a memory's relevance. The rest are what the arms measured. */
export interface Parts {
  keyword: number;
  vector: number;
  graph: number;
  thread: number;
  time: number;
  bm25: number | null;
  coverage: number | null;
  similarity: number | null;
  openingSimilarity: number | null;
  hops: number | null;
}

export const NO_PARTS: Parts = {
  keyword: 0,
  vector: 0,
  graph: 0,
  thread: 0,
  time: 0,
  bm25: null,
  coverage: null,
  similarity: null,
  openingSimilarity: null,
  hops: null,
};

export interface Match {
  candidate: Candidate;
  parts: Parts;
}

export function relevanceOf({ keyword, vector, graph, thread, time }: Parts): number {
  return keyword + vector + graph + thread + time;
}

/** One match for each memory that an arm found. `keywordWeight` is a profile's share for the words. */
export function fuse(
  { keywords, vectors, full, question }: Evidence,
  keywordWeight?: number,
): Match[] {
  const found = new Map<string, Match>();
  const partsFor = (candidate: Candidate): Parts => {
    const parts = found.get(candidate.id)?.parts ?? { ...NO_PARTS };
    found.set(candidate.id, { candidate, parts });
    return parts;
  };
  for (const match of keywords) {
    const parts = partsFor(match);
    parts.bm25 = match.bm25;
    parts.coverage = match.coverage;
  }
  for (const match of vectors) {
    const parts = partsFor(match);
    parts.similarity = match.similarity;
    parts.openingSimilarity = match.openingSimilarity;
  }

  const matches = [...found.values()];
  const closest = Math.max(0, ...vectors.map(({ similarity }) => similarity));
  const measures = matches.map(({ candidate, parts }) => ({
    bm25: parts.bm25,
    coverage: parts.coverage,
    // A memory that waits to be embedded is taken to be as close as its words suggest.
    similarity:
      vectors.length > 0 && !isComparable(candidate, question)
        ? closest * (parts.coverage ?? 0)
        : parts.similarity,
    openingSimilarity: parts.openingSimilarity,
    bytes: candidate.bytes,
  }));
  const words =
    keywordWeight === undefined
      ? RANKING_WEIGHTS.words
      : keywordWeight / (1.000001 - keywordWeight);
  const foreign = question.language !== "english";
  const weighed = partsOf(measures, { full, foreign }, { ...RANKING_WEIGHTS, words });
  matches.forEach(({ parts }, at) => Object.assign(parts, weighed[at]));
  return matches;
}
