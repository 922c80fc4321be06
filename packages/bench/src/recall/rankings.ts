import type { Client } from "@memhub/client";

type Hit = Awaited<ReturnType<Client["recall"]>>["hits"][number];
export type Scored = Pick<Hit, "score" | "explanation">;

/** A hit's score under another ranking. Null drops the hit. */
export type Ranking = (hit: Scored) => number | null;

const PARTS = ["keyword", "vector", "graph", "thread", "time"] as const;
const FACTORS = ["date", "speaker", "substance", "importance", "freshness"] as const;

export const keywordsAlone: Ranking = ({ explanation }) => explanation.bm25 ?? null;

/** By the names in a hit's explanation: the score that it would have had without each. */
export const WITHOUT: ReadonlyMap<string, Ranking> = new Map([
  ...PARTS.map((part): [string, Ranking] => [
    part,
    ({ score, explanation }) => {
      const sum = PARTS.reduce((total, each) => total + explanation[each], 0);
      return sum === 0 ? 0 : score * (1 - explanation[part] / sum);
    },
  ]),
  ...FACTORS.map((factor): [string, Ranking] => [
    factor,
    ({ score, explanation }) => score / explanation[factor],
  ]),
]);

export function reranked<Item extends Scored>(hits: readonly Item[], by: Ranking): Item[] {
  return hits.filter((hit) => by(hit) !== null).toSorted((a, b) => (by(b) ?? 0) - (by(a) ?? 0));
}
