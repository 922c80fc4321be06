import { expect, test } from "vitest";
import { newerThan, updatesToLift, withRivalsOf, type UpdateLink } from "./answers.js";

const link = (earlierId: string, laterId: string, likelihood: number): UpdateLink => ({
  earlierId,
  laterId,
  likelihood,
});

/** The memories match the question in the order given. */
function lifted(question: string, memories: Record<string, string>, links: UpdateLink[]) {
  const matches = Object.keys(memories).map((id, place) => ({ id, score: 1 - place / 10 }));
  return updatesToLift({ question, matches, links, contents: new Map(Object.entries(memories)) });
}

const LIMITS = {
  a: "The upload limit is 25 MB.",
  b: "The upload limit is 100 MB.",
  c: "The upload limit is 200 MB.",
};

test("a likely update goes above the first match, and a doubtful one doesn't", () => {
  const reworded = { a: LIMITS.a, b: "Files of up to 100 MB can be uploaded from today." };
  expect(lifted("what is the upload limit", reworded, [link("a", "b", 0.8)])).toEqual(["b"]);
  expect(lifted("what is the upload limit", reworded, [link("a", "b", 0.1)])).toEqual([]);
});

test("a chain of likely updates is followed to its end, even if it loops", () => {
  const chain = [link("a", "b", 0.8), link("b", "c", 0.8)];
  expect(lifted("what is the upload limit", LIMITS, chain)).toEqual(["c", "b"]);
  expect(lifted("what is the upload limit", LIMITS, [...chain, link("c", "a", 0.8)])).toEqual([
    "c",
    "b",
  ]);
});

test("a twin that lacks what the question names stays below", () => {
  const twins = { a: "The rent in Leeds is 900 a month.", b: "The rent in York is 700 a month." };
  expect(lifted("What is the rent in Leeds?", twins, [link("a", "b", 0.7)])).toEqual([]);
  expect(lifted("What is the rent?", twins, [link("a", "b", 0.7)])).toEqual(["b"]);
});

test("the newer memories are the three likeliest, through chains too", () => {
  const links = [
    link("a", "weak", 0.1),
    link("a", "b", 0.9),
    link("b", "c", 0.8),
    link("a", "fair", 0.3),
    link("other", "d", 0.9),
  ];
  expect(newerThan("a", links)).toEqual(["b", "c", "fair"]);
  expect(newerThan("c", links)).toEqual([]);
});

test("a chain of doubtful links fades out", () => {
  expect(newerThan("a", [link("a", "b", 0.1), link("b", "c", 0.1)])).toEqual(["b"]);
});

test("a restatement goes first even on a weak link, and an addition doesn't", () => {
  const branch = {
    a: "The default branch is master.",
    b: "The default branch is main.",
    c: "The default branch is master, protected.",
  };
  expect(lifted("what is the default branch", branch, [link("a", "b", 0.1)])).toEqual(["b"]);
  expect(lifted("what is the default branch", branch, [link("a", "c", 0.1)])).toEqual([]);
});

test("a lifted update brings the rivals that are later than it, and no earlier one", () => {
  const links = [link("a", "b", 0.3), link("a", "c", 0.8), link("a", "d", 0.2)];
  const joined = withRivalsOf({ earlierId: "a", laterId: "c" }, links, (id, than) => id > than);
  expect(newerThan("c", joined)).toEqual(["d"]);
});

test("a twin whose subject only has the same stem stays below", () => {
  const fees = { a: "The customs fee is 18 euros.", b: "The customer fee is 21 euros." };
  expect(lifted("how much is the customs fee", fees, [link("a", "b", 0.5)])).toEqual([]);
});

test("looking up an identifier lifts only an update that has it too", () => {
  const owners = {
    a: "auth-service is owned by the identity team.",
    b: "The platform team took over the service that does auth.",
    c: "The platform team took over auth-service.",
  };
  expect(lifted("auth-service", owners, [link("a", "b", 0.95)])).toEqual([]);
  expect(lifted("auth-service", owners, [link("a", "c", 0.95)])).toEqual(["c"]);
});

test("nothing is lifted above a document", () => {
  const rest = " Larger files are sent in parts.".repeat(20);
  const pages = { a: LIMITS.a + rest, b: LIMITS.b + rest };
  expect(lifted("what is the upload limit", pages, [link("a", "b", 0.2)])).toEqual([]);
});
