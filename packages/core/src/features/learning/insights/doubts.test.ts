import { expect, onTestFinished, test, vi } from "vitest";
import * as core from "../../../../test/core.js";
import { outcomeOf } from "../../../../test/outcome.js";
import { newScene } from "../../../../test/scene.js";

async function doubtfulScene() {
  const scene = await newScene();
  const { hub, ask, write } = scene;
  return {
    ...scene,
    show: (to: core.Caller, { id, content }: core.DeliveredMemory) =>
      ask(to, content, { filter: { ids: [id] } }),
    outdated: async (by: core.Caller, text: (size: number) => string) => {
      const { memory } = await write(by, text(25));
      return [memory, (await write(by, text(100))).memory] as const;
    },
    doubts: async (by: core.Caller) =>
      (await core.listDoubts(hub, by, {})).nodes.map(({ kind, memory, other, agents }) => [
        kind,
        memory.content,
        other?.content,
        agents,
      ]),
  };
}

const limit = (size: number) => `The upload limit is ${size} MB.`;

test("doubts are ranked by the agents that got them, and each leaves once it is settled", async () => {
  const { hub, admin, agent, stored, report, show, outdated, doubts, inbox, approve } =
    await doubtfulScene();
  const [ada, bob, lead] = [await agent(), await agent(), await agent("platform", "ADMIN")];
  const [old, update] = await outdated(ada, limit);
  const blue = await stored(lead, "Blue.", { key: "colour" });
  const red = await stored(ada, "Red.", { key: "colour" });
  const failing = await stored(ada, "Purge the stuck queue.");
  const own = await stored(ada, "Kick the server.", { scope: "AGENT" });
  expect(await doubts(admin)).toEqual([]);

  for (const reader of [ada, bob, lead, admin]) await show(reader, old);
  for (const reader of [ada, bob]) for (const side of [blue, red]) await show(reader, side);
  for (const memory of [failing, own, failing, own, failing]) await report(ada, memory, "FAILURE");
  expect(await doubts(admin)).toEqual([
    ["UPDATED", limit(25), limit(100), 3],
    ["CONTESTED", "Blue.", "Red.", 2],
    ["FAILING", failing.content, undefined, 1],
  ]);

  const first = await core.listDoubts(hub, admin, { first: 2 });
  const rest = await core.listDoubts(hub, admin, { after: first.pageInfo.endCursor });
  expect(rest.nodes).toMatchObject([{ kind: "FAILING", times: 3 }]);
  expect([await first.totalCount(), await rest.totalCount()]).toEqual([3, 3]);
  expect(await outcomeOf(core.listDoubts(hub, ada, {}))).toBe("FORBIDDEN");

  await core.settleMemory(hub, admin, { id: update.id, keeps: [old.id] });
  await approve((await inbox()).find(({ kind }) => kind === "CONFLICT")!);
  await core.archiveMemory(hub, admin, { id: failing.id });
  expect(await doubts(admin)).toEqual([]);
});

test("what was last shown more than a week ago is no longer counted", async () => {
  const { hub, admin, agent, show, outdated, doubts } = await doubtfulScene();
  const ada = await agent();
  await show(ada, (await outdated(ada, limit))[0]);
  expect(await doubts(admin)).toHaveLength(1);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 9 * 24 * 3600 * 1000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await doubts(admin)).toEqual([]);
  expect(await core.countRecalls(hub, admin)).toEqual({ asked: 0, unanswered: 0 });
});

test("a person limited to a fleet gets its doubts, masked, and counts only its agents", async () => {
  const { hub, agent, person, ask, show, outdated, doubts } = await doubtfulScene();
  const [ada, billing] = [await agent(), await agent("billing", "CROSS_FLEET")];
  const [mailed] = await outdated(ada, (size) => `The quota of ana@example.com is ${size} MB.`);
  const [theirs, theirUpdate] = await outdated(billing, limit);
  for (const reader of [ada, billing]) await show(reader, mailed);
  await show(billing, theirs);
  await ask(billing, "walrus");

  const [viewer, limited] = [
    await person("VIEWER"),
    await person("VIEWER", "limited", ["platform"]),
  ];
  const masked = ["The quota of [EMAIL] is 25 MB.", "The quota of [EMAIL] is 100 MB."];
  expect(await doubts(viewer)).toEqual([
    ["UPDATED", ...masked, 2],
    ["UPDATED", limit(25), limit(100), 1],
  ]);
  expect(await doubts(limited)).toEqual([["UPDATED", ...masked, 1]]);
  expect(await core.countRecalls(hub, viewer)).toEqual({ asked: 4, unanswered: 1 });
  expect(await core.countRecalls(hub, limited)).toEqual({ asked: 1, unanswered: 0 });

  const ids = [theirs.id, theirUpdate.id];
  expect(await core.findUnsettled(hub, viewer, ids)).toEqual(
    expect.arrayContaining([
      { id: theirs.id, otherId: theirUpdate.id, later: true },
      { id: theirUpdate.id, otherId: theirs.id, later: false },
    ]),
  );
  expect(await core.findUnsettled(hub, limited, ids)).toEqual([]);
  expect(await core.findUnsettled(hub, ada, ids)).toEqual([]);
});

test("only an admin reads the questions that found nothing, and that is audited", async () => {
  const { hub, admin, agent, person, ask } = await newScene();
  const [ada, bob] = [await agent(), await agent()];
  await ask(ada, "walrus");
  for (const asker of [ada, bob]) await ask(asker, "zebra migration");

  const first = await core.listUnanswered(hub, admin, { first: 1 });
  expect(first.nodes).toEqual([{ question: "zebra migration", agents: 2, times: 2 }]);
  const rest = await core.listUnanswered(hub, admin, { after: first.pageInfo.endCursor });
  expect(rest.nodes).toEqual([{ question: "walrus", agents: 1, times: 1 }]);

  const { nodes } = await core.listAuditEvents(hub, admin, {});
  expect(nodes.filter(({ action }) => action === "questions.read")).toHaveLength(2);
  expect(await outcomeOf(core.listUnanswered(hub, await person("REVIEWER"), {}))).toBe("FORBIDDEN");
});
