import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { newScene } from "../../test/scene.js";

const NOTE = "The staging freeze is on.";
const GIVEN = { tags: ["Ops", "freeze"], metadata: { b: [0.5], a: "é" }, source: "wiki/freeze" };
const inDays = (days: number) => new Date(Date.UTC(2200, 0, days));

test("a repeat with other tags, metadata or source is another memory", async () => {
  const { admin, write } = await newScene();
  const variants = [
    {},
    { tags: ["a"] },
    { tags: ["b"] },
    { metadata: 0 },
    { metadata: { a: 1 } },
    { source: "a" },
  ];
  for (const more of variants) {
    expect(await write(admin, NOTE, more)).toMatchObject({ duplicate: false, memory: more });
  }
  await write(admin, NOTE, GIVEN);
  for (const more of [
    { tags: [], metadata: {} },
    { ...GIVEN, tags: ["freeze", "ops"], metadata: { a: "é", b: [0.5] } },
  ]) {
    expect(await write(admin, NOTE, more)).toMatchObject({
      duplicate: true,
      memory: { revision: 1 },
    });
  }
});

test("a repeat with another expiry, title, type or importance updates the memory, also under a race", async () => {
  const { admin, write, stored, read } = await newScene();
  const { id } = await stored(admin, NOTE, { title: "Freeze", expiresAt: inDays(1) });
  const repeat = async (more: object) => {
    const { duplicate, memory } = await write(admin, NOTE, more);
    expect([duplicate, memory.id]).toEqual([true, id]);
    return memory;
  };
  const expiresAt = inDays(2);
  expect(await repeat({ expiresAt })).toMatchObject({ expiresAt, title: "Freeze", revision: 2 });
  expect(await repeat({ expiresAt })).toMatchObject({ revision: 2 });
  await Promise.all([{ title: "Ice" }, { type: "PLAN" }, { importance: 0.99 }].map(repeat));
  expect(await read(admin, id)).toMatchObject({
    expiresAt: null,
    title: "Ice",
    type: "PLAN",
    importance: 0.99,
  });
});

test("a repeat can't release a held memory", async () => {
  const { agent, write, inbox } = await newScene();
  const writer = await agent("platform", "CROSS_FLEET");
  await write(writer, NOTE, { scope: "ORG", title: "Ask ann@example.org" });
  const { memory } = await write(writer, NOTE, { scope: "ORG", expiresAt: inDays(1) });
  expect(memory).toMatchObject({ status: "HELD", revision: 2 });
  expect(await inbox()).toHaveLength(1);
});

test("a memory that release 0.1.0 stored with tags, metadata and source is known when repeated", async () => {
  const { hub, tenant, admin, write, stored } = await newScene();
  const { id } = await stored(admin, NOTE, GIVEN);
  await hub.db.inTenant(
    tenant.id,
    (tx) => tx.$executeRaw`UPDATE memories SET fingerprint = split_part(fingerprint, '.', 1)`,
  );
  await core.memoriesFeature.start!(hub);
  expect(await write(admin, NOTE, GIVEN)).toMatchObject({ duplicate: true, memory: { id } });
  expect(await write(admin, NOTE)).toMatchObject({ duplicate: false });
});

test("a repeated rule takes its new priority, but an approved one not from its proposer", async () => {
  const { hub, admin, agent, approve } = await newScene();
  const rule = { content: "Never deploy on Fridays.", scope: "TEAM" } as const;
  await core.setRule(hub, admin, rule);
  await core.setRule(hub, admin, { ...rule, priority: 90 });
  expect((await core.setRule(hub, admin, rule)).rule).toMatchObject({
    importance: 0.9,
    revision: 2,
  });

  const proposer = await agent();
  await approve((await core.setRule(hub, proposer, rule)).review!);
  await expect(core.setRule(hub, proposer, { ...rule, priority: 100 })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
});
