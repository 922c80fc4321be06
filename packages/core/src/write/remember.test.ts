import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant } from "../../test/hub.js";
import { idsOf, outcomeOf } from "../../test/outcome.js";
import { newScene } from "../../test/scene.js";

const content = "Backups run nightly from the replica.";

test("a write can be looked up, listed and recalled as soon as it is acknowledged", async () => {
  const { hub, agent } = await newTenant();
  const writer = await agent();
  const { memory, duplicate } = await core.remember(hub, writer, { content });
  expect(duplicate).toBe(false);
  expect(memory).toMatchObject({ content, revision: 1, author: { id: writer.id } });
  expect(await core.findMemories(hub, writer, [memory.id])).toEqual([memory]);
  expect((await core.listMemories(hub, writer, {})).nodes).toEqual([memory]);
  expect((await core.recall(hub, writer, { query: "backups" })).hits).toMatchObject([{ memory }]);
});

test("the default audience is the home fleet, or the agent itself if it is restricted", async () => {
  const { hub, admin, agent } = await newTenant();
  const writers = [await agent("billing"), await agent("billing", "RESTRICTED"), admin];
  const written = await Promise.all(writers.map((by) => core.remember(hub, by, { content })));
  expect(written.map(({ memory }) => memory)).toMatchObject([
    { scope: "TEAM", fleet: { name: "billing" } },
    { scope: "AGENT" },
    { scope: "TEAM", fleet: { name: "default" } },
  ]);
});

test("what the writer supplies is kept", async () => {
  const { hub, admin } = await newTenant();
  const given = { type: "PLAN", title: "Backups", importance: 0, project: "a", source: "b.md" };
  const { memory } = await core.remember(hub, admin, { content, ...given, tags: ["DB", "db"] });
  expect(memory).toMatchObject({ ...given, tags: ["db"] });
});

test("identical writes in a race make one memory, and the rest are told so", async () => {
  const { hub, admin } = await newTenant();
  const results = await Promise.all(
    Array.from({ length: 10 }, () => core.remember(hub, admin, { content })),
  );
  expect(new Set(results.map(({ memory }) => memory.id)).size).toBe(1);
  expect(results.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  const filter = { actions: ["memory.created"] };
  expect((await core.listAuditEvents(hub, admin, { filter })).nodes).toHaveLength(1);
});

test("another author, audience, project, thread or date makes another memory", async () => {
  const { hub, admin, agent } = await newTenant();
  await core.remember(hub, await agent("default"), { content, scope: "AGENT" });
  const variants = [
    { scope: "AGENT" },
    { scope: "TEAM" },
    { scope: "ORG" },
    { scope: "ORG", minTrust: "ADMIN" },
    { project: "atlas" },
    { thread: "run-1" },
    { occurredAt: new Date("2024-01-01T00:00:00Z") },
  ] as const;
  for (const variant of variants) {
    const written = await core.remember(hub, admin, { content, ...variant });
    expect(written.duplicate, `with ${JSON.stringify(variant)}`).toBe(false);
  }
  expect((await core.remember(hub, admin, { content: ` ${content}\n` })).duplicate).toBe(true);
});

test("A, then B, then A again makes A current", async () => {
  const { hub, admin } = await newTenant();
  const { id } = (await core.remember(hub, admin, { content })).memory;
  await core.updateMemory(hub, admin, { id, content: "Invoices go out on Mondays." });
  expect(await core.remember(hub, admin, { content })).toMatchObject({
    duplicate: false,
    memory: { status: "ACTIVE", content },
  });
});

test("retries with one idempotency key give one memory, even after it was edited", async () => {
  const { hub, admin } = await newTenant();
  const retry = () => core.remember(hub, admin, { content, idempotencyKey: "run-1" });
  const results = await Promise.all([retry(), retry(), retry()]);
  expect(results.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  const { id } = results[0].memory;
  await core.updateMemory(hub, admin, { id, content: "Invoices go out on Mondays." });
  expect(await retry()).toMatchObject({ duplicate: true, memory: { id } });
  expect(idsOf((await core.listMemories(hub, admin, {})).nodes)).toEqual([id]);
});

test("an idempotency key is its writer's own, and holds for one input", async () => {
  const { hub, agent } = await newTenant();
  const [writer, other] = [await agent(), await agent()];
  const write = (by: core.Caller, text: string) =>
    outcomeOf(core.remember(hub, by, { content: text, idempotencyKey: "run-1" }));
  expect(await write(writer, content)).toBe("OK");
  expect(await write(writer, "Invoices go out on Mondays.")).toBe("CONFLICT");
  expect(await write(other, "Invoices go out on Mondays.")).toBe("OK");
});

test("a retry neither shows nor brings back a forgotten memory", async () => {
  const { hub, agent } = await newTenant();
  const writer = await agent();
  const retry = () => core.remember(hub, writer, { content, idempotencyKey: "run-1" });
  await core.forgetMemory(hub, writer, { id: (await retry()).memory.id });
  expect(await outcomeOf(retry())).toBe("CONFLICT");
  expect((await core.listMemories(hub, writer, {})).nodes).toEqual([]);
});

test("a batch answers each item in order, and a refused item stops no other", async () => {
  const { hub, agent } = await newTenant();
  const writer = await agent();
  const results = await core.rememberMany(hub, writer, [
    { content },
    { content: "" },
    { content },
    { content, scope: "ORG" },
    { content: "Invoices go out on Mondays." },
  ]);
  expect(results).toMatchObject([
    { stored: { duplicate: false }, error: null },
    { stored: null, error: { code: "BAD_USER_INPUT" } },
    { stored: { duplicate: true } },
    { stored: null, error: { code: "FORBIDDEN" } },
    { stored: { duplicate: false } },
  ]);
  expect((await core.listMemories(hub, writer, {})).nodes).toHaveLength(2);
  expect(await core.embeddingState(hub, writer)).toMatchObject({ backlog: 0 });
});

test("a repeat that differs only in incidental metadata is a duplicate", async () => {
  const { agent, write } = await newScene();
  const writer = await agent();
  const from = (metadata: object) =>
    write(writer, "The disk is full.", { metadata, incidental: ["host"] });
  const { memory } = await from({ host: "codex", disk: 1 });
  expect(await from({ host: "cursor", disk: 1 })).toMatchObject({ duplicate: true, memory });
  expect(await from({ host: "codex", disk: 2 })).toMatchObject({ duplicate: false });
});
