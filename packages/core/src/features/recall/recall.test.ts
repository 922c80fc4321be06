import { beforeAll, expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { scoreFrom } from "../../../test/explanation.js";
import { newTenant } from "../../../test/hub.js";
import { outcomeOf } from "../../../test/outcome.js";

const filler = (from: number) =>
  Array.from({ length: 40 }, (_, n) => `Shelf ${from + n} holds the spare cables.`).join(" ");

const parking = "Parking permits for the garage are renewed in spring. ".repeat(20);

const MEMORIES = {
  stem: "The scheduler retries failed uploads.",
  code: "The gateway logs ERR_CONN_RESET when its upstream restarts.",
  nearCode: "A conn pool reset clears the err counter.",
  service: "auth-service is owned by the identity team.",
  nearService: "Each service needs auth before it calls another service.",
  version: "Release v2.14.1 fixed the export.",
  nearVersion: "Firmware v2.1.14 bricks the label printer.",
  uuid: "Job 3f2b8c1e-9a47-4d10-b6e2-5c7d8e9f0a1b stalls at midnight.",
  path: "Certificates are read from /etc/nginx/tls/site.pem at start.",
  accents: "Le café de Zürich ferme tôt.",
  chinese: "认证服务使用 JWT，有效期 15 分钟。",
  japanese: "データベースのバックアップは毎晩実行されます。",
  short: "Ask QA before merging.",
  windows: "Installers unpack into C:\\tmp on Windows.",
  percent: "The disk alarm fires at 100% usage.",
  pods: "Containers crash repeatedly on boot when their configuration is missing.",
  long: `Penguins guard the entrance. ${filler(0)} The espresso machine needs descaling monthly. ${filler(40)} ${parking}`,
};
type Name = keyof typeof MEMORIES;

let hub: core.Hub;
let admin: core.Caller;

beforeAll(async () => {
  ({ hub, admin } = await newTenant());
  const inputs = Object.entries(MEMORIES).map(([source, content]) => ({ source, content }));
  await core.rememberMany(hub, admin, inputs);
});

const ask = async (query: string) => (await core.recall(hub, admin, { query })).hits;

test.each<[string, Name]>([
  ["retrying an upload", "stem"],
  ["ERR_CONN_RESET", "code"],
  ["auth-service", "service"],
  ["v2.14.1", "version"],
  ["3F2B8C1E-9A47-4D10-B6E2-5C7D8E9F0A1B", "uuid"],
  ["/etc/nginx/tls/site.pem", "path"],
  ["site.pem", "path"],
  ["CAFE zurich", "accents"],
  ["JWT 有效期", "chinese"],
  ["认证", "chinese"],
  ["バックアップ", "japanese"],
  ["qa", "short"],
  ["C:\\tmp", "windows"],
  ["100%", "percent"],
  ['"scheduler" & uploads:* | !(', "stem"],
  ["penguins", "long"],
  ["descaling", "long"],
  ["permits", "long"],
])("the words %s find the memory '%s' first", async (query, source) => {
  expect((await ask(query))[0]).toMatchObject({
    memory: { source },
    explanation: { bm25: expect.any(Number) },
  });
});

test("a question that shares no word with a memory finds it by meaning", async () => {
  const hits = await ask("pods keep dying right after launch");
  const hit = hits.slice(0, 3).find(({ memory }) => memory.source === "pods");
  expect(hit?.explanation).toMatchObject({ bm25: null, similarity: expect.any(Number) });
});

test("the end of a long memory, past what the model reads at once, counts by meaning", async () => {
  const [hit] = await ask("renewing a garage parking permit");
  expect(hit!.memory.source).toBe("long");
  expect(hit!.explanation.similarity).toBeGreaterThan(0.5);
});

test.each(["Who painted the Mona Lisa?", "How tall do giraffes grow?", "?!", "'", "\\", "%"])(
  "the unrelated question %s gets no answer",
  async (query) => expect(await ask(query)).toEqual([]),
);

test.each([
  [{ query: " " }, "BAD_USER_INPUT"],
  [{ query: "a\0" }, "BAD_USER_INPUT"],
  [{ query: "a", limit: 101 }, "BAD_USER_INPUT"],
  [{ query: "a & b" }, "OK"],
  [{ query: "foo:*" }, "OK"],
])("the request %j ends as %s", async (input, outcome) => {
  expect(await outcomeOf(core.recall(hub, admin, input))).toBe(outcome);
});

test("the longest question is answered, and a longer one is refused", async () => {
  const query = Array.from({ length: 2_000 }, (_, n) => `w${n}`).join(" ");
  expect(await outcomeOf(ask(query.slice(0, 8_000)))).toBe("OK");
  expect(await outcomeOf(ask(query.slice(0, 8_001)))).toBe("LIMIT_EXCEEDED");
});

test("hits come best first, and each score follows from its explanation", async () => {
  const hits = await ask("auth service");
  expect(hits.length).toBeGreaterThan(1);
  expect(hits).toEqual(hits.toSorted((a, b) => b.score - a.score));
  for (const { score, explanation } of hits) {
    expect(score).toBeCloseTo(scoreFrom(explanation));
  }
});

test("a date in the future doesn't lift a memory above today's", async () => {
  const { admin: writer } = await newTenant();
  const event = { content: "The fire drill took place.", type: "EPISODE" };
  const today = await core.remember(hub, writer, event);
  await core.remember(hub, writer, { ...event, occurredAt: new Date("2999-01-01") });
  const { hits } = await core.recall(hub, writer, { query: "fire drill" });
  expect(hits[0]!.memory.id).toBe(today.memory.id);
});
