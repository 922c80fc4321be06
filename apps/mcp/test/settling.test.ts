import { expect, test } from "vitest";
import { overHttp } from "./host.js";
import { newTenant, rest } from "./hub.js";

const OLD = "The upload limit is 25 MB.";
const NEW = "The upload limit is 100 MB.";
const query = "What is the upload limit?";

async function company() {
  const tenant = await newTenant();
  const [author, me] = [await tenant.agent("author"), await tenant.agent("me")];
  const occurredAt = "2025-03-01T09:30:00Z";
  const { memory: old } = await author.hub.remember({ content: OLD, occurredAt });
  return { ...tenant, author, me, old, ...(await overHttp(me)) };
}

test("a writer is shown what it may have outdated, and settles several in one quiet call", async () => {
  const { use, author, old } = await company();
  const also = (await author.hub.remember({ content: "The upload limit is now 50 MB." })).memory;

  const { results, next } = await use("remember", { content: NEW });
  const [{ id, related }] = results;
  expect(related).toContainEqual(
    expect.objectContaining({ id: old.id, text: OLD, by: "author", date: "2025-03-01T09:30Z" }),
  );
  expect(next).toContain(`settle_memory(id: "${id}", supersedes:`);
  const supersedes = [old.id, also.id].toSorted();
  const settled = await use("settle_memory", { id, supersedes });
  expect(settled.result.superseded.toSorted()).toEqual(supersedes);
  const recalled = await use("recall", { query });
  expect(recalled.memories).toMatchObject([{ id }]);
  expect([settled.corrections, recalled.corrections, recalled.next].filter(Boolean)).toEqual([]);
});

test("with nothing related, the reply is the id and the scope", async () => {
  const { use } = await company();

  expect(await use("remember", { content: "Lunch arrives at noon." })).toEqual({
    results: [{ id: expect.any(String), scope: "TEAM" }],
  });
});

test("a batch prints a related text once", async () => {
  const { send, old } = await company();

  const { text } = await send("remember", { contents: [NEW, "The upload limit is 200 MB."] });
  expect(text.split(OLD)).toHaveLength(2);
  for (const { related } of JSON.parse(text).results) {
    expect(related).toContainEqual(expect.objectContaining({ id: old.id }));
  }
});

test("a reader is shown a hit and its update with their dates, each text once", async () => {
  const { send, author, old } = await company();
  const { memory } = await author.hub.remember({
    content: NEW,
    occurredAt: "2025-06-01T00:00:00Z",
  });

  const { text } = await send("recall", { query });
  const { memories, next } = JSON.parse(text);
  expect([OLD, NEW].map((content) => text.split(content).length - 1)).toEqual([1, 1]);
  expect(memories.find(({ id }: any) => id === old.id)).toMatchObject({
    date: "2025-03-01T09:30Z",
    newer: [{ id: memory.id, date: "2025-06-01T00:00Z" }],
  });
  expect(next).toContain("settle_memory");
});

test("a question that matches only the old words still brings the update, also on Caura's route", async () => {
  const { use, author, me } = await company();
  await author.hub.remember({ content: "The page size is 20 rows." });
  const { memory } = await author.hub.remember({ content: "The page size is 50 rows." });

  const { memories } = await use("recall", { query: "20" });
  expect(JSON.stringify(memories).split(memory.content)).toHaveLength(2);
  const { items } = (await rest(me, "POST /search", { query: "20" })).body;
  expect(JSON.stringify(items)).toContain(memory.content);
});

test.for([
  ["supersedes", 1],
  ["keeps", 2],
] as const)("a reader settles a pair with %s, and isn't asked again", async ([verdict, left]) => {
  const { use, author, old } = await company();
  const { id } = (await author.hub.remember({ content: NEW })).memory;
  await use("recall", { query });

  await use("settle_memory", { id, [verdict]: [old.id] });
  const { memories, next, corrections } = await use("recall", { query });
  expect([memories.length, next, corrections]).toEqual([left, undefined, undefined]);
});

test("update_memory still retires one memory in favour of another", async () => {
  const { use, old } = await company();
  const [{ id }] = (await use("remember", { content: NEW })).results;

  const { result } = await use("update_memory", { id: old.id, supersededBy: id, tags: [] });
  expect(result.superseded).toEqual([old.id]);
});
