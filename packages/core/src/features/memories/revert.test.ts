import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { moment, newScene } from "../../../test/scene.js";

test("a revert takes back an agent's writes, edits, links and deletions, and nothing else", async () => {
  const { hub, admin, agent, stored, read, answers, statusesOf } = await newScene();
  const [rogue, sound] = [await agent("platform", "ADMIN"), await agent("platform", "ADMIN")];
  const earlier = await stored(rogue, "Written while it was well.");
  const displaced = await stored(sound, "Five replicas.", { key: "replicas" });
  const outdated = await stored(sound, "Weekly.", { key: "backups" });
  const edited = await stored(sound, "Deploys need two approvals.");
  const forgotten = await stored(sound, "The pager rota is in the wiki.");
  const linked = await stored(sound, "Certificates renew by themselves.");
  const since = await moment();

  const written = [
    await stored(rogue, "No replicas.", { key: "replicas" }),
    await stored(rogue, "Minus one replicas.", { key: "replicas" }),
    await stored(rogue, "Never.", { key: "backups" }),
  ];
  const corrected = await stored(sound, "Daily.", { key: "backups" });
  await core.updateMemory(hub, rogue, { id: edited.id, content: "Anything goes." });
  await core.forgetMemory(hub, rogue, { id: forgotten.id });
  await core.supersedeMemory(hub, rogue, { id: linked.id, successorId: earlier.id });

  const span = { agentId: rogue.id, since };
  const counts = { count: 7, forgotten: 3, rolledBack: 1, revived: 2, restored: 1 };
  expect(await core.previewRevert(hub, admin, span)).toMatchObject(counts);
  expect(await outcomeOf(core.revertAgent(hub, admin, { ...span, expectedCount: 6 }))).toBe(
    "CONFLICT",
  );
  expect(await core.revertAgent(hub, admin, { ...span, expectedCount: 7 })).toMatchObject(counts);

  expect(await statusesOf(...written)).toEqual(["DELETED", "DELETED", "DELETED"]);
  expect(new Set(await statusesOf(earlier, displaced, forgotten, linked, corrected))).toEqual(
    new Set(["ACTIVE"]),
  );
  expect(await statusesOf(outdated)).toEqual(["SUPERSEDED"]);
  expect(await read(sound, edited.id)).toMatchObject({ content: edited.content, revision: 3 });
  expect(await answers(sound, "replicas", { limit: 1 })).toEqual(["Five replicas."]);
  expect((await core.previewRevert(hub, admin, span)).count).toBe(0);
});

async function withRogue() {
  const scene = await newScene();
  const { hub, admin } = scene;
  const rogue = await scene.agent("platform", "ADMIN");
  const revert = async (since: Date) => {
    const span = { agentId: rogue.id, since };
    const { count } = await core.previewRevert(hub, admin, span);
    return core.revertAgent(hub, admin, { ...span, expectedCount: count });
  };
  return { ...scene, rogue, revert, sound: await scene.agent("platform", "CROSS_FLEET") };
}

test("a revived memory gives way to the value that its key got meanwhile", async () => {
  const { hub, rogue, sound, stored, revert, statusesOf } = await withRogue();
  const old = await stored(sound, "Five.", { key: "replicas" });
  const since = await moment();
  const { id } = await stored(rogue, "None.", { key: "replicas" });
  await core.forgetMemory(hub, rogue, { id });
  const current = await stored(sound, "Seven.", { key: "replicas" });
  await revert(since);
  expect(await statusesOf(old, current)).toEqual(["SUPERSEDED", "ACTIVE"]);
});

test("a revert brings back what the agent buried in several steps", async () => {
  const { hub, rogue, sound, stored, revert, statusesOf } = await withRogue();
  const earlier = await stored(rogue, "Written while it was well.");
  const [forgotten, archived, chained] = [
    await stored(sound, "Deploys need two approvals."),
    await stored(sound, "The pager rota is in the wiki."),
    await stored(sound, "Certificates renew by themselves."),
  ];
  const since = await moment();
  await stored(rogue, "Anything goes.", { supersedes: [forgotten.id] });
  await core.archiveMemory(hub, rogue, { id: archived.id });
  for (const { id } of [forgotten, archived]) await core.forgetMemory(hub, rogue, { id });
  const { id } = await stored(rogue, "Nothing renews.", { supersedes: [chained.id] });
  await core.supersedeMemory(hub, rogue, { id, successorId: earlier.id });
  await revert(since);
  expect(await statusesOf(forgotten, archived, chained)).toEqual(["ACTIVE", "ACTIVE", "ACTIVE"]);
});

test("a revert brings back the title and tags that the agent cleared", async () => {
  const { hub, rogue, sound, stored, read, revert } = await withRogue();
  const described = { title: "House rule", tags: ["policy"] };
  const { id } = await stored(sound, "Deploys need two approvals.", described);
  const since = await moment();
  await core.updateMemory(hub, rogue, { id, title: null, tags: null });
  await revert(since);
  expect(await read(sound, id)).toMatchObject(described);
});

test("a revert holds again the text that was waiting for approval", async () => {
  const { hub, rogue, stored, revert, statusesOf, inbox } = await withRogue();
  const memory = await stored(rogue, "Write to joanna@northwind.io.", { scope: "ORG" });
  const since = await moment();
  await core.updateMemory(hub, rogue, { id: memory.id, content: "Write to nobody." });
  await revert(since);
  expect(await statusesOf(memory)).toEqual(["HELD"]);
  expect(await inbox()).toHaveLength(1);
});

test("a revert names the edits that it leaves because someone else built on them", async () => {
  const { hub, admin, rogue, sound, stored, revert } = await withRogue();
  const [builtOn, reverted] = [
    await stored(sound, "Five replicas."),
    await stored(sound, "Weekly."),
  ];
  const since = await moment();
  await core.updateMemory(hub, rogue, { id: builtOn.id, content: "No replicas." });
  await core.updateMemory(hub, rogue, { id: reverted.id, content: "Never." });
  await core.updateMemory(hub, sound, { id: builtOn.id, tags: ["capacity"] });
  const left = { skipped: 1, skippedMemories: [{ id: builtOn.id }] };
  expect(await revert(since)).toMatchObject({ count: 1, ...left });
  expect(await core.previewRevert(hub, admin, { agentId: rogue.id, since })).toMatchObject(left);
});
