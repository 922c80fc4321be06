import type { LogQuestion } from "../data/fleet-logs.js";
import { mean } from "../statistics.js";

export interface Answered extends LogQuestion {
  /** By the ids of the log. */
  hits: { id: string; newer: string[] }[];
}

interface Measure {
  of: (question: Answered) => boolean;
  score: (question: Answered) => number | boolean;
}

const kind =
  (wanted: string) =>
  ({ category }: Answered): boolean =>
    category === wanted;

function foundIn(depth: number, { hits, evidence }: Answered): number {
  return evidence.filter((id) => hits.slice(0, depth).some((hit) => hit.id === id)).length;
}

const anyIn = (depth: number) => (question: Answered) => foundIn(depth, question) > 0;
const shareIn = (depth: number) => (question: Answered) =>
  foundIn(depth, question) / question.evidence.length;

export const MEASURES: Record<string, Measure> = {
  current: { of: kind("current"), score: anyIn(1) },
  "in view": {
    of: kind("current"),
    score: ({ hits: [first], evidence }) =>
      evidence.some((id) => id === first?.id || first?.newer.includes(id)),
  },
  stable: { of: kind("stable"), score: anyIn(1) },
  doubted: { of: kind("stable"), score: ({ hits: [first] }) => Boolean(first?.newer.length) },
  past: { of: kind("past"), score: anyIn(3) },
  window: { of: kind("window"), score: shareIn(10) },
  multihop: { of: kind("multihop"), score: shareIn(10) },
  silent: { of: kind("unanswerable"), score: ({ hits }) => hits.length === 0 },
  cross: { of: ({ cross = false }) => cross, score: anyIn(5) },
};

/** Each measure's mean over the questions that it is about. */
export function measure(questions: readonly Answered[]): Record<string, number> {
  return Object.fromEntries(
    Object.entries(MEASURES).map(([name, { of, score }]) => [
      name,
      mean(questions.filter(of).map(score).map(Number)),
    ]),
  );
}
