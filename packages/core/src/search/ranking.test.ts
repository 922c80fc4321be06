import { expect, test } from "vitest";
import { scoreFrom } from "../../test/explanation.js";
import { cuesIn } from "./cues.js";
import { fuse, type Evidence } from "./fusion.js";
import { rank } from "./ranking.js";

const now = new Date();
const question = { space: "model#2", dimensions: 2, vector: "[1,0]", familiarity: 1 };

const memory = (id: string, more: object = {}) => ({
  id,
  length: 10,
  importance: 0.5,
  merit: 0,
  occurredAt: now,
  utcOffset: 0,
  embeddedIn: question.space,
  superseded: false,
  thread: null,
  speaker: null,
  asks: false,
  tellsTime: false,
  personal: false,
  ...more,
});

function ranked(evidence: Partial<Evidence>) {
  const matches = fuse({ question, keywords: [], vectors: [], entities: [], ...evidence });
  return rank(matches, cuesIn("", [], matches), now);
}

const close = { similarity: 0.5, openingSimilarity: 0.5 };

test.each([
  ["notes", "words", 10, 1],
  ["documents", "meaning", 200, 1],
  ["documents in a language that the model doesn't know", "words", 200, 0],
])("when the arms disagree about %s, %s win", (_, winner, length, familiarity) => {
  const [first] = ranked({
    question: { ...question, familiarity },
    keywords: [{ ...memory("words", { length }), bm25: 5, coverage: 0.5 }],
    vectors: [{ ...memory("meaning", { length }), ...close }],
  });
  expect(first!.id).toBe(winner);
});

test.each([
  [0.2, "meaning"],
  [1, "words"],
])("among documents, one with %d of the words leaves %s first", (coverage, winner) => {
  const [first] = ranked({
    keywords: [{ ...memory("words", { length: 200 }), bm25: 5, coverage }],
    vectors: [
      { ...memory("meaning"), ...close },
      { ...memory("words"), similarity: 0.25, openingSimilarity: 0.25 },
    ],
  });
  expect(first!.id).toBe(winner);
});

const chance = Array.from({ length: 100 }, (_, n) => ({
  ...memory(`match ${n + 1}`),
  bm25: 200 - n,
  coverage: 0.5,
}));

test("the closest memories that relations lead to take places 8 to 10 from chance matches, and no others", () => {
  const entities = [1, 2, 3, 4].map((n) => ({ ...memory(`link ${n}`), hops: 2, closeness: 1 / n }));

  const hits = ranked({ keywords: chance, entities });
  expect(hits.slice(6, 11).map(({ id }) => id)).toEqual([
    "match 7",
    "link 1",
    "link 2",
    "link 3",
    "match 8",
  ]);
  for (const { score, parts, factors } of hits) {
    expect(score).toBeCloseTo(scoreFrom({ ...parts, ...factors }));
  }
});

test("a spoken turn that relations lead to takes no place", () => {
  const entities = [{ ...memory("turn", { speaker: "dana" }), hops: 1, closeness: 1 }];
  const firstTen = ranked({ keywords: chance, entities }).slice(0, 10);
  expect(firstTen.map(({ id }) => id)).not.toContain("turn");
});
