import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant } from "../../test/hub.js";
import { hashOf } from "./chain.js";

const LAST = 8;

/** A chain of `LAST` events, of which the last has a reason. */
async function chain() {
  const { hub, tenant, admin } = await newTenant();
  await core.createFleet(hub, admin, { name: "platform" });
  const { agent } = await core.createAgent(hub, admin, { name: "deploy", fleet: "platform" });
  await core.setAgentTrust(hub, admin, { agentId: agent.id, trust: "ADMIN", reason: "On call" });
  const verify = () => core.verifyAudit(hub, admin);
  expect(await verify()).toMatchObject({ intact: true, events: LAST, brokenAt: null });
  const asOwner = (statement: string, sequence: number) =>
    hub.db.define(`${statement} WHERE tenant_id = '${tenant.id}' AND sequence = ${sequence}`);
  return { hub, tenant, admin, verify, asOwner };
}

const copyAs = (sequence: number) => `
  INSERT INTO audit_events
  SELECT tenant_id, ${sequence}, at, actor_id, action, target_id, details, previous_hash, hash
  FROM audit_events`;

test.each([
  ["changing the first event", "UPDATE audit_events SET action = 'nothing'", 1],
  ["changing a time", "UPDATE audit_events SET at = at + interval '1 ms'", 4],
  ["changing an actor", "UPDATE audit_events SET actor_id = target_id", 5],
  ["changing a target", "UPDATE audit_events SET target_id = NULL", 4],
  ["changing a link", "UPDATE audit_events SET previous_hash = hash", 4],
  ["changing the last event", "UPDATE audit_events SET details = '{}'", LAST],
  ["changing a reason", "UPDATE audit_reasons SET reason = 'Asked to'", LAST],
  ["changing a reason and its salt", "UPDATE audit_reasons SET reason = 'No', salt = ''", LAST],
  ["removing the first event", "DELETE FROM audit_events", 1],
  ["removing a middle event", "DELETE FROM audit_events", 4],
  ["removing the last event", "DELETE FROM audit_events", LAST],
  ["removing the head", "DELETE FROM audit_heads", LAST],
])("%s as the database's owner breaks the chain there", async (_, statement, sequence) => {
  const { verify, asOwner } = await chain();
  await asOwner(statement, sequence);
  expect(await verify()).toMatchObject({
    intact: false,
    brokenAt: sequence,
    problem: expect.stringContaining(`Event ${sequence} `),
  });
});

test.each([-1, 0, LAST + 1, LAST + 5])("an event slipped in at %i is named", async (sequence) => {
  const { verify, asOwner } = await chain();
  await asOwner(copyAs(sequence), LAST);
  expect(await verify()).toMatchObject({ intact: false, brokenAt: sequence });
});

test("an event that was changed and hashed again no longer leads to the next", async () => {
  const { hub, tenant, admin, verify, asOwner } = await chain();
  const event = (await core.listAuditEvents(hub, admin, {})).nodes[3]!;
  const hash = hashOf(tenant.id, { ...event, actorId: event.actor.id, action: "nothing" });
  await asOwner(`UPDATE audit_events SET action = 'nothing', hash = '${hash}'`, 4);
  expect(await verify()).toMatchObject({ intact: false, brokenAt: 5 });
});

test("erasing a reason leaves the chain intact", async () => {
  const { verify, asOwner } = await chain();
  await asOwner("DELETE FROM audit_reasons", LAST);
  expect(await verify()).toMatchObject({ intact: true, events: LAST });
});

test("a saved hash is found in a chain that has grown since", async () => {
  const { hub, admin, verify } = await chain();
  const savedHash = ` ${(await verify()).headHash.toUpperCase()}\r\n`;
  await core.createFleet(hub, admin, { name: "billing" });
  expect(await core.verifyAudit(hub, admin, { savedHash })).toMatchObject({
    intact: true,
    events: LAST + 1,
    savedAt: LAST,
  });
  await expect(core.verifyAudit(hub, admin, { savedHash: "" })).rejects.toThrow(/64 hex digits/);
});

test("only a saved hash catches a chain that was shortened, or rewritten from there", async () => {
  const { hub, admin, verify, asOwner } = await chain();
  const last = (await core.listAuditEvents(hub, admin, {})).nodes.at(-1)!;
  await asOwner("DELETE FROM audit_reasons", LAST);
  await asOwner("DELETE FROM audit_events", LAST);
  await asOwner(
    `UPDATE audit_heads SET sequence = ${LAST - 1}, hash = '${last.previousHash}'`,
    LAST,
  );
  for (const events of [LAST - 1, LAST]) {
    expect(await verify()).toMatchObject({ intact: true, events });
    expect(await core.verifyAudit(hub, admin, { savedHash: last.hash })).toMatchObject({
      intact: false,
      problem: expect.stringContaining("rewritten or cut short"),
    });
    await core.createFleet(hub, admin, { name: `fleet ${events}` });
  }
});
