import { expect, onTestFinished, test } from "vitest";
import * as core from "../../../../test/core.js";
import { openHub } from "../../../../test/hub.js";
import { eventually, idsOf, outcomeOf } from "../../../../test/outcome.js";
import { moment, newScene } from "../../../../test/scene.js";
import { NIGHTLY } from "./nightly.js";

const [SAID, AGAIN] = [
  "The zanzibar deploy window is Tuesday at 10am.",
  "zanzibar deploy window: Tuesday 10am",
];

async function saidTwice(hub?: core.Hub) {
  const scene = await newScene(hub);
  const [ada, lead] = [await scene.agent(), await scene.agent("platform", "CROSS_FLEET")];
  const pair = [
    await scene.stored(ada, SAID, { tags: ["deploys"] }),
    await scene.stored(lead, AGAIN, { tags: ["calendar"] }),
  ] as const;
  const run = async (dryRun = false) =>
    (await core.crystallise(scene.hub, scene.admin, { dryRun })).merges;
  return { ...scene, ada, lead, pair, run };
}

test("duplicates become one memory that keeps their tags and record and links to them", async () => {
  const { hub, admin, ada, lead, pair, run, report, answers, statusesOf } = await saidTwice();
  await report(ada, pair[0], "SUCCESS");
  expect(idsOf((await run(true))[0]!.sources)).toEqual(idsOf(pair));
  expect(await statusesOf(...pair)).toEqual(["ACTIVE", "ACTIVE"]);

  const { memory } = (await run())[0]!;
  expect(memory).toMatchObject({
    content: AGAIN,
    author: { id: lead.id },
    tags: ["deploys", "calendar"],
    record: { successes: 1 },
  });
  expect(await statusesOf(...pair)).toEqual(["ARCHIVED", "ARCHIVED"]);
  expect(await answers(ada, "zanzibar deploy window")).toEqual([AGAIN]);
  expect(
    idsOf((await core.findSources(hub, ada, [memory.id])).map(({ source }) => source)),
  ).toEqual(idsOf(pair));
  expect((await core.listCorrections(hub, ada, {})).nodes).toMatchObject([
    { replacement: { id: memory.id } },
  ]);
  expect(await run()).toEqual([]);
  expect((await core.verifyAudit(hub, admin)).intact).toBe(true);
});

test("a report on a receipt from before the merge counts for the merged memory", async () => {
  const { hub, ada, ask, read, run } = await saidTwice();
  const { receiptId } = await ask(ada, "zanzibar deploy window");
  const { memory } = (await run())[0]!;
  await core.reportOutcome(hub, ada, { receiptId, result: "FAILURE" });
  expect((await read(ada, memory!.id))?.record).toMatchObject({ failures: 1 });
});

test("two memories that a reviewer chose to keep don't merge", async () => {
  const { hub, admin, agent, stored, inbox, reject } = await newScene();
  const [lead, junior] = [await agent("platform", "CROSS_FLEET"), await agent()];
  const first = await stored(lead, "The gateway listens on port 443.");
  const { id } = await stored(junior, "The gateway listens on port 8443.", {
    supersedes: [first.id],
  });
  await reject((await inbox())[0]!);
  await core.updateMemory(hub, junior, { id, content: "Gateway listens on port 443" });
  expect((await core.crystallise(hub, admin, {})).merges).toEqual([]);
});

test("an undone merge puts the sources back, and isn't made again", async () => {
  const { hub, admin, pair, run, statusesOf } = await saidTwice();
  const { memory } = (await run())[0]!;
  await core.undoMerge(hub, admin, { id: memory.id });
  expect(await statusesOf(...pair, memory)).toEqual(["ACTIVE", "ACTIVE", "DELETED"]);
  expect(await run()).toEqual([]);
  expect(await outcomeOf(core.undoMerge(hub, admin, { id: pair[0].id }))).toBe("CONFLICT");
});

test("two runs at once merge once, and erasing a source erases every copy", async () => {
  const { hub, admin, pair, run, tablesHolding } = await saidTwice();
  expect((await Promise.all([run(), run()])).flat()).toHaveLength(1);
  await core.eraseMemory(hub, admin, pair[0].id);
  expect(await tablesHolding("zanzibar")).toEqual([]);
});

test("the same words stay apart across audiences, projects, events and speakers", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const [ada, peer, other] = [await agent(), await agent(), await agent("billing")];
  for (const by of [ada, other]) await stored(by, "Kettles boil water");
  for (const by of [ada, peer]) {
    await stored(by, "Kettles boil water", { scope: "AGENT" });
    await stored(by, "Ladders reach roofs", { project: by.id });
    await stored(by, "The pager went off", { type: "EPISODE" });
    await stored(by, "I prefer green tea");
  }
  expect((await core.crystallise(hub, admin, {})).merges).toEqual([]);
});

test("the nightly job merges in every tenant that hasn't turned it off", async () => {
  // A hub of its own, or the job would also merge in the tenants of other tests.
  const hub = await openHub();
  onTestFinished(() => hub.close());
  const [off, on] = [await saidTwice(hub), await saidTwice(hub)];
  await core.setLearningPolicy(hub, off.admin, { crystalliseNightly: false });
  await hub.db.inTenant(on.tenant.id, (tx) => hub.db.jobs.add(tx, NIGHTLY, "now", {}));
  await eventually(async () =>
    expect(await on.statusesOf(...on.pair)).toEqual(["ARCHIVED", "ARCHIVED"]),
  );
  expect(await off.statusesOf(...off.pair)).toEqual(["ACTIVE", "ACTIVE"]);

  // As release 0.1.0 forgot sources: without a thought for the merged memory.
  await hub.db.inTenant(on.tenant.id, async (tx) => {
    await tx.$executeRaw`UPDATE memories SET status = 'DELETED' WHERE status = 'ARCHIVED'`;
    await hub.db.jobs.add(tx, NIGHTLY, "again", {});
  });
  await eventually(async () => expect(await on.answers(on.ada, SAID)).toEqual([]));
});

async function merged() {
  const since = await moment();
  const scene = await saidTwice();
  const between = await moment();
  const { memory } = (await scene.run())[0]!;
  const { hub, admin } = scene;
  return {
    ...scene,
    memory,
    since,
    between,
    recalled: () => scene.answers(scene.ada, "zanzibar deploy window"),
    forget: (by: core.Caller, { id }: { id: string }) => core.forgetMemory(hub, by, { id }),
    restore: ({ id }: { id: string }) => core.restoreMemory(hub, admin, { id }),
  };
}

test("forgetting one source leaves the other, forgetting both leaves nothing, and either can return", async () => {
  const { ada, lead, pair, recalled, forget, restore } = await merged();
  await forget(lead, pair[1]);
  expect(await recalled()).toEqual([SAID]);
  await forget(ada, pair[0]);
  expect(await recalled()).toEqual([]);
  await restore(pair[1]);
  expect(await recalled()).toEqual([AGAIN]);
});

test("both sources can be forgotten at once", async () => {
  const { ada, lead, pair, recalled, forget } = await merged();
  await Promise.all([forget(ada, pair[0]), forget(lead, pair[1])]);
  expect(await recalled()).toEqual([]);
});

test("a promoted merge goes only with its last source", async () => {
  const { hub, admin, ada, lead, pair, memory, recalled, forget } = await merged();
  await core.promoteMemory(hub, admin, { id: memory.id, scope: "ORG" });
  await forget(ada, pair[0]);
  expect(await recalled()).toEqual([AGAIN]);
  await forget(lead, pair[1]);
  expect(await recalled()).toEqual([]);
});

test("forgetting a merged memory forgets the sources that its forgetter may, and no others", async () => {
  const { admin, lead, pair, memory, statusesOf, forget, restore } = await merged();
  await forget(admin, memory);
  expect(await statusesOf(memory, ...pair)).toEqual(["DELETED", "DELETED", "DELETED"]);
  await restore(memory);
  expect(await statusesOf(memory, ...pair)).toEqual(["ACTIVE", "ARCHIVED", "ARCHIVED"]);
  await forget(lead, memory);
  expect(await statusesOf(memory, ...pair)).toEqual(["DELETED", "ACTIVE", "DELETED"]);
});

test("reverting an agent takes back what it wrote, and neither the merge nor another's source", async () => {
  const { hub, admin, lead, since, between, recalled } = await merged();
  await core.revertAgent(hub, admin, { agentId: lead.id, since: between, expectedCount: 0 });
  expect(await recalled()).toEqual([AGAIN]);
  await core.revertAgent(hub, admin, { agentId: lead.id, since, expectedCount: 1 });
  expect(await recalled()).toEqual([SAID]);
});

test("forgetting all of one author's memories leaves another's that was merged with one", async () => {
  const { hub, admin, lead, recalled } = await merged();
  await core.forgetMemories(hub, admin, { filter: { authorIds: [lead.id] }, expectedCount: 1 });
  expect(await recalled()).toEqual([SAID]);
});

test("a merged memory is as old as its latest source", async () => {
  const { pair, memory } = await merged();
  expect(memory.occurredAt).toEqual(pair[1].occurredAt);
});

test("superseding a source supersedes the merged memory", async () => {
  const { lead, pair, memory, write, statusesOf } = await merged();
  await write(lead, "Deploys to zanzibar are frozen.", { supersedes: [pair[1].id] });
  expect(await statusesOf(memory)).toEqual(["SUPERSEDED"]);
});

test("an edit of a merged source is pointed to the merged memory", async () => {
  const { hub, ada, lead, pair, run } = await saidTwice();
  const { memory } = (await run())[0]!;
  const content = "The window is Monday.";
  await expect(core.updateMemory(hub, lead, { id: pair[1].id, content })).rejects.toThrow(
    `${memory.id} has taken its place. Edit that one`,
  );
  await expect(core.updateMemory(hub, ada, { id: pair[0].id, content })).rejects.toThrow(
    `${memory.id} has taken its place. Write a newer one`,
  );
});
