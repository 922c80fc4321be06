import { expect, test } from "vitest";
import { measure, type Answered } from "./score.js";

/** A hit is written as its id, then those of its `newer`. */
const asked = (category: string, evidence: string, ...hits: string[]): Answered => ({
  category,
  query: "",
  evidence: Array.from(evidence),
  hits: hits.map(([id, ...newer]) => ({ id: id!, newer })),
});

test("a fact is current if it is the first hit, and in view if that hit brings it", () => {
  const questions = [
    asked("current", "b", "b", "a"),
    asked("current", "b", "ab"),
    asked("current", "b", "a", "cb", "b"),
    asked("current", "b"),
  ];
  expect(measure(questions)).toMatchObject({ current: 0.25, "in view": 0.5, stable: NaN });
});

test("each other measure counts its own questions, to its own depth", () => {
  const questions = [
    asked("stable", "a", "ab"),
    asked("stable", "a", "b", "ac"),
    asked("past", "a", "b", "c", "a"),
    { ...asked("past", "a", "b", "c", "d", "a"), cross: true },
    asked("window", "abcd", "x", "a"),
    asked("unanswerable", ""),
  ];
  expect(measure(questions)).toMatchObject({
    stable: 0.5,
    doubted: 0.5,
    past: 0.5,
    window: 0.25,
    silent: 1,
    cross: 1,
  });
});
