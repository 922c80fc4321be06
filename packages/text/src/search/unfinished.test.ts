import { expect, test } from "vitest";
import { termsOf } from "./terms.js";
import { unfinishedWordsOf } from "./unfinished.js";

function finds(text: string, memory: string): boolean {
  return unfinishedWordsOf(text).every(({ typed, stems }) =>
    termsOf(memory).some((term) => term.startsWith(typed) || stems.includes(term)),
  );
}

test.each([
  "deployments",
  "running",
  "configuration",
  "policies",
  "analysis",
  "availability",
  "authorization",
  "successfully",
  "Überprüfung",
  "auth-service",
  "nightly backups",
])("every start of “%s” finds it", (text) => {
  const starts = Array.from(text, (_, at) => text.slice(0, at + 1));
  const lost = starts.filter((start) => !finds(start, text));
  expect(lost).toEqual([]);
});

test("a longer word doesn't find the short one that it starts with", () => {
  expect(finds("cartography", "The cart is full.")).toBe(false);
  expect(finds("deploy stag", "Deploy on Fridays.")).toBe(false);
});
