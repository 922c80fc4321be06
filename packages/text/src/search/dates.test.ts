import { expect, test } from "vitest";
import { fitOf, periodsIn } from "./dates.js";

const wednesday = new Date("2026-03-11T10:00:00Z");
const fit = async (question: string, moment: string) =>
  fitOf(new Date(moment), await periodsIn(question, wednesday));

test.each([
  ["what broke on 8 May 2023", "2023-05-08T23:59Z", 1],
  ["what broke on May 8th, 2023", "2023-05-08T00:00Z", 1],
  ["what broke on 2023-05-08", "2023-05-12T12:00Z", 0.5],
  ["what broke on 2023-05-08", "2023-05-07T20:00Z", 0.5],
  ["what broke on 2023-05-08", "2023-05-06T12:00Z", 0],
  ["what broke on 2023-05-08", "2024-05-08T12:00Z", 0],
  ["what broke in December 2023", "2023-12-31T12:00Z", 1],
  ["what broke from 3 to 20 March 2024", "2024-03-20T12:00Z", 1],
  ["what broke on 8 May", "2021-05-08T12:00Z", 1],
  ["what broke in June", "2021-06-20T12:00Z", 0.25],
  ["what broke yesterday", "2026-03-10T12:00Z", 0.25],
  ["what broke last week", "2026-03-06T12:00Z", 0.125],
  ["what broke last year", "2025-08-01T12:00Z", 0.25],
  ["what broke on Friday", "2026-03-06T12:00Z", 0.25],
  ["o que falhou em 3 de maio de 2023", "2023-05-03T12:00Z", 1],
  ["Was fiel am 3. Mai 2023 aus?", "2023-05-03T12:00Z", 1],
  ["2023年5月8日发生了什么", "2023-05-08T12:00Z", 1],
])("'%s' fits %s by %d", async (question, moment, expected) => {
  expect(await fit(question, moment)).toBe(expected);
});

test.each([
  "is it down now",
  "stuck for half an hour",
  "the job at 3pm",
  "only 2/3 replicas are ready",
  "the build sat in the queue",
  "May I restart it",
  "what changed in v2.14.1",
  "who listens on port 2022",
])("'%s' names no date", async (question) => {
  expect(await periodsIn(question, wednesday)).toEqual([]);
});
