import fc from "fast-check";
import { expect, test } from "vitest";
import { termsOf } from "../search/terms.js";
import { tokeniser, wordsOf } from "./tokeniser.js";

const tokenise = tokeniser({ prefix: /--/, joint: /[-.]/, suffix: /\+\+/, whole: /`[^`]+`/ });

test("a word keeps the marks of its shape, and other marks stand alone", () => {
  expect(tokenise("Run `a b` --dry-run, C++用法.").map(({ type, text }) => [type, text])).toEqual([
    ["word", "Run"],
    ["whole", "`a b`"],
    ["word", "--dry-run"],
    ["mark", ","],
    ["word", "C++"],
    ["unspaced", "用法"],
    ["mark", "."],
  ]);
});

test("tokens cover all of a text but its spaces, each at its place", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      const covered = tokenise(text).map(({ start, end }) => text.slice(start, end));
      expect(covered.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    }),
    { seed: 4 },
  );
});

test("the words of prose have no punctuation or emoji", () => {
  expect(wordsOf("Don’t touch: it's read-only ❤️")).toEqual([
    "don't",
    "touch",
    "it's",
    "read-only",
  ]);
});

test.each([
  ["Restarting the Cafés", "restart cafe"],
  [
    "src/auth-service/main.ts",
    "src/auth-service/main.ts auth-service main.ts src auth servic main ts",
  ],
  ["getHTTPStatus in C++", "gethttpstatus get http status c++"],
  ["redis缓存", "redi 缓 存 缓存"],
])("the terms of %j are those that stored postings hold", (text, terms) => {
  expect(termsOf(text)).toEqual(terms.split(" "));
});
