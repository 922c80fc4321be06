import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { outcomeOf } from "../../../test/outcome.js";
import { moment, newScene } from "../../../test/scene.js";

test("exposure says who was shown a memory, how often and up to which revision", async () => {
  const { hub, admin, agent, person, stored, ask, read } = await newScene();
  const [ada, bob, cy, viewer] = [
    await agent(),
    await agent(),
    await agent(),
    await person("VIEWER"),
  ];
  const { id: memoryId } = await stored(ada, "amber");
  await ask(bob, "amber");
  await ask(cy, "amber");
  const between = await moment();
  await core.updateMemory(hub, admin, { id: memoryId, content: "birch" });
  await read(bob, memoryId);

  const page = await core.listExposure(hub, viewer, { memoryId, first: 1 });
  const rest = await core.listExposure(hub, viewer, { memoryId, after: page.pageInfo.endCursor });
  expect([...page.nodes, ...rest.nodes]).toMatchObject([
    { actor: { id: bob.id }, times: 2, revision: 2, revisions: [1, 2] },
    { actor: { id: cy.id }, times: 1, revision: 1 },
  ]);
  expect(+page.nodes[0]!.firstShownAt).toBeLessThan(+between);
  expect(+page.nodes[0]!.lastShownAt).toBeGreaterThan(+between);
  expect(await outcomeOf(core.listExposure(hub, ada, { memoryId }))).toBe("FORBIDDEN");

  await core.eraseMemory(hub, admin, memoryId);
  expect(await (await core.listExposure(hub, admin, { memoryId })).totalCount()).toBe(2);
  const secret = { memoryId: (await stored(ada, "cedar", { scope: "AGENT" })).id };
  expect(await outcomeOf(core.listExposure(hub, viewer, secret))).toBe("NOT_FOUND");
});

test("replay gives an admin the very words that an agent was shown between two times", async () => {
  const { hub, admin, agent, person, stored, read } = await newScene();
  const [ada, bob] = [await agent(), await agent()];
  const { id } = await stored(ada, "amber");
  const times: Date[] = [];
  for (const content of ["birch", "cedar", "delta"]) {
    times.push(await moment());
    await read(bob, id);
    await core.updateMemory(hub, ada, { id, content });
  }
  const filter = { actorId: bob.id, since: times[1], until: times[2] };
  const { nodes } = await core.listReceipts(hub, admin, { filter });
  const keys = nodes.flatMap(({ items }) => items.map(core.revisionKey));

  expect(await core.replayRevisions(hub, admin, keys)).toMatchObject([
    { shown: { content: "birch" } },
  ]);
  const audited = await core.listAuditEvents(hub, admin, {
    filter: { actions: ["receipts.replayed"] },
  });
  expect(audited.nodes).toHaveLength(1);
  const reviewer = await person("REVIEWER");
  expect(await outcomeOf(core.replayRevisions(hub, reviewer, keys))).toBe("FORBIDDEN");
  await core.eraseMemory(hub, admin, id);
  expect(await core.replayRevisions(hub, admin, keys)).toEqual([]);
});

test("an admin who asks as an agent sees with its eyes, and the agent was shown nothing", async () => {
  const { hub, admin, agent, person, stored, answers } = await newScene();
  const [ada, bob] = [await agent("platform"), await agent("billing")];
  const { id: memoryId } = await stored(ada, "amber");
  expect(await answers(admin, "amber", { asAgent: ada.id })).toEqual(["amber"]);
  expect(await answers(admin, "amber", { asAgent: bob.id })).toEqual([]);
  const { nodes } = await core.listExposure(hub, admin, { memoryId });
  expect(nodes).toMatchObject([{ actor: { id: admin.id } }]);

  for (const other of [bob, await person("REVIEWER")]) {
    expect(await outcomeOf(answers(other, "amber", { asAgent: ada.id }))).toBe("FORBIDDEN");
  }
  expect(await outcomeOf(answers(admin, "amber", { asAgent: "nobody" }))).toBe("NOT_FOUND");
});

test("a receipt tells how each memory stood then and stands now, and a promotion is no edit", async () => {
  const { hub, admin, agent, person, stored, read } = await newScene();
  const [ada, bob] = [await agent(), await agent()];
  const { id } = await stored(ada, "amber");
  const histories = async (by = admin) => {
    const request = { filter: { actorId: bob.id }, oldestFirst: true };
    const { nodes } = await core.listReceipts(hub, by, request);
    const keys = nodes.flatMap(({ items }) => items.map(core.showingKey));
    const found = await core.findItemHistories(hub, by, keys);
    return keys.map((key) => found.find((history) => history.id === key));
  };
  await read(bob, id);
  await moment();
  await core.promoteMemory(hub, admin, { id, scope: "ORG" });
  expect(await histories()).toMatchObject([
    { statusThen: "ACTIVE", statusNow: "ACTIVE", editedAt: null },
  ]);

  const { updatedAt } = await core.updateMemory(hub, admin, { id, content: "birch" });
  await core.archiveMemory(hub, admin, { id });
  await read(bob, id);
  await moment();
  await core.forgetMemory(hub, admin, { id });
  expect(await histories()).toMatchObject([
    { statusThen: "ACTIVE", statusNow: "DELETED", editedAt: updatedAt },
    { statusThen: "ARCHIVED", statusNow: "DELETED", editedAt: null },
  ]);
  expect(await histories(await person("VIEWER"))).toEqual([undefined, undefined]);
});
