import { expect, test } from "vitest";
import { keywordsAlone, reranked, WITHOUT, type Scored } from "./rankings.js";

const hit = (id: string, score: number, given: object) =>
  ({
    id,
    score,
    explanation: {
      keyword: 0,
      vector: 0,
      graph: 0,
      thread: 0,
      time: 0,
      date: 1,
      bm25: null,
      ...given,
    },
  }) as Scored & { id: string };

const hits = [
  hit("dated", 0.9, { keyword: 0.3, date: 3, bm25: 2 }),
  hit("neighbour", 0.8, { vector: 0.1, thread: 0.7 }),
  hit("plain", 0.6, { keyword: 0.6, bm25: 4 }),
];

test.each([
  ["without the date", WITHOUT.get("date")!, ["neighbour", "plain", "dated"]],
  ["without the thread", WITHOUT.get("thread")!, ["dated", "plain", "neighbour"]],
  ["by keywords alone", keywordsAlone, ["plain", "dated"]],
])("hits are ranked again %s", (_, ranking, order) => {
  expect(reranked(hits, ranking).map(({ id }) => id)).toEqual(order);
});
