import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newTenant } from "../../../test/hub.js";
import { idsOf, outcomeOf } from "../../../test/outcome.js";

test("a suspended agent or person is refused until reinstated", async () => {
  const { hub, admin, agent, person, signIn } = await newTenant();
  const members = [await agent(), await person("VIEWER")] as const;
  for (const suspended of [true, false]) {
    await core.setAgentSuspended(hub, admin, { agentId: members[0].id, suspended });
    await core.setPersonSuspended(hub, admin, { personId: members[1].id, suspended });
    for (const { secret } of members) {
      expect(await outcomeOf(signIn(secret))).toBe(suspended ? "FORBIDDEN" : "OK");
    }
  }
});

test("a moved agent takes its private memories along, and leaves its fleet's behind", async () => {
  const { hub, admin, agent, signIn } = await newTenant();
  const [mover, colleague] = [await agent("platform"), await agent("platform")];
  const write = async (scope: core.Scope) =>
    (await core.remember(hub, mover, { content: "Backups run nightly.", scope })).memory.id;
  const [own, shared] = [await write("AGENT"), await write("TEAM")];
  await core.moveAgent(hub, admin, { agentId: mover.id, fleet: "billing" });
  const seenBy = async ({ secret }: { secret: string }) =>
    idsOf((await core.listMemories(hub, await signIn(secret), {})).nodes);
  expect([await seenBy(mover), await seenBy(colleague)]).toEqual([[own], [shared]]);
});

test("a name is taken whatever its letter case, and the refusal leaves no fleet behind", async () => {
  const { hub, admin, agent } = await newTenant();
  await agent("platform", "STANDARD", "deploy");
  expect(await outcomeOf(agent("billing", "STANDARD", " DEPLOY "))).toBe("CONFLICT");
  const { nodes } = await core.listFleets(hub, admin, {});
  expect(nodes.map(({ name }) => name)).toEqual(["default", "platform"]);
});

test("the last admin can be neither demoted nor suspended", async () => {
  const { hub, admin } = await newTenant();
  const demote = core.setPersonRole(hub, admin, { personId: admin.id, role: "VIEWER" });
  const suspend = core.setPersonSuspended(hub, admin, { personId: admin.id, suspended: true });
  expect(await Promise.all([demote, suspend].map(outcomeOf))).toEqual(["CONFLICT", "CONFLICT"]);
});

test("of two admins who demote each other at once, one remains", async () => {
  const { hub, admin, person } = await newTenant();
  const second = await person("ADMIN");
  const demote = (by: core.Caller, { id }: core.Caller) =>
    outcomeOf(core.setPersonRole(hub, by, { personId: id, role: "VIEWER" }));
  const outcomes = await Promise.all([demote(admin, second), demote(second, admin)]);
  expect(outcomes.toSorted()).toEqual(["CONFLICT", "OK"]);
});
