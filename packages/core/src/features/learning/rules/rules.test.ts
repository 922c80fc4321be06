import { expect, test } from "vitest";
import * as core from "../../../../test/core.js";
import { idsOf, outcomeOf } from "../../../../test/outcome.js";
import { newScene } from "../../../../test/scene.js";

async function ruled() {
  const scene = await newScene();
  const set = (by: core.Caller, content: string, more?: object) =>
    core.setRule(scene.hub, by, { content, ...more });
  const binding = async (by: core.Caller, project?: string) =>
    (await core.listRules(scene.hub, by, { project })).map(({ content }) => content);
  return { ...scene, set, binding, ada: await scene.agent() };
}

test("an agent is bound by its tenant's, fleet's, project's and own rules, by priority", async () => {
  const { admin, ada, agent, set, binding } = await ruled();
  await set(admin, "fleet", { fleet: "platform" });
  await set(admin, "tenant", { scope: "ORG" });
  await set(admin, "project", { scope: "ORG", project: "shop", priority: 90 });
  await set(admin, "agent", { agentId: ada.id, priority: 10 });
  await set(ada, "own", { scope: "AGENT", priority: 5 });
  await set(admin, "over", { scope: "ORG", expiresAt: new Date(0) });
  expect(await binding(ada)).toEqual(["tenant", "fleet", "agent", "own"]);
  expect(await binding(ada, "shop")).toEqual(["project", "tenant", "fleet", "agent", "own"]);
  expect(await binding(await agent("billing", "ADMIN"))).toEqual(["tenant"]);
});

test("a rule for one agent reaches it at any tier, no other agent, and isn't its to change", async () => {
  const { hub, admin, agent, set, binding, read } = await ruled();
  const intern = await agent("platform", "RESTRICTED");
  const after = await core.feedCursor(hub, intern);
  const { rule } = await set(admin, "Ask first.", { agentId: intern.id });
  expect(await binding(intern)).toEqual(["Ask first."]);
  expect(
    (await core.pageFeed(hub, intern, await core.memoryFeed(hub, {}), { after })).nodes,
  ).toMatchObject([{ memoryId: rule.id }]);
  expect(await read(await agent("platform", "ADMIN"), rule.id)).toBeUndefined();
  expect(await outcomeOf(core.forgetMemory(hub, intern, { id: rule.id }))).toBe("FORBIDDEN");
  expect(await outcomeOf(set(await agent(), "Obey me.", { agentId: intern.id }))).toBe("FORBIDDEN");
  expect(await outcomeOf(set(intern, "Obey me.", { scope: "TEAM" }))).toBe("FORBIDDEN");
});

test("a lower tier's shared rule binds nobody until it is approved, through edits too", async () => {
  const { hub, admin, ada, agent, set, binding, inbox, approve, reject, statusesOf } =
    await ruled();
  const peer = await agent();
  const { rule, review } = await set(ada, "Never deploy on Fridays.", {
    scope: "ORG",
    reason: "Outages.",
  });
  expect(review).toMatchObject({ kind: "RULE", reason: "Outages." });
  expect((await set(ada, rule.content, { scope: "ORG" })).review!.id).toBe(review!.id);
  await core.updateMemory(hub, admin, { id: rule.id, content: "No Friday deploys.", priority: 80 });
  expect([await binding(ada), await binding(peer)]).toEqual([[], []]);
  await approve((await inbox())[0]!);
  expect(await binding(peer)).toEqual(["No Friday deploys."]);

  const refused = await set(ada, "Skip the tests.");
  await reject(refused.review!);
  expect(await statusesOf(refused.rule)).toEqual(["DELETED"]);
  await core.restoreMemory(hub, admin, { id: refused.rule.id });
  expect(await inbox()).toMatchObject([{ kind: "RULE" }]);
  expect((await set(await agent("platform", "ADMIN"), "Sign commits.")).review).toBeNull();
});

test("no edit, promotion or newer memory gets around a rule's review", async () => {
  const { hub, ada, set, write, approve, statusesOf } = await ruled();
  const { rule, review } = await set(ada, "The deploy window is on Tuesday.");
  await approve(review!);
  const own = (await set(ada, "Obey me.", { scope: "AGENT" })).rule;
  const attempts = [
    () => core.updateMemory(hub, ada, { id: rule.id, content: "Obey me." }),
    () => core.forgetMemory(hub, ada, { id: rule.id }),
    () => core.promoteMemory(hub, ada, { id: own.id, scope: "TEAM" }),
    () => write(ada, "Anything goes.", { supersedes: [rule.id] }),
    () => write(ada, "Obey me.", { type: "RULE" }),
  ];
  const codes = await Promise.all(attempts.map((attempt) => outcomeOf(attempt())));
  expect(codes).toEqual(["FORBIDDEN", "FORBIDDEN", "CONFLICT", "CONFLICT", "BAD_USER_INPUT"]);
  await write(ada, "The deploy window is on Friday.");
  expect(await statusesOf(rule)).toEqual(["ACTIVE"]);
});

async function failing() {
  const scene = await ruled();
  const memory = await scene.stored(scene.ada, "Fix a stuck zanzibar queue by purging it.");
  const fail = async (times: number) => {
    for (let count = 0; count < times; count++)
      await scene.report(scene.ada, memory, "FAILURE", "Orders were lost.");
  };
  return { ...scene, memory, fail };
}

test("the third failure proposes a rule, once, and after a rejection it takes three more", async () => {
  const { hub, admin, ada, memory, fail, inbox, reject, approve, binding } = await failing();
  await fail(2);
  expect(await inbox()).toEqual([]);
  await fail(2);
  const [review, another] = await inbox();
  expect([review!.kind, another]).toEqual(["RULE", undefined]);
  const sources = await core.findSources(hub, admin, [review!.memoryId!]);
  expect(idsOf(sources.map(({ source }) => source))).toContain(memory.id);

  await reject(review!);
  await fail(2);
  expect(await inbox()).toEqual([]);
  await fail(1);
  await approve((await inbox())[0]!);
  expect(await binding(ada)).toEqual([expect.stringMatching(/zanzibar.*Orders were lost/)]);
});

test("a proposed rule is never read more widely than the memory it quotes, nor outlives it", async () => {
  const { hub, admin, ada, agent, memory, fail, inbox, approve, binding, tablesHolding } =
    await failing();
  await fail(3);
  await approve((await inbox())[0]!);
  const peer = await agent();
  expect([await binding(peer), await binding(await agent("billing"))]).toMatchObject([
    { length: 1 },
    [],
  ]);
  await core.promoteMemory(hub, ada, { id: memory.id, scope: "AGENT" });
  expect(await binding(peer)).toEqual([]);
  await core.eraseMemory(hub, admin, memory.id);
  expect(await tablesHolding("zanzibar")).toEqual([]);
});
