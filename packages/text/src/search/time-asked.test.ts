import { expect, test } from "vitest";
import { fitOf } from "./dates.js";
import { timeAskedIn } from "./time-asked.js";

const wednesday = new Date("2026-03-11T10:00:00Z");
const read = (question: string, timeZone?: string) =>
  timeAskedIn(question, { now: wednesday, timeZone });
const fit = async (question: string, moment: string, timeZone?: string, utcOffset = 0) =>
  fitOf({ occurredAt: new Date(moment), utcOffset }, (await read(question, timeZone)).periods);

test.each([
  ["what broke on 8 May 2023", "2023-05-08T23:59Z", 1],
  ["what broke on May 8th, 2023", "2023-05-08T00:00Z", 1],
  ["what broke on 2023-05-08", "2023-05-12T12:00Z", 0.5],
  ["what broke on 2023-05-08", "2023-05-07T20:00Z", 0.5],
  ["what broke on 2023-05-08", "2023-05-06T12:00Z", 0],
  ["what broke on 2023-05-08", "2024-05-08T12:00Z", 0],
  ["what broke on 8 May", "2021-05-08T12:00Z", 1],
  ["what broke in June", "2021-06-20T12:00Z", 1],
  ["what broke last week", "2026-03-02T12:00Z", 1],
  ["what broke last week", "2026-03-10T12:00Z", 0.9],
  ["checkout is down today", "2026-03-11T09:00Z", 0.25],
  ["who edited the Sunday paper?", "2026-03-08T09:00Z", 0.25],
  ["who owns billing today?", "2026-03-11T09:00Z", 0.25],
  ["which billing jobs failed today?", "2026-03-11T09:00Z", 1],
  ["the deploy failed yesterday, how do I roll back?", "2026-03-10T12:00Z", 0.25],
  ["o que falhou em 3 de maio de 2023", "2023-05-03T12:00Z", 1],
  ["o que falhou em 3 de maio", "2025-05-03T12:00Z", 1],
  ["Was fiel am 3. Mai 2023 aus?", "2023-05-03T12:00Z", 1],
  ["2023年5月8日发生了什么", "2023-05-08T12:00Z", 1],
])("'%s' fits %s by %d", async (question, moment, expected) => {
  expect(await fit(question, moment)).toBe(expected);
});

test.each([
  ["yesterday", "03-10T00:00", "03-11T00:00"],
  ["the day before yesterday", "03-09T00:00", "03-10T00:00"],
  ["this morning", "03-11T00:00", "03-12T00:00"],
  ["last night", "03-10T12:00", "03-11T12:00"],
  ["on Friday", "03-06T00:00", "03-07T00:00"],
  ["last Friday", "03-06T00:00", "03-07T00:00"],
  ["last weekend", "03-07T00:00", "03-09T00:00"],
  ["this week", "03-09T00:00", "03-16T00:00"],
  ["last week", "03-02T00:00", "03-09T00:00"],
  ["last month", "02-01T00:00", "03-01T00:00"],
  ["this quarter", "01-01T00:00", "04-01T00:00"],
  ["in the last week", "03-04T00:00", "03-11T10:00"],
  ["over the past two weeks", "02-25T00:00", "03-11T10:00"],
  ["in the last 3 hours", "03-11T07:00", "03-11T10:00"],
  ["3 days ago", "03-08T00:00", "03-09T00:00"],
  ["two weeks ago", "02-21T22:00", "02-28T22:00"],
  ["since Monday", "03-09T00:00", "03-11T10:00"],
  ["since 20 February", "02-20T00:00", "03-11T10:00"],
  ["from 3 to 9 March 2026", "03-03T00:00", "03-10T00:00"],
  ["between March 3 and March 9, 2026", "03-03T00:00", "03-10T00:00"],
  ["in 2026-02", "02-01T00:00", "03-01T00:00"],
  ["in 2026", "01-01T00:00", "01-01T00:00"],
])("'what happened %s' runs from %s to %s, and has no other subject", async (when, ...ends) => {
  const { periods, bare } = await read(`what happened ${when}`);
  const { from, until } = periods[0]!;
  expect([from, until].map((at) => new Date(at).toISOString().slice(5, 16))).toEqual(ends);
  expect(bare).toBe(true);
});

test.each([
  ["O que mudou na semana passada?", "what changed last week"],
  ["¿Qué pasó ayer?", "what happened yesterday"],
  ["Was ist in den letzten 7 Tagen passiert?", "what happened in the last 7 days"],
  ["Qu'est-ce qui a changé hier ?", "what changed yesterday"],
  ["上周发生了什么？", "what happened last week"],
])("'%s' is read as '%s'", async (foreign, english) => {
  expect(await read(foreign)).toEqual(await read(english));
});

test("days begin in the asker's zone, also across a change of its clocks", async () => {
  const { periods } = await read("what happened 3 days ago", "America/New_York");
  expect(periods).toMatchObject([
    { from: Date.parse("2026-03-08T00:00-05:00"), until: Date.parse("2026-03-09T00:00-04:00") },
  ]);
  expect(await fit("today", "2026-03-11T11:00Z", "Pacific/Kiritimati")).toBe(1);
  expect(await fit("yesterday", "2026-03-11T09:00Z", "Pacific/Kiritimati")).toBe(1);
});

test("with no zone, a date is the one on the writer's clock", async () => {
  expect(await fit("on 10 June 2025", "2025-06-10T07:00+10:00", undefined, 600)).toBe(1);
  expect(await fit("on 10 June 2025", "2025-06-10T07:00+10:00", "UTC", 600)).toBeLessThan(1);
});

test.each([
  "is it down now",
  "stuck for half an hour",
  "logs are kept for 30 days",
  "the job at 3pm",
  "only 2/3 replicas are ready",
  "the build sat in the queue",
  "May I restart it",
  "what changed in v2.14.1",
  "who listens on port 2022",
  "how many entries does the recent-items menu show",
  "where is the Recent Files list kept",
  "which column has the last name",
  "what is the last step of a release",
  "how long did the outage last",
  "why not deploy app:latest",
  "what should I check before a deploy",
  "checks before deploy",
  "how do I replace a disk",
  "what's required before a deploy",
  "quem faz a última milha",
  "which tool is used to sign builds",
  "how do I roll back to the previous version",
  "what is the first step",
  "o que devo verificar antes do deploy",
  "Wer ist hier zuständig?",
])("'%s' says nothing of time", async (question) => {
  expect(await read(question)).toEqual({
    periods: [],
    during: false,
    latest: false,
    past: null,
    bare: false,
    seeks: null,
    doer: null,
    subject: expect.any(Array),
    spelt: [],
    words: question,
  });
});

test.each([
  ["What was the limit before?", "previous"],
  ["Where did we use to meet?", "previous"],
  ["Who ran the desk before Imran?", "previous"],
  ["Which tool came before Ticketon?", "previous"],
  ["What did Klaxon replace?", "previous"],
  ["Why did we move away from Bellwick?", "previous"],
  ["what is the previous address", "previous"],
  ["Qual era o limite antes do aumento?", "previous"],
  ["Wer war früher zuständig?", "previous"],
  ["以前的限额是多少？", "previous"],
  ["Which CDN did we originally use?", "original"],
  ["What date was it first planned for?", "original"],
])("'%s' asks for the %s value", async (question, past) => {
  expect(await read(question)).toMatchObject({ past, bare: false, latest: false });
});

test.each([
  ["the most recent deploy", false, null],
  ["what is the latest outage", false, null],
  ["when was the last deploy", false, null],
  ["Qual foi o último incidente?", false, null],
  ["what are the recent changes", true, "changes"],
  ["what's new?", true, null],
  ["what did we decide lately", true, "decisions"],
  ["What was it before?", true, "changes"],
])("'%s' asks for the newest", async (question, bare, seeks) => {
  expect(await read(question)).toMatchObject({ latest: true, bare, seeks });
});
