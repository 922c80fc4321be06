import { expect, test } from "vitest";
import { AUDIENCES, FLEETS, foundCompany } from "../../../test/company.js";
import * as core from "../../../test/core.js";
import { eventually, idsOf, outcomeOf } from "../../../test/outcome.js";
import { mayRead } from "../../../test/permission-model.js";
import { file, newSkillScene, ROLLBACK } from "../../../test/skills.js";
import { rescanSkills } from "./rescan.js";

test("every way to read a skill agrees with the permission table", async () => {
  const { hub, admin, members, grants, signIn, pick } = await foundCompany(7);
  const writer = members.find(({ tier }) => tier === "ADMIN")!;
  const author = await signIn(writer.secret);
  const all = [];
  for (const [index, given] of [...AUDIENCES, ...AUDIENCES].entries()) {
    const audience = { fleet: pick(FLEETS), ...given };
    const input = { ...ROLLBACK, ...audience, name: `skill-${index}`, files: [file("a.txt")] };
    const { version, review } = await core.proposeSkill(hub, author, input);
    const live = index % 2 === 0 || review.status === "APPROVED";
    if (live && review.status === "OPEN") {
      await core.decideReview(hub, admin, { id: review.id, decision: "APPROVE" });
    }
    const fileId = (await core.findSkillFiles(hub, author, [version.id]))[0]!.file.id;
    const note = { ...audience, authorId: author.id, status: live ? "ACTIVE" : "HELD" };
    all.push({ ...version, fileId, note });
  }

  for (const member of members) {
    const caller = await signIn(member.secret);
    const readable = all.filter(({ note }) => mayRead(member, note as never, grants));
    const same = (found: readonly { id: string }[], expected: string[]) =>
      expect(idsOf(found).toSorted()).toEqual(expected.toSorted());
    const skillIds = readable.map(({ skillId }) => skillId);
    same(await core.findSkillVersions(hub, caller, idsOf(all)), idsOf(readable));
    same(await core.findSkillInstructions(hub, caller, idsOf(all)), idsOf(readable));
    same(await core.findSkillFiles(hub, caller, idsOf(all)), idsOf(readable));
    same(
      await core.findSkillFileContents(
        hub,
        caller,
        all.map(({ fileId }) => fileId),
      ),
      readable.map(({ fileId }) => fileId),
    );
    same(
      await core.findSkillHistories(
        hub,
        caller,
        all.map(({ skillId }) => skillId),
      ),
      skillIds,
    );
    const page = await core.listSkills(hub, caller, { statuses: ["ACTIVE", "PROPOSED"] });
    same(page.nodes, skillIds);
    expect(await page.totalCount()).toBe(readable.length);

    const runs = readable
      .filter(
        ({ note, scope }) =>
          note.status === "ACTIVE" && (scope !== "AGENT" || caller.id === author.id),
      )
      .map(({ skillId }) => skillId);
    same((await core.bootstrap(hub, caller, {})).skills, runs);
    const hits = await core.searchSkills(hub, caller, { query: ROLLBACK.description, limit: 100 });
    same(
      hits.map(({ skill }) => skill),
      runs,
    );
  }
});

test("a name in use out of sight clashes with nothing, and the nearest skill of a name wins", async () => {
  const { hub, agent, propose, publish, live } = await newSkillScene();
  const [platform, billing] = [await agent(), await agent("billing")];
  const theirs = await publish(platform);
  await propose(await agent("billing"));
  const ours = await publish(billing);
  expect(ours.version.number).toBe(1);
  expect(await outcomeOf(propose(billing, { skillId: theirs.skill.id }))).toBe("NOT_FOUND");
  const company = await publish(platform, { scope: "ORG" });
  expect(idsOf((await core.bootstrap(hub, billing, {})).skills)).toEqual([ours.skill.id]);
  expect((await live(await agent("support")))?.id).toBe(company.skill.id);
});

test("an agent proposes only where it could write, or ask to", async () => {
  const { agent, person, propose } = await newSkillScene();
  const [standard, restricted] = [await agent(), await agent("billing", "RESTRICTED")];
  for (const attempt of [
    () => propose(restricted, { scope: "TEAM" }),
    () => propose(restricted, { scope: "ORG" }),
    () => propose(standard, { fleet: "billing" }),
    () => propose(standard, { scope: "ORG", minTrust: "ADMIN" }),
    async () => propose(await person("REVIEWER")),
  ]) {
    expect(await outcomeOf(attempt())).toBe("FORBIDDEN");
  }
});

test("personal data is masked for a reviewer everywhere, and the policy masks or blocks it", async () => {
  const { hub, agent, person, propose, policy, skillMd } = await newSkillScene();
  const [author, reviewer] = [await agent(), await person("REVIEWER")];
  const text = "Write to dana.reyes@fastmail.com first.";
  const input = { description: text, body: text, files: [file("notes.md", text)] };
  const { id } = (await propose(author, input)).version;
  const seenBy = async (caller: core.Caller, versionId = id) => {
    const [listed] = await core.findSkillFiles(hub, caller, [versionId]);
    const [stored] = await core.findSkillFileContents(hub, caller, [listed!.file.id]);
    return [
      (await core.findSkillVersions(hub, caller, [versionId]))[0]!.description,
      await skillMd(caller, versionId),
      stored!.content.toString(),
      JSON.stringify(await core.diffSkillVersion(hub, caller, versionId)),
    ].map((shown) => shown!.includes("fastmail"));
  };
  expect(await seenBy(author)).toEqual([true, true, true, true]);
  expect(await seenBy(reviewer)).toEqual([false, false, false, false]);

  await policy({ kind: "EMAIL", action: "MASK" });
  const { version } = await propose(author, { ...input, name: "masked" });
  expect(await seenBy(author, version.id)).toEqual([false, false, false, false]);
  await policy({ kind: "EMAIL", action: "BLOCK" });
  expect(await outcomeOf(propose(author, { files: input.files }))).toBe("PII_BLOCKED");
});

test("what an agent is shown leaves a receipt, and an admin's look at a private skill an event", async () => {
  const { hub, admin, agent, propose, skillMd } = await newSkillScene();
  const author = await agent();
  const { skill, version } = await propose(author, { scope: "AGENT" });
  await core.bootstrap(hub, author, {});
  await skillMd(author, version.id);
  const { nodes } = await core.listSkillReceipts(hub, admin, { actorId: author.id });
  expect(nodes).toMatchObject([{ shown: "INSTRUCTIONS", version: 1 }, { shown: "DESCRIPTION" }]);
  await skillMd(admin, version.id);
  const events = await core.listAuditEvents(hub, admin, { filter: { actions: ["private.read"] } });
  expect(events.nodes).toMatchObject([{ targetId: skill.id }]);
});

test("a rescan masks what is stored in skills and workflows", async () => {
  const { hub, admin, agent, publish, policy, tablesHolding } = await newSkillScene();
  const author = await agent();
  const text = "Write to dana.reyes@fastmail.com first.";
  const { version } = await publish(author, {
    description: text,
    body: text,
    files: [file("a", text)],
  });
  await core.trackWorkflow(hub, author, {
    name: "Mail",
    description: text,
    steps: [text],
    note: text,
  });
  await policy({ kind: "EMAIL", action: "MASK" });
  await core.rescanMemories(hub, admin);
  await eventually(async () => expect(await tablesHolding("fastmail")).toEqual([]));
  const [listed] = await core.findSkillFiles(hub, author, [version.id]);
  const [stored] = await core.findSkillFileContents(hub, author, [listed!.file.id]);
  expect(stored!.content.toString()).toBe("Write to [EMAIL] first.");
});

test("what older rules missed in a skill is masked for viewers after a rescan", async () => {
  const { hub, admin, tenant, person, publish, skillMd } = await newSkillScene();
  const { version } = await publish(admin, { body: "Mail ann@example.org the report." });
  await hub.db.inTenant(tenant.id, (tx) => tx.$executeRaw`UPDATE skill_versions SET pii = '{}'`);
  await rescanSkills(hub, tenant.id);
  expect(await skillMd(await person("VIEWER"), version.id)).toContain("Mail [EMAIL] the report.");
});
