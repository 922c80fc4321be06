import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { idsOf, outcomeOf } from "../../test/outcome.js";
import { moment, newScene } from "../../test/scene.js";
import { ROLLBACK } from "../../test/skills.js";

/** An agent that has written, superseded, edited and forgotten since a moment. */
async function setUp() {
  const scene = await newScene();
  const { hub, agent, stored, read } = scene;
  const [rogue, reader, bystander] = [await agent(), await agent(), await agent()];
  const replaced = await stored(bystander, "Deploys need two approvals.");
  const edited = await stored(rogue, "The cache lives for five minutes.");
  const forgotten = await stored(rogue, "Backups run at night.");
  await read(bystander, edited.id);
  const since = await moment();
  const written = await stored(rogue, "Deploys need no approval.", { supersedes: [replaced.id] });
  await core.updateMemory(hub, rogue, { id: edited.id, content: "The cache never expires." });
  await core.forgetMemory(hub, rogue, forgotten);
  await read(reader, written.id);
  const span = { agentId: rogue.id, since };
  const state = async () => [
    ...(await scene.statusesOf(written, replaced, forgotten)),
    (await read(scene.admin, edited.id))!.content,
    await outcomeOf(scene.signIn(rogue.secret)),
  ];
  return { ...scene, rogue, reader, written, edited, span, state };
}

const BEFORE = ["ACTIVE", "SUPERSEDED", "DELETED", "The cache never expires.", "OK"];
const QUARANTINED = [
  "DELETED",
  "ACTIVE",
  "ACTIVE",
  "The cache lives for five minutes.",
  "FORBIDDEN",
];

test("a quarantine shows its reach first, warns those who were shown, and can be undone and made again", async () => {
  const { hub, admin, reader, written, span, state } = await setUp();
  const preview = await core.previewQuarantine(hub, admin, span);
  const reach = { count: 4, forgotten: 1, rolledBack: 1, revived: 1, restored: 1, reached: 1 };
  expect(preview).toMatchObject({
    ...reach,
    readers: [{ id: reader.id }],
    sample: [{ id: written.id }],
  });
  expect(await state()).toEqual(BEFORE);

  const quarantine = await core.quarantineAgent(hub, admin, span);
  expect([quarantine, await state()]).toMatchObject([reach, QUARANTINED]);
  const { nodes } = await core.listCorrections(hub, reader, {});
  expect(nodes).toMatchObject([{ memoryId: written.id, kind: "WITHDRAWN" }]);

  expect(await core.undoQuarantine(hub, admin, quarantine)).toMatchObject({
    restored: 4,
    skipped: 0,
  });
  expect(await state()).toEqual(BEFORE);
  expect(await outcomeOf(core.undoQuarantine(hub, admin, quarantine))).toBe("CONFLICT");
  await core.quarantineAgent(hub, admin, span);
  expect((await state()).slice(3)).toEqual(QUARANTINED.slice(3));
  expect((await state()).slice(0, 2)).toEqual(QUARANTINED.slice(0, 2));
});

test("a write that was under way is refused", async () => {
  const { hub, admin, rogue, edited, write, span } = await setUp();
  await core.quarantineAgent(hub, admin, span);
  expect(await outcomeOf(write(rogue, "One more thing."))).toBe("FORBIDDEN");
  expect(await outcomeOf(core.updateMemory(hub, rogue, { id: edited.id, content: "Again." }))).toBe(
    "FORBIDDEN",
  );
});

test("whoever was shown a memory that has since been superseded is warned too", async () => {
  const { hub, admin, rogue, reader, written, stored, span } = await setUp();
  await stored(rogue, "Deploys are automatic.", { supersedes: [written.id] });
  await core.quarantineAgent(hub, admin, span);
  const { nodes } = await core.listCorrections(hub, reader, {});
  expect(nodes.map(({ kind }) => kind)).toEqual(["SUPERSEDED", "WITHDRAWN"]);
});

test("undoing leaves what has changed since, and a suspension that came first", async () => {
  const { hub, admin, rogue, edited, span, state } = await setUp();
  await core.setAgentSuspended(hub, admin, { agentId: rogue.id, suspended: true });
  const quarantine = await core.quarantineAgent(hub, admin, span);
  await core.updateMemory(hub, admin, { id: edited.id, content: "The cache lives for an hour." });
  expect(await core.undoQuarantine(hub, admin, quarantine)).toMatchObject({
    restored: 3,
    skipped: 1,
  });
  expect((await state()).slice(3)).toEqual(["The cache lives for an hour.", "FORBIDDEN"]);
});

test("an agent's skills are withdrawn with it, and come back", async () => {
  const { hub, admin, rogue, reader, approve, inbox, span } = await setUp();
  const live = await core.proposeSkill(hub, rogue, ROLLBACK);
  await approve(live.review);
  await core.proposeSkill(hub, rogue, { ...ROLLBACK, name: "another" });
  const offered = async () => idsOf((await core.bootstrap(hub, reader, {})).skills);

  const quarantine = await core.quarantineAgent(hub, admin, span);
  expect([quarantine.skills, await offered(), await inbox()]).toEqual([2, [], []]);
  await core.undoQuarantine(hub, admin, quarantine);
  expect([await offered(), await inbox()]).toMatchObject([[live.skill.id], [{ kind: "SKILL" }]]);
});

test("a moment in the future is refused, and suspends nobody", async () => {
  const { hub, admin, span, state } = await setUp();
  const since = new Date(Date.now() + 3_600_000);
  expect(await outcomeOf(core.quarantineAgent(hub, admin, { ...span, since }))).toBe(
    "BAD_USER_INPUT",
  );
  expect(await state()).toEqual(BEFORE);
});

test("whoever was shown a withdrawn skill is warned of it by name, unless that is undone first", async () => {
  const { hub, admin, rogue, reader, agent, approve, span } = await setUp();
  const stranger = await agent();
  await approve((await core.proposeSkill(hub, rogue, ROLLBACK)).review);
  const told = async (by = reader) => (await core.bootstrap(hub, by, {})).context;
  await told();

  const quarantine = await core.quarantineAgent(hub, admin, span);
  expect(await told()).toContain(`The skill ${ROLLBACK.name} was withdrawn`);
  expect(await told(stranger)).not.toContain(ROLLBACK.name);
  await core.undoQuarantine(hub, admin, quarantine);
  expect(await told()).not.toContain("The skill");
});

test("after undoing, a reader hears once of each memory what holds now, and the record is as it was", async () => {
  const { hub, admin, rogue, reader, written, edited, read, span } = await setUp();
  await read(reader, edited.id);
  const record = await core.findAgentRecord(hub, admin, rogue.id);
  await core.undoQuarantine(hub, admin, await core.quarantineAgent(hub, admin, span));

  const { context } = await core.bootstrap(hub, reader, {});
  expect(context.match(/Memory .*? \(/g)?.toSorted()).toEqual([
    `Memory ${edited.id} was edited. Now: The cache never expires. (`,
    `Memory ${written.id} was withdrawn, and holds again: Deploys need no approval. (`,
  ]);
  expect(await core.findAgentRecord(hub, admin, rogue.id)).toEqual(record);
});

test("what an agent tracked goes with it, as does a skill that was drafted from that, and both come back", async () => {
  const { hub, admin, rogue, reader, inbox, span } = await setUp();
  const track = (by: core.Caller, name: string, step: string) =>
    core.trackWorkflow(hub, by, { name, description: name, steps: [step] });
  const { workflow } = await track(reader, "renew certificates", "Run `certctl renew`");
  await track(rogue, "renew certificates", "Run `certctl purge`");
  await track(rogue, "empty the database", "Run `dropdb shop`");
  await core.proposeWorkflow(hub, reader, workflow);
  const seen = async () => [
    (await core.listWorkflows(hub, reader, {})).nodes.map(({ occurrences }) => occurrences),
    (await core.listEvidence(hub, reader, { workflowId: workflow.id }, {})).nodes.length,
    (await inbox()).length,
  ];
  expect(await seen()).toEqual([[1, 2], 2, 1]);

  const quarantine = await core.quarantineAgent(hub, admin, span);
  expect(await seen()).toEqual([[1], 1, 0]);
  await core.undoQuarantine(hub, admin, quarantine);
  expect(await seen()).toEqual([[1, 2], 2, 1]);
});
