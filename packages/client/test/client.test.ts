import { readFile } from "node:fs/promises";
import { readSettings, startServer, type RunningServer } from "@memhub/api";
import { createClient, listAll, MemhubError, paginate, type Client } from "@memhub/client";
import { buildSchema } from "graphql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { encryptionKeys, freshStorage } from "../../db/test/storage.js";

let server: RunningServer;
let key: string;
let hub: Client;

beforeAll(async () => {
  const settings = readSettings({ MEMHUB_EMBEDDING_MODEL: "none" });
  const config = { ...settings, encryptionKeys, storage: await freshStorage(), standalone: true };
  server = await startServer({ host: "127.0.0.1", port: 0, config });
  key = server.founded!.adminKey.secret;
  hub = createClient({ url: server.url, key });
});
afterAll(() => server.close());

test("every query, mutation and subscription of the schema has a method", async () => {
  const schema = buildSchema(await readFile("apps/api/schema.graphql", "utf8"));
  const roots = [schema.getQueryType()!, schema.getMutationType()!];
  const fields = roots.flatMap((root) => Object.keys(root.getFields()));
  expect(Object.keys(hub).toSorted()).toEqual(
    [...fields, "exportTenant", "request", "subscribe"].toSorted(),
  );
  expect(Object.keys(hub.subscribe).toSorted()).toEqual(
    Object.keys(schema.getSubscriptionType()!.getFields()).toSorted(),
  );
});

test("a method takes the field's input or arguments, and returns its value", async () => {
  const occurredAt = new Date("2024-03-01T10:00:00Z");
  const { memory } = await hub.remember({ content: "The lighthouse is red.", occurredAt });
  expect(await hub.memory({ id: memory.id })).toMatchObject({
    occurredAt: occurredAt.toISOString(),
  });
  expect((await hub.recall({ query: "lighthouse" })).hits[0]?.memory.id).toBe(memory.id);
});

test.each(["/", "/graphql", "/graphql/"])("the URL may end in %s", async (path) => {
  const client = createClient({ url: server.url + path, key });
  expect(await client.request("{ viewer { tenant { name } } }")).toEqual({
    viewer: { tenant: { name: "default" } },
  });
});

test("a client of a standalone hub can act as an agent", async () => {
  await hub.createAgent({ name: "scout", fleet: "default" });
  const scout = createClient({ url: server.url, key: "standalone", agent: "scout" });
  expect((await scout.viewer()).actor.name).toBe("scout");
});

test("paging yields every item once, and keeps the filter", async () => {
  const contents = ["Apples ripen.", "Boats float.", "Cats purr.", "Drums boom.", "Eels swim."];
  await hub.rememberMany({ inputs: contents.map((content) => ({ content, thread: "paged" })) });
  const args = { first: 2, oldestFirst: true, filter: { thread: "paged" } };
  const seen = [];
  for await (const memory of paginate(hub.memories, args)) seen.push(memory.content);
  expect(seen).toEqual(contents);
  expect(await listAll(hub.memories, { ...args, first: 500 })).toHaveLength(5);
});

test("a refusal carries its code, field and request id", async () => {
  const error = await hub.remember({ content: " " }).catch((error) => error);
  expect(error).toBeInstanceOf(MemhubError);
  expect(error).toMatchObject({
    code: "BAD_USER_INPUT",
    field: "content",
    requestId: expect.any(String),
  });
});

test("a wrong key is UNAUTHENTICATED", async () => {
  const stranger = createClient({ url: server.url, key: "wrong" });
  await expect(stranger.viewer()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});

test.each([
  ["url", { url: "localhost:8000", key: "k" }],
  ["key", { url: "http://localhost", key: "two\nlines" }],
])("an unusable %s is refused by name", (field, options) => {
  expect(() => createClient(options)).toThrow(
    expect.objectContaining({ code: "BAD_USER_INPUT", field }),
  );
});
