import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant } from "../../test/hub.js";
import { outcomeOf } from "../../test/outcome.js";
import { inChange } from "./change.js";

test("concurrent writers, some of which fail, leave a gapless chain", async () => {
  const { hub, admin } = await newTenant();
  const outcomes = await Promise.all(
    Array.from({ length: 30 }, (_, n) =>
      outcomeOf(core.createAgent(hub, admin, { name: `agent-${n % 20}`, fleet: `fleet-${n % 3}` })),
    ),
  );
  expect(outcomes.filter((outcome) => outcome === "OK")).toHaveLength(20);
  const { nodes } = await core.listAuditEvents(hub, admin, { first: 500 });
  expect(nodes.map(({ sequence }) => sequence)).toEqual(nodes.map((_, index) => index + 1));
  expect(nodes.filter(({ action }) => action === "agent.created")).toHaveLength(20);
  expect(await core.verifyAudit(hub, admin)).toMatchObject({
    intact: true,
    events: nodes.length,
    headHash: nodes.at(-1)!.hash,
  });
});

test("a chain longer than one step of verification is walked to its end", async () => {
  const { hub, admin } = await newTenant();
  await inChange(hub, admin, async ({ record }) => {
    for (let n = 0; n < 1_100; n++) record({ action: "fleet.created", targetId: null });
  });
  expect(await core.verifyAudit(hub, admin)).toMatchObject({ intact: true, events: 1_104 });
});

test("no event holds a memory's text or a reason", async () => {
  const { hub, tenant, admin } = await newTenant();
  const word = "zeppelin";
  const labels = { title: word, tags: [word], project: word, thread: word, source: word };
  const input = { content: `The ${word} is moored.`, metadata: { word }, ...labels };
  const { id } = (await core.remember(hub, admin, { ...input, idempotencyKey: word })).memory;
  await core.updateMemory(hub, admin, { id, content: `The ${word} has left.` });
  await core.recall(hub, admin, { query: word });
  await core.archiveMemory(hub, admin, { id, reason: word });
  await core.forgetMemory(hub, admin, { id, reason: word });

  const rows = await hub.db.inTenant(
    tenant.id,
    (tx) => tx.$queryRaw<{ row: string }[]>`SELECT e::text AS row FROM audit_events e`,
  );
  expect(rows.filter(({ row }) => row.includes(id)).length).toBeGreaterThanOrEqual(4);
  expect(JSON.stringify(rows)).not.toContain(word);
  const { nodes } = await core.listAuditEvents(hub, admin, { first: 1, newestFirst: true });
  expect(nodes).toMatchObject([{ action: "memory.forgotten", reason: word }]);
});

test("the log pages in both directions and filters by action, actor, target and time", async () => {
  const { hub, admin, agent } = await newTenant();
  const { id } = await agent();
  const sequences = async (request: Parameters<typeof core.listAuditEvents>[2]) =>
    (await core.listAuditEvents(hub, admin, request)).nodes.map(({ sequence }) => sequence);
  const { nodes } = await core.listAuditEvents(hub, admin, {});
  const after = nodes[2]!.cursor;

  expect(await sequences({ after, first: 2 })).toEqual([4, 5]);
  expect(await sequences({ after, newestFirst: true })).toEqual([2, 1]);
  expect(await sequences({ filter: { actions: ["fleet.created"] } })).toEqual([2, 5]);
  expect(await sequences({ filter: { actorId: admin.id } })).toEqual([5, 6, 7]);
  expect(await sequences({ filter: { targetId: id } })).toEqual([6]);
  expect(await sequences({ filter: { since: nodes[4]!.at } })).toEqual([5, 6, 7]);
  expect(await sequences({ filter: { until: nodes[4]!.at } })).toEqual([1, 2, 3, 4]);
});

test("a cursor of another tenant or list, or a made-up one, is refused", async () => {
  const [{ hub, admin }, other] = [await newTenant(), await newTenant()];
  const foreign = (await core.listAuditEvents(hub, other.admin, {})).pageInfo.endCursor;
  const ofFleets = (await core.listFleets(hub, admin, {})).pageInfo.endCursor;
  for (const after of [foreign, ofFleets, "", "3", "\0"]) {
    await expect(core.listAuditEvents(hub, admin, { after })).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      details: { field: "after" },
    });
  }
});
