import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { idsOf } from "../../test/outcome.js";
import { newScene } from "../../test/scene.js";

async function twoFleets() {
  const scene = await newScene();
  const [ours, theirs] = [await scene.agent("platform"), await scene.agent("billing")];
  const reviewer = await scene.person("REVIEWER", "limited", ["Platform"]);
  const propose = (by: core.Caller, name: string, scope: core.Scope = "TEAM") =>
    core.proposeSkill(scene.hub, by, { name, description: "Backups", body: "Run them.", scope });
  return { ...scene, ours, theirs, reviewer, propose };
}

test("a reviewer limited to a fleet decides what stays within it, and nothing else", async () => {
  const { hub, ours, theirs, reviewer, propose, stored, inbox, approve } = await twoFleets();
  const own = await propose(ours, "own");
  const [foreign, wide] = [await propose(theirs, "foreign"), await propose(ours, "wide", "ORG")];
  const { id } = await stored(ours, "Deploys freeze on Fridays.");
  const promotion = await core.promoteMemory(hub, ours, { id, scope: "ORG" });

  expect(idsOf(await inbox(reviewer))).toEqual([own.review!.id]);
  for (const { review } of [foreign, wide, promotion]) {
    await expect(approve(review!, reviewer)).rejects.toMatchObject({ code: "NOT_FOUND" });
    await approve(review!);
  }
  await approve(own.review!, reviewer);

  const { nodes } = await core.listSkills(hub, reviewer, {});
  expect(nodes.map(({ name }) => name).toSorted()).toEqual(["own", "wide"]);
  for (const stop of [core.quarantineSkill, core.deprecateSkill, core.rollBackSkill]) {
    await expect(stop(hub, reviewer, { id: wide.version.skillId })).rejects.toMatchObject({
      code: "FORBIDDEN",
    });
  }
  await core.quarantineSkill(hub, reviewer, { id: own.version.skillId });
});

test("a person limited to a fleet learns nothing of another from the records", async () => {
  const { hub, admin, ours, theirs, reviewer, propose, stored, ask, approve } = await twoFleets();
  const after = await core.feedCursor(hub, reviewer);
  const shared = await stored(admin, "The office closes at six.", { scope: "ORG" });
  const made = [];
  for (const agent of [ours, theirs]) {
    const memory = await stored(agent, "The office has a kettle.");
    const { version, review } = await propose(agent, "backups");
    await approve(review!);
    await ask(agent, "office");
    await core.forgetMemory(hub, agent, { id: memory.id, reason: "Wrong." });
    await core.recordRefusal(hub, agent, "remember", new core.HubError("FORBIDDEN", "No."));
    made.push([agent.id, agent.fleet!.id, memory.id, version.skillId, review!.id]);
  }

  const seenBy = async (person: core.Caller) =>
    JSON.stringify([
      await core.listAuditEvents(hub, person, { first: 500 }),
      await core.pageFeed(hub, person, core.auditFeed(person), { after }),
      await core.pageFeed(hub, person, core.reviewFeed(person), { after }),
      await core.listReceipts(hub, person, {}),
      await core.listRefusals(hub, person, {}),
      await core.listExposure(hub, person, { memoryId: shared.id }),
      await core.listAgents(hub, person, {}),
      await core.findAgent(hub, person, theirs.id),
      await core.listFleets(hub, person, {}),
    ]);
  const [limited, whole] = [await seenBy(reviewer), await seenBy(admin)];
  expect(made.flat().filter((id) => whole.includes(id))).toEqual(made.flat());
  expect(made.flat().filter((id) => limited.includes(id))).toEqual(made[0]);
  expect(limited).toContain("memory.forgotten");
  expect(await core.recentActivity(hub, reviewer, { count: 1 })).toMatchObject([
    { writes: 2, recalls: 1 },
  ]);
  expect((await core.receiptUsage(hub, reviewer)).count).toBe(
    (await core.listReceipts(hub, reviewer, {})).nodes.length,
  );
});

test("a limit outlasts a change of role, and can't be put on an admin", async () => {
  const { hub, admin, reviewer, signIn } = await twoFleets();
  const become = async (role: core.Role, fleets?: string[]) => {
    await core.setPersonRole(hub, admin, { personId: reviewer.id, role, fleets });
    return (await signIn(reviewer.secret)).fleetIds;
  };
  expect(await become("VIEWER")).toEqual(reviewer.fleetIds);
  await expect(become("ADMIN", ["billing"])).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
  await expect(become("VIEWER", ["biling"])).rejects.toMatchObject({ code: "NOT_FOUND" });
  expect(await become("ADMIN")).toBeNull();
});
