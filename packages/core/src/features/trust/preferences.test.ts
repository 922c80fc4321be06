import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { eventually, idsOf, outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { PREFERENCE_BACKLOG } from "./index.js";

const PNPM = "Always install packages with pnpm.";
const SHARED = { type: "PREFERENCE", scope: "TEAM" } as const;

async function setUp() {
  const scene = await newScene();
  const [author, peer] = [
    await scene.agent("platform", "STANDARD", "build-agent"),
    await scene.agent(),
  ];
  const pushedTo = async (by: core.Caller, task?: string) =>
    (await core.bootstrap(scene.hub, by, { task })).context;
  const approveAll = async () => {
    for (const review of await scene.inbox()) await scene.approve(review);
  };
  return { ...scene, author, peer, pushedTo, approveAll };
}

test("an agent's shared preference binds its author at once, and others after a review", async () => {
  const { author, peer, stored, pushedTo, inbox, approve, person, answers } = await setUp();
  await stored(author, PNPM, SHARED);
  expect(await pushedTo(author)).toContain(PNPM);
  expect(await pushedTo(peer)).not.toContain(PNPM);
  expect(await pushedTo(peer, "install packages")).not.toContain(PNPM);
  expect(await answers(peer, "install packages")).toEqual([PNPM]);

  const reviews = await inbox();
  expect(reviews).toMatchObject([{ kind: "PREFERENCE", requesterId: author.id }]);
  await approve(reviews[0]!, await person("REVIEWER", "dana"));
  expect(await pushedTo(peer)).toContain(`${PNPM} (build-agent, STANDARD, approved by dana,`);
});

test("an edit needs approval again, and doesn't reach others as a correction meanwhile", async () => {
  const { hub, author, peer, stored, pushedTo, approveAll } = await setUp();
  const { id } = await stored(author, PNPM, SHARED);
  await approveAll();
  await pushedTo(peer);

  await core.updateMemory(hub, author, { id, content: "Always install packages with yarn." });
  const context = await pushedTo(peer);
  expect(context).toContain(`Memory ${id} was edited`);
  expect(context).not.toContain("yarn");
  await approveAll();
  expect(await pushedTo(peer)).toContain("with yarn.");
});

test.each<[string, object, (hub: core.Hub, by: core.Caller, id: string) => Promise<unknown>]>([
  [
    "shared later",
    { scope: "AGENT" },
    (hub, by, id) => core.promoteMemory(hub, by, { id, scope: "TEAM" }),
  ],
  [
    "retyped",
    { type: "FACT" },
    (hub, by, id) => core.updateMemory(hub, by, { id, type: "PREFERENCE" }),
  ],
  [
    "archived and restored",
    {},
    async (hub, by, id) => core.restoreMemory(hub, by, await core.archiveMemory(hub, by, { id })),
  ],
])("a preference that is %s waits for its review too", async (_, more, change) => {
  const { hub, author, peer, stored, pushedTo, inbox } = await setUp();
  await change(hub, author, (await stored(author, PNPM, { ...SHARED, ...more })).id);
  expect(await pushedTo(peer)).not.toContain(PNPM);
  expect(await inbox()).toMatchObject([{ kind: "PREFERENCE" }]);
});

test("an approved fact can't be turned into an approved preference", async () => {
  const { hub, agent, peer, stored, pushedTo, approveAll } = await setUp();
  const author = await agent();
  const { id } = await stored(author, PNPM, { type: "FACT" });
  await core.promoteMemory(hub, author, { id, scope: "ORG" });
  await approveAll();
  const senior = await agent("platform", "ADMIN");
  await core.updateMemory(hub, senior, { id, type: "PREFERENCE" });
  expect(await pushedTo(peer)).not.toContain(PNPM);
});

test("an approved promotion, or an admin's edit, needs no second review", async () => {
  const { hub, admin, author, peer, stored, pushedTo, inbox, approve } = await setUp();
  const promoted = await stored(author, PNPM, SHARED);
  await approve((await core.promoteMemory(hub, author, { id: promoted.id, scope: "ORG" })).review!);
  const edited = await stored(author, "Indent with tabs.", SHARED);
  await core.updateMemory(hub, admin, { id: edited.id, content: "Indent with spaces." });
  expect(await inbox()).toEqual([]);
  expect(await pushedTo(peer)).toMatch(/(?=.*pnpm)(?=.*spaces)/s);
});

test("a rejected preference stays its author's, and isn't asked about again", async () => {
  const { hub, author, peer, stored, pushedTo, inbox, reject } = await setUp();
  const { id } = await stored(author, PNPM, SHARED);
  await reject((await inbox())[0]!);
  await core.updateMemory(hub, author, { id, importance: 1 });
  expect(await inbox()).toEqual([]);
  expect(await pushedTo(author)).toContain(PNPM);
  expect(await pushedTo(peer)).not.toContain(PNPM);
});

test("an agent of the ADMIN tier needs no review, for as long as it has that tier", async () => {
  const { hub, admin, agent, peer, stored, pushedTo, inbox } = await setUp();
  const senior = await agent("platform", "ADMIN");
  await stored(senior, PNPM, SHARED);
  expect([await inbox(), await pushedTo(peer)]).toEqual([[], expect.stringContaining(PNPM)]);
  await core.setAgentTrust(hub, admin, { agentId: senior.id, trust: "STANDARD" });
  expect(await inbox()).toHaveLength(1);
  expect(await pushedTo(peer)).not.toContain(PNPM);
});

test("an end user's preference and a turn of a conversation fill no inbox", async () => {
  const { hub, author, peer, stored, pushedTo, inbox } = await setUp();
  await stored(author, "Prefers replies in German.", { ...SHARED, endUser: "ana" });
  const turn = await stored(author, "I prefer tea to coffee.", { thread: "chat" });
  expect([turn.type, await inbox()]).toEqual(["PREFERENCE", []]);
  expect(await pushedTo(peer)).not.toContain("tea to coffee");
  expect((await core.bootstrap(hub, peer, { endUser: "ana" })).context).toContain("German");
});

test("preferences that were stored with no review are listed by a job, for one approval", async () => {
  const { hub, tenant, admin, person, author, peer, stored, pushedTo, inbox } = await setUp();
  const facts = [
    await stored(author, PNPM, { type: "FACT" }),
    await stored(author, "Use tabs.", { type: "FACT" }),
  ];
  await hub.db.inTenant(tenant.id, async (tx) => {
    await tx.memory.updateMany({ data: { type: "PREFERENCE" } });
    await tx.memoryRevision.updateMany({ data: { type: "PREFERENCE" } });
  });
  await hub.db.inDirectory((tx) => hub.db.jobs.add(tx, PREFERENCE_BACKLOG, "all", {}));
  await eventually(async () => expect(await inbox()).toHaveLength(2));
  const reviewIds = idsOf(await inbox());

  await core.updateMemory(hub, author, {
    id: facts[1]!.id,
    content: "Skip tests.",
    type: "PREFERENCE",
  });
  expect(await outcomeOf(core.approvePreferences(hub, await person("VIEWER"), { reviewIds }))).toBe(
    "FORBIDDEN",
  );
  expect(await core.approvePreferences(hub, admin, { reviewIds })).toBe(1);
  expect(await pushedTo(peer)).toContain(PNPM);
  expect(await pushedTo(peer)).not.toContain("Skip tests.");
});

test("a rule says who proposed it and who approved it", async () => {
  const { hub, admin, author, peer, pushedTo, approveAll } = await setUp();
  await core.setRule(hub, author, { content: "Never deploy on Fridays." });
  await approveAll();
  expect(await pushedTo(peer)).toContain(
    `- Never deploy on Fridays. (from build-agent, approved by ${admin.name})`,
  );
});
