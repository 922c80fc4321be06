import { expect, test } from "vitest";
import { logTables } from "../src/current/logs.js";
import { run } from "../src/run.js";

const entry = (id: string, daysAgo: number, content: string, ...replaces: string[]) => ({
  id,
  agent: id,
  daysAgo,
  content,
  replaces,
});

const FARM = {
  name: "farm",
  memories: [
    entry("six", 9, "The hens are fed at 6am."),
    entry("tyres", 8, "The tractor needs new tyres."),
    entry("seven", 2, "The hens are fed at 7am.", "six"),
  ],
  questions: [
    { category: "current", query: "when are the hens fed", evidence: ["seven"] },
    // Only settling takes the old value out of the answer.
    { category: "multihop", query: "when are the hens fed", evidence: ["six"] },
  ],
};

test("a log is played alone, and again with its writers settling what is related", async () => {
  const [recalls, writes] = await run(
    async ({ startHub }) => logTables(await startHub(), [FARM]),
    { data: "", size: 0, seed: 0 },
    { DATABASE_URL: process.env.TEST_DATABASE_URL },
  );
  const column = (name: string) => recalls!.slice(1).map((row) => row[recalls![0]!.indexOf(name)]);
  expect(column("The current fact")).toEqual(["farm, alone", "farm, settled"]);
  expect(column("current")).toEqual(["1.000", "1.000"]);
  expect(column("multihop")).toEqual(["1.000", "0.000"]);
  expect(writes![1]).toEqual(["farm, alone", 1, "1.000", "0.3", 0]);
});
