import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { outcomeOf } from "../../test/outcome.js";
import { newSkillScene, ROLLBACK } from "../../test/skills.js";

async function audited() {
  const scene = await newSkillScene();
  const { hub } = scene;
  const targets = async (by: core.Caller, ...actions: string[]) => {
    const { nodes } = await core.listAuditEvents(hub, by, { filter: { actions } });
    const sequences = nodes.map(({ sequence }) => `${sequence}`);
    const found = await core.findAuditTargets(hub, by, sequences);
    return sequences.map((sequence) => found.find(({ id }) => id === sequence)?.target);
  };
  const names = async (...args: Parameters<typeof targets>) =>
    (await targets(...args)).map((target) => target?.name);
  return { ...scene, targets, names, viewer: await scene.person("VIEWER") };
}

test("a forgotten rule is named for those who could read it, and an erased one for nobody", async () => {
  const { hub, admin, viewer, targets } = await audited();
  const { id } = (await core.setRule(hub, admin, { content: "Sign every commit" })).rule;
  expect(await targets(viewer, "memory.created")).toEqual([
    { id, kind: "RULE", name: "Sign every commit", erased: false },
  ]);

  await core.forgetMemory(hub, admin, { id });
  expect(await targets(admin, "memory.forgotten")).toMatchObject([{ name: "Sign every commit" }]);
  expect(await targets(viewer, "memory.forgotten")).toEqual([
    { id, kind: "RULE", name: "Sign every commit", erased: false },
  ]);

  await core.eraseMemory(hub, admin, id);
  expect(await targets(admin, "memory.forgotten")).toEqual([
    { id, kind: "MEMORY", name: null, erased: true },
  ]);
});

test("a rule for one agent is named after it, and a rejected proposal is not named to a viewer", async () => {
  const { hub, admin, viewer, agent, inbox, reject, targets } = await audited();
  const ada = await agent();
  await core.setRule(hub, admin, { content: "Draft replies only", agentId: ada.id });
  await core.setRule(hub, admin, { content: "Page ann@example.com first", scope: "ORG" });
  await reject((await inbox())[0]!);
  expect(await targets(viewer, "memory.created")).toMatchObject([
    { kind: "RULE", name: `for ${ada.name} alone` },
    { kind: "RULE", name: null },
  ]);
});

test("an event names a memory by its title of the time, masked, and never by a private one", async () => {
  const { hub, admin, viewer, agent, stored, names } = await audited();
  const ada = await agent();
  const { id } = await stored(ada, "Amber");
  await core.updateMemory(hub, ada, { id, content: "Birch" });
  await stored(ada, "Write to ann@example.com");
  await stored(ada, "Cedar", { scope: "AGENT" });
  const draft = await stored(ada, "Delta", { scope: "AGENT" });
  await core.updateMemory(hub, ada, { id: draft.id, content: "Ember" });
  await core.promoteMemory(hub, ada, { id: draft.id, scope: "TEAM" });

  const { events } = await core.verifyAudit(hub, admin);
  for (const person of [admin, viewer]) {
    expect(await names(person, "memory.created", "memory.updated")).toEqual([
      "Amber",
      "Birch",
      "Write to [EMAIL]",
      null,
      "Ember",
      "Ember",
    ]);
  }
  expect(await core.verifyAudit(hub, admin)).toMatchObject({ events });
  expect(await outcomeOf(core.findAuditTargets(hub, ada, ["1"]))).toBe("FORBIDDEN");
});

test("agents, keys, grants, skills and reviews are named too", async () => {
  const { hub, admin, viewer, agent, stored, publish, propose, targets, names } = await audited();
  const [ada] = [await agent("platform"), await agent("billing")];
  const grant = await core.grantFleetAccess(hub, admin, { reader: "billing", source: "platform" });
  await core.revokeFleetGrant(hub, admin, grant.id);
  await publish(ada);
  await propose(ada, { name: "unreviewed" });
  await core.promoteMemory(hub, ada, { id: (await stored(ada, "Amber")).id, scope: "ORG" });

  expect(await targets(viewer, "agent.created", "key.issued")).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: "AGENT", name: ada.name }),
      expect.objectContaining({ kind: "KEY", name: ada.name }),
    ]),
  );
  expect(await targets(viewer, "tenant.created", "grant.revoked", "review.approved")).toMatchObject(
    [
      { kind: "TENANT", name: admin.tenant.name },
      { kind: "GRANT", name: "billing reads platform" },
      { kind: "SKILL", name: ROLLBACK.name },
    ],
  );
  expect(await names(admin, "review.opened")).toEqual([ROLLBACK.name, "unreviewed", "Amber"]);
  expect(await names(viewer, "review.opened")).toEqual([ROLLBACK.name, null, "Amber"]);
});
