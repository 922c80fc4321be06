import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { eventually } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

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
