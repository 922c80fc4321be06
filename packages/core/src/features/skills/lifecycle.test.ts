import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { file, newSkillScene, ROLLBACK } from "../../../test/skills.js";

test("others get a skill only once approved, and keep the old version while a new one is reviewed", async () => {
  const { hub, admin, agent, propose, approve, names, live } = await newSkillScene();
  const [author, reader] = [await agent(), await agent()];
  const first = await propose(author, { files: [file("old.txt"), file("run.sh", "true\n")] });
  expect(first.skill.status).toBe("PROPOSED");
  expect([await names(reader), await names(author), await live(reader)]).toEqual([[], [], null]);
  expect((await live(author))?.status).toBe("PROPOSED");
  const gaining = await core.listNewReaders(hub, admin, first.review.id, {});
  expect(gaining.nodes.map(({ id }) => id)).toEqual([reader.id]);
  await approve(first.review);

  const files = [file("run.sh", "true\n", true), file("logo.png", Buffer.of(137, 0, 255))];
  const second = await propose(reader, { body: "Run `deployctl undo`.", files });
  expect(second).toMatchObject({
    skill: { id: first.skill.id, number: 1 },
    version: { number: 2 },
  });
  expect(await core.diffSkillVersion(hub, admin, second.version.id)).toMatchObject([
    { path: "SKILL.md", kind: "CHANGED", patch: expect.stringContaining("+Run `deployctl undo`.") },
    { path: "logo.png", kind: "ADDED", patch: null },
    { path: "run.sh", kind: "CHANGED", executable: true, wasExecutable: false },
    { path: "old.txt", kind: "REMOVED" },
  ]);
  expect((await live(author))?.number).toBe(1);
  await approve(second.review);
  expect((await live(author))?.number).toBe(2);
  expect((await core.bootstrap(hub, author, {})).context).toContain(ROLLBACK.description);
  expect((await core.verifyAudit(hub, admin)).intact).toBe(true);
});

test("a repeated proposal is one, a changed one replaces it, and a decision happens once", async () => {
  const { agent, propose, approve, reject, inbox } = await newSkillScene();
  const author = await agent();
  const [one, other] = await Promise.all([propose(author), propose(author)]);
  expect(other.review.id).toBe(one.review.id);
  const { review } = await propose(author, { body: "Better." });
  expect((await inbox()).map(({ id }) => id)).toEqual([review.id]);
  expect(await outcomeOf(approve(one.review))).toBe("CONFLICT");
  const outcomes = await Promise.all([outcomeOf(approve(review)), outcomeOf(reject(review))]);
  expect(outcomes.toSorted()).toEqual(["CONFLICT", "OK"]);
});

test("a reviewer's edit goes live as a version of its own, and is scanned like any other", async () => {
  const { hub, agent, person, propose, live, skillMd } = await newSkillScene();
  const [author, reviewer] = [await agent(), await person("REVIEWER")];
  const { review } = await propose(author, { files: [file("a.txt"), file("b.txt")] });
  const approve = (skillEdit: object) =>
    core.decideReview(hub, reviewer, { id: review.id, decision: "APPROVE", skillEdit });
  expect(await outcomeOf(approve({ files: [file("../c")] }))).toBe("BAD_USER_INPUT");
  await approve({ body: "Ask first.", removeFiles: ["a.txt"] });
  const { current } = (await live(author))!;
  expect(current).toMatchObject({ number: 2, author: { id: author.id }, editorId: reviewer.id });
  expect(await skillMd(author, current.id)).toContain("Ask first.");
  expect(await core.findSkillFiles(hub, author, [current.id])).toMatchObject([
    { file: { path: "b.txt" } },
  ]);
});

test("what is quarantined can't be proposed again, and only an admin brings it back", async () => {
  const { hub, admin, agent, person, propose, publish, live } = await newSkillScene();
  const [author, reviewer] = [await agent(), await person("REVIEWER")];
  const { review } = await propose(author, { body: "Harmful." });
  await core.decideReview(hub, reviewer, { id: review.id, decision: "QUARANTINE" });
  expect(await outcomeOf(propose(author, { body: "Harmful." }))).toBe("CONFLICT");

  const { id } = (await publish(author)).skill;
  await core.quarantineSkill(hub, reviewer, { id });
  expect(await live(author)).toBeNull();
  expect(await outcomeOf(core.rollBackSkill(hub, reviewer, { id, version: 2 }))).toBe("FORBIDDEN");
  expect(await outcomeOf(core.rollBackSkill(hub, admin, { id, version: 1 }))).toBe("CONFLICT");
  expect((await core.rollBackSkill(hub, admin, { id, version: 2 })).status).toBe("ACTIVE");
});

test("rolling back steps through approved versions, and undoes a deprecation", async () => {
  const { hub, admin, agent, propose, publish, reject, names } = await newSkillScene();
  const [author, other] = [await agent(), await agent()];
  const { id } = (await publish(author, { body: "One." })).skill;
  await reject((await propose(author, { body: "Two." })).review);
  for (const body of ["Three.", "Four."]) await publish(author, { body });
  const back = async (by = admin) => (await core.rollBackSkill(hub, by, { id })).number;
  expect(await outcomeOf(back(author))).toBe("FORBIDDEN");
  expect([await back(), await back(), await outcomeOf(back())]).toEqual([3, 1, "CONFLICT"]);

  expect(await outcomeOf(core.deprecateSkill(hub, other, { id }))).toBe("FORBIDDEN");
  await core.deprecateSkill(hub, author, { id });
  expect(await names(other)).toEqual([]);
  expect(await back()).toBe(1);
});

test("a private skill is live at once, and sharing it or taking it back needs a person", async () => {
  const { hub, agent, propose, approve, inbox, names } = await newSkillScene();
  const [author, other] = [await agent(), await agent()];
  const { skill, review } = await propose(author, { scope: "AGENT" });
  expect([skill.status, review.status, await inbox()]).toEqual(["ACTIVE", "APPROVED", []]);
  const revise = (by: core.Caller, changes: object) =>
    core.reviseSkill(hub, by, { id: skill.id, ...changes });
  await revise(author, { name: "undo-auth" });
  const shared = await revise(author, { scope: "TEAM" });
  expect([await names(author), await names(other)]).toEqual([["undo-auth"], []]);
  await approve(shared.review);
  expect(await names(other)).toEqual(["undo-auth"]);
  expect(await outcomeOf(revise(other, { scope: "AGENT" }))).toBe("FORBIDDEN");
  expect((await revise(author, { scope: "AGENT" })).review.status).toBe("OPEN");
});

test("a draft stays out of the inbox until its author submits it", async () => {
  const { hub, agent, inbox } = await newSkillScene();
  const author = await agent();
  const { id } = await core.draftSkill(hub, author, ROLLBACK);
  expect(await inbox()).toEqual([]);
  expect(await outcomeOf(core.submitSkillDraft(hub, await agent(), { id }))).toBe("NOT_FOUND");
  await core.submitSkillDraft(hub, author, { id });
  expect(await inbox()).toMatchObject([{ kind: "SKILL", skillVersionId: id }]);
});

test("erasing a skill leaves its text in no table", async () => {
  const { hub, admin, agent, publish, tablesHolding } = await newSkillScene();
  const word = "zanzibar";
  const { skill } = await publish(await agent(), { name: word, reason: word, files: [file(word)] });
  await core.deprecateSkill(hub, admin, { id: skill.id, reason: word });
  expect(await tablesHolding(word)).toEqual([
    "audit_reasons",
    "reviews",
    "skill_files",
    "skill_versions",
  ]);
  await core.eraseSkill(hub, admin, skill.id);
  expect(await tablesHolding(word)).toEqual([]);
  expect((await core.verifyAudit(hub, admin)).intact).toBe(true);
});

test("a reviewer's edit of a masked skill keeps what the markers hid, and can't bring it to light", async () => {
  const { hub, agent, person, propose, live, skillMd } = await newSkillScene();
  const [author, reviewer] = [await agent(), await person("REVIEWER")];
  const { review, version } = await propose(author, {
    description: "Tells ann@example.org of a rollback.",
    body: "Mail bob@example.org teh report. Call +1 415 555 0134.",
    files: [file("notes.md", "Copy cy@example.org in.")],
  });
  const approve = (skillEdit: object) =>
    core.decideReview(hub, reviewer, { id: review.id, decision: "APPROVE", skillEdit });
  await expect(approve({ body: "Call [PHONE]00000000." })).rejects.toThrow("no longer be masked");
  const [shown] = await core.findSkillInstructions(hub, reviewer, [version.id]);
  await approve({
    description: shown!.description,
    body: shown!.body.replace("teh", "the"),
    files: [file("notes.md", "Always copy [EMAIL] in.")],
  });

  const { id } = (await live(author))!.current;
  expect(await skillMd(author, id)).toMatch(
    /Tells ann@example.org of.*Mail bob@example.org the report/s,
  );
  const [notes] = await core.findSkillFiles(hub, author, [id]);
  const [read] = await core.findSkillFileContents(hub, author, [notes!.file.id]);
  expect(read!.content.toString()).toBe("Always copy cy@example.org in.");
});

test("an admin's release makes an approved version live, unless another is, and puts any other to review", async () => {
  const { hub, admin, agent, person, publish, propose, live, inbox } = await newSkillScene();
  const ada = await agent();
  const { id } = (await publish(ada)).skill;
  const release = (by = admin, version?: number) => core.releaseSkill(hub, by, { id, version });
  const liveVersion = async () => (await live(ada))?.current.number;
  expect(await outcomeOf(release())).toBe("CONFLICT");

  await core.quarantineSkill(hub, admin, { id });
  expect(await outcomeOf(release(await person("REVIEWER")))).toBe("FORBIDDEN");
  expect(await release()).toMatchObject({ status: "ACTIVE" });

  await core.quarantineSkill(hub, admin, { id });
  await publish(ada, { skillId: id, body: "Roll forward." });
  await release(admin, 1);
  expect(await liveVersion()).toBe(2);

  const { review, version } = await propose(ada, { body: "Roll sideways." });
  await core.decideReview(hub, admin, { id: review.id, decision: "QUARANTINE" });
  await release();
  expect(await inbox()).toMatchObject([{ skillVersionId: version.id }]);
  expect(await liveVersion()).toBe(2);
  expect(await outcomeOf(release())).toBe("CONFLICT");
});
