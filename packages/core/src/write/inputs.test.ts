import { stringify } from "safe-stable-stringify";
import { beforeAll, expect, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant } from "../../test/hub.js";

const content = "Backups run nightly.";
const nested = (depth: number): unknown => (depth === 0 ? 1 : [nested(depth - 1)]);
const many = (length: number) => Array.from({ length }, (_, n) => `tag-${n}`);

let empty: Awaited<ReturnType<typeof newTenant>>;
beforeAll(async () => void (empty = await newTenant()));

async function stored() {
  return core.countMemories(empty.hub, empty.admin, { by: "STATUS" });
}

test.each([
  ["content", "32,000", { content: "x".repeat(32_001) }],
  ["title", "200", { title: "x".repeat(201) }],
  ["tags", "20", { tags: many(21) }],
  ["tags.1", "64", { tags: ["x", "x".repeat(65)] }],
  ["project", "500", { project: "x".repeat(501) }],
  ["thread", "500", { thread: "x".repeat(501) }],
  ["source", "500", { source: "x".repeat(501) }],
  ["idempotencyKey", "500", { idempotencyKey: "x".repeat(501) }],
  ["metadata", "16,384", { metadata: "é".repeat(8_200) }],
])("%s past its limit of %s is refused by name, storing nothing", async (field, limit, input) => {
  await expect(core.remember(empty.hub, empty.admin, { content, ...input })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    details: { field },
    message: expect.stringMatching(`^${field} .* ${limit} `),
  });
  expect(await stored()).toEqual([]);
});

test.each<[string, string, object]>([
  ["content", "blank", { content: " \n\t" }],
  ["content", "NUL", { content: "a\0b" }],
  ["title", "one line", { title: "a\nb" }],
  ["tags.0", "NUL", { tags: ["\0"] }],
  ["metadata", "NUL", { metadata: { "a\0": 1 } }],
  ["metadata", "surrogate", { metadata: { "a\ud800": 1, "a\ud801": 2 } }],
  ["metadata", "16 deep", { metadata: nested(17) }],
  ["metadata", "out of range", { metadata: JSON.parse("[1e999]") }],
  ["importance", "at most 1", { importance: 1.5 }],
  ["type", "the hub writes", { type: "RULE" }],
  ["minTrust", "ORG", { minTrust: "ADMIN" }],
  ["minTrust", "STANDARD", { scope: "ORG", minTrust: "RESTRICTED" }],
  ["occurredAt", "9999", { occurredAt: new Date("+010000-01-01T00:00:00Z") }],
])("a faulty %s is refused by name (%s), storing nothing", async (field, why, input) => {
  await expect(core.remember(empty.hub, empty.admin, { content, ...input })).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
    details: { field },
    message: expect.stringMatching(`^${field} .*${why}`),
  });
  expect(await stored()).toEqual([]);
});

test("a batch of more than 100 is refused whole", async () => {
  const inputs = many(101).map((tag) => ({ content: tag }));
  await expect(core.rememberMany(empty.hub, empty.admin, inputs)).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: "inputs may have at most 100 items.",
  });
  expect(await stored()).toEqual([]);
});

test("limits count characters, and input that just meets them is stored", async () => {
  const { hub, admin } = await newTenant();
  const wide = (length: number) =>
    Array.from({ length }, (_, n) => String.fromCodePoint(0x20000 + ((n * 7_919) % 40_000))).join(
      "",
    );
  const input = { content: wide(300), title: wide(200), thread: wide(500), tags: many(20) };
  expect((await core.remember(hub, admin, input)).memory).toMatchObject(input);
  const long = { content: "x".repeat(31_999) + "😀" };
  expect((await core.remember(hub, admin, long)).memory).toMatchObject(long);
});

test.each([
  "2026-03-01T09:30:00.000Z",
  "null",
  '{"$type":"DateTime","value":"2026-03-01T09:30:00.000Z"}',
  "'; DROP TABLE memories; -- $1 \\ {a,b}",
])("the text %s stays text in every field", async (text) => {
  const { hub, admin } = await newTenant();
  const input = { content: text, title: text, project: text, tags: [text.toLowerCase()] };
  const { memory } = await core.remember(hub, admin, input);
  expect(memory).toMatchObject(input);
  const filter = { project: text, onlyProject: true, tags: input.tags };
  expect((await core.listMemories(hub, admin, { filter })).nodes).toEqual([memory]);
});

test.each([
  '{"__proto__":{"admin":true},"constructor":{"prototype":1},"toJSON":1}',
  '{"$type":"DateTime","value":"2026-03-01T09:30:00.000Z"}',
  '{"a":[{"$type":"BigInt","value":"1"},{"$type":"Unknown","value":1}]}',
  '{"prisma__type":"bigint","prisma__value":"1"}',
  '{"a":{"prisma__type":"date","prisma__value":"soon"}}',
  '[1.5,1e+21,null,false,"",[],{}]',
  '"{\\"a\\":1}"',
  '"null"',
  '""',
  "false",
  "0",
])("the metadata %s comes back as it went in", async (json) => {
  const { hub, admin } = await newTenant();
  const { memory } = await core.remember(hub, admin, { content, metadata: JSON.parse(json) });
  const edited = await core.updateMemory(hub, admin, { id: memory.id, title: "Backups" });
  const revisions = await core.findRevisions(hub, admin, [memory.id]);
  for (const { metadata } of [memory, edited, ...revisions]) {
    expect(stringify(metadata)).toBe(stringify(JSON.parse(json)));
  }
});

test("half an emoji becomes U+FFFD in any text, and a whole one stays", async () => {
  const { hub, admin } = await newTenant();
  const texts = (cut: string) => ({
    content: `The launch 🚀 went well ${cut}`,
    title: `Launch ${cut}`,
    tags: [`launch${cut}`],
    key: `${cut}launch`,
    metadata: { [`by${cut}`]: [{ note: cut }] },
  });
  const { memory } = await core.remember(hub, admin, texts("\ud83d"));
  expect(memory).toMatchObject(texts("\uFFFD"));
  const { hits } = await core.recall(hub, admin, { query: "the launch \ude80" });
  expect(hits).toHaveLength(1);
  const skill = { name: "launch", description: "Launch \ud83d", body: "Press go \ud83d" };
  const { version } = await core.proposeSkill(hub, admin, {
    ...skill,
    frontmatter: { a: "\ud83d" },
  });
  expect(version.description).toBe("Launch \uFFFD");
});
