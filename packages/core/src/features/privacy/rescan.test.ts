import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { eventually } from "../../../test/outcome.js";
import { moment, newScene } from "../../../test/scene.js";

const EMAIL = "maria.keller@northwind.io";
const NOTE = `Send the invoice to ${EMAIL} today.`;

async function rescanning() {
  const scene = await newScene();
  const { hub, admin } = scene;
  const finished = async () =>
    (await core.listAuditEvents(hub, admin, { filter: { actions: ["rescan.finished"] } })).nodes;
  const rescan = async (...rules: Parameters<typeof scene.policy>) => {
    await scene.policy(...rules);
    await core.rescanMemories(hub, admin);
    await eventually(async () => expect(await finished()).toHaveLength(1));
  };
  return { ...scene, rescan };
}

test("masking reaches a title that only an earlier revision had", async () => {
  const { hub, admin, stored, rescan, tablesHolding } = await rescanning();
  const { id } = await stored(admin, "Invoices go out monthly.", { title: `For ${EMAIL}` });
  await core.updateMemory(hub, admin, { id, title: null });
  await rescan({ action: "MASK" });
  expect(await tablesHolding("keller")).toEqual([]);
});

test("a memory whose metadata was masked is still recognised when written again", async () => {
  const { admin, write, rescan } = await rescanning();
  const send = () => write(admin, "Invoices go out monthly.", { metadata: { to: EMAIL } });
  await send();
  await rescan({ action: "MASK" });
  expect((await send()).duplicate).toBe(true);
});

test("masking leaves a conflict over a key in the inbox", async () => {
  const { agent, stored, rescan, inbox } = await rescanning();
  await stored(await agent("platform", "CROSS_FLEET"), NOTE, { key: "invoices" });
  await stored(await agent(), "Post it.", { key: "invoices" });
  await rescan({ action: "MASK" });
  expect(await inbox()).toMatchObject([{ kind: "CONFLICT" }]);
});

test("what returns to use after the policy tightened is held", async () => {
  const { hub, agent, stored, rescan, inbox, statusesOf } = await rescanning();
  const writer = await agent();
  const [archived, superseded] = [await stored(writer, NOTE), await stored(writer, `Or ${EMAIL}`)];
  await core.archiveMemory(hub, writer, { id: archived.id });
  await stored(writer, "Post it.", { supersedes: [superseded.id] });
  await rescan({ action: "BLOCK" });
  await core.restoreMemory(hub, writer, { id: archived.id });
  await core.undoSupersession(hub, writer, { id: superseded.id });
  expect(await statusesOf(archived, superseded)).toEqual(["HELD", "HELD"]);
  expect(await inbox()).toHaveLength(2);
});

test("an approval outlasts an edit that adds no personal data", async () => {
  const { hub, admin, stored, rescan, inbox, approve, statusesOf } = await rescanning();
  const memory = await stored(admin, NOTE, { scope: "ORG" });
  await approve((await inbox())[0]!);
  await core.updateMemory(hub, admin, { id: memory.id, tags: ["billing"] });
  await rescan();
  expect(await statusesOf(memory)).toEqual(["ACTIVE"]);
});

test("what older rules missed in an earlier revision is masked for viewers after a rescan", async () => {
  const { hub, admin, tenant, person, stored, rescan } = await rescanning();
  const { id } = await stored(admin, NOTE);
  await core.updateMemory(hub, admin, { id, content: "Invoices go out monthly." });
  await hub.db.inTenant(
    tenant.id,
    (tx) => tx.$executeRaw`UPDATE memory_revisions SET pii = '{}', pii_spans = '[]'`,
  );
  await rescan();
  const revisions = await core.findRevisions(hub, await person("VIEWER"), [id]);
  expect(JSON.stringify(revisions)).toContain("Send the invoice to [EMAIL] today.");
});

test("masking keeps open reviews, approvals and track records", async () => {
  const { hub, admin, agent, stored, read, report, rescan, inbox, approve } = await rescanning();
  const writer = await agent();
  const preference = await stored(writer, `Always copy ${EMAIL}.`, {
    type: "PREFERENCE",
    scope: "TEAM",
  });
  await approve((await inbox())[0]!);
  const memory = await stored(writer, NOTE);
  await report(await agent(), memory, "SUCCESS");
  const { review } = await core.promoteMemory(hub, writer, { id: memory.id, scope: "ORG" });
  await rescan({ action: "MASK" });
  expect(await inbox()).toMatchObject([{ id: review!.id }]);
  await approve(review!);
  expect(await read(admin, memory.id)).toMatchObject({
    content: "Send the invoice to [EMAIL] today.",
    scope: "ORG",
    record: { successes: 1 },
  });
  expect(await core.findVetting(hub, admin, [preference.id, memory.id])).toMatchObject([
    { approvedBy: { id: admin.id } },
    { approvedBy: { id: admin.id } },
  ]);
});

test("a preview changes nothing, and counts what the rescan then does", async () => {
  const { hub, admin, agent, stored, policy, rescan, statusesOf } = await rescanning();
  const writer = await agent();
  const masked = await stored(writer, NOTE);
  const held = await stored(writer, "Refund card 4012 8888 8888 1881.");
  const plain = await stored(writer, "Invoices go out monthly.");
  const { review } = await core.promoteMemory(hub, writer, { id: held.id, scope: "ORG" });
  await policy({ kind: "EMAIL", action: "MASK" }, { kind: "CREDIT_CARD", action: "HOLD" });
  expect(await core.previewRescan(hub, admin, {})).toEqual({
    checked: 3,
    masked: 1,
    held: 1,
    withdrawn: 1,
    next: null,
  });
  expect(await core.previewRescan(hub, admin, { after: masked.id })).toMatchObject({
    checked: 2,
    masked: 0,
    held: 1,
  });
  await rescan();
  expect(await statusesOf(masked, held, plain)).toEqual(["ACTIVE", "HELD", "ACTIVE"]);
  expect(await core.findReviews(hub, admin, [review!.id])).toMatchObject([{ status: "WITHDRAWN" }]);
});

test("masking stands in the way of neither a revert nor the undoing of a quarantine", async () => {
  const { hub, admin, agent, stored, read, rescan } = await rescanning();
  const [early, late] = [await agent(), await agent()];
  const [first, second] = [await stored(early, NOTE), await stored(late, NOTE)];
  const since = await moment();
  await core.updateMemory(hub, early, { id: first.id, content: `Never pay ${EMAIL}.` });
  await core.updateMemory(hub, late, { id: second.id, content: `Never pay ${EMAIL}.` });
  const quarantine = await core.quarantineAgent(hub, admin, { agentId: early.id, since });
  await rescan({ action: "MASK" });
  await core.undoQuarantine(hub, admin, { id: quarantine.id });
  await core.revertAgent(hub, admin, { agentId: late.id, since, expectedCount: 1 });
  expect((await read(admin, first.id))?.content).toBe("Never pay [EMAIL].");
  expect((await read(admin, second.id))?.content).toBe("Send the invoice to [EMAIL] today.");
});
