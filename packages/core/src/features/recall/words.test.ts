import { beforeAll, expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newScene } from "../../../test/scene.js";

// No multilingual model runs here, so only words can find these.
const MEMORIES = {
  arabic: "يحفظ المحاسب الفواتير في الخزانة الحديدية.",
  russian: "Пропуска выдают на первом этаже.",
  german: "Der Fahrradkeller ist nur mit der Chipkarte zugänglich.",
  terse: "Die Urlaubsantragsliste geht an die Zentrale.",
  turkish: "Işıklar gece yarısı kendiliğinden söner.",
  hindi: "किताबों की सूची अलमारी में रखी है।",
  polish: "Łódź ma własny magazyn części.",
  english: "The stationery order goes out fortnightly.",
  tool: "Elasticsearch keeps nine days of logs.",
  ticket: "Ticket INFRA-7315 is about the broken boiler.",
  jargon: "Webhook failover runbook.",
  plain: "Nobody has tried the failover this year.",
  marked: "The mailer is pinned to v3.8.2.",
  bare: "The scanner is pinned to 5.11.4.",
  port: "The supplier portal closes at five.",
};

let scene: Awaited<ReturnType<typeof newScene>>;

beforeAll(async () => {
  scene = await newScene();
  const inputs = Object.entries(MEMORIES).map(([source, content]) => ({ source, content }));
  await core.rememberMany(scene.hub, scene.admin, inputs);
});

const hitsFor = async (query: string) => (await scene.ask(scene.admin, query)).hits;

test.each([
  ["without its article, and with vowel marks", "خِزَانَة", "arabic"],
  ["in another case", "пропуск", "russian"],
  ["as the end of a compound", "Keller", "german"],
  ["inside a compound, in a text with few signs of its language", "Antrag", "terse"],
  ["as part of a compound", "Wo ist die Chipkartenausgabe für den Keller?", "german"],
  ["in capitals, without the dotless i", "IŞIK", "turkish"],
  ["in the singular", "किताब", "hindi"],
  ["without its accents", "lodz", "polish"],
  ["with two letters swapped", "statoinery", "english"],
  ["with a letter missing", "elasticserch", "tool"],
  ["by its start", "elast", "tool"],
])("a word is found %s", async (_, query, source) => {
  expect((await hitsFor(query))[0]?.memory.source).toBe(source);
});

test.each([
  ["an identifier is never mended", "7351"],
  ["a word in a sentence is not the start of another", "tell me a free port"],
])("%s", async (_, query) => {
  expect((await hitsFor(query)).filter(({ explanation }) => explanation.bm25)).toEqual([]);
});

test.each([
  ["3.8.2", "marked"],
  ["v5.11.4", "bare"],
])("the version %s is found with or without its v", async (query, source) => {
  const [first] = await hitsFor(query);
  expect(first?.memory.source).toBe(source);
  expect(first?.explanation.coverage).toBeGreaterThan(0.7);
});

test("a note that is all jargon gains nothing over plain English with the same word", async () => {
  const hits = (await hitsFor("failover")).slice(0, 2);
  expect(hits.map(({ explanation }) => explanation.coverage)).toEqual([1, 1]);
});

test.each(["Wie alt ist der Mond?", "Что подарить бабушке на юбилей?", "चाँद पर पानी है क्या?"])(
  "shared grammar doesn't answer '%s'",
  async (query) => {
    expect(await scene.ask(scene.admin, query)).toMatchObject({ hits: [], keywordsOnly: true });
  },
);
