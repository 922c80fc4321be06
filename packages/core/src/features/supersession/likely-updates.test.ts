import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { eventually, idsOf, outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { compareBacklog, raiseLikelyConflicts } from "./jobs.js";

const LIMIT = (size: number) => `The upload limit is ${size} MB.`;
const QUESTION = "what is the upload limit";
const inTwoMinutes = () => new Date(Date.now() + 120_000);

/** One agent states a limit, and another states it again with a new value. */
async function restated(more: { scope?: "ORG" } = {}) {
  const scene = await newScene();
  const tier = more.scope ? "CROSS_FLEET" : "STANDARD";
  const [first, second] = [
    await scene.agent("platform", tier),
    await scene.agent("platform", tier),
  ];
  const old = await scene.stored(first, LIMIT(25), more);
  const { memory: update, related } = await scene.write(second, LIMIT(100), more);
  const shown = async (by = first) =>
    (await scene.ask(by, QUESTION)).hits.map(({ memory, newer }) => [memory.id, idsOf(newer)]);
  return { ...scene, first, second, old, update, related, shown };
}

test("a restatement by another author retires nothing, is put to its writer, and comes first", async () => {
  const { old, update, related, shown, statusesOf, inbox } = await restated();
  expect(related).toMatchObject([{ id: old.id, content: LIMIT(25), author: old.author }]);
  expect(await statusesOf(old, update)).toEqual(["ACTIVE", "ACTIVE"]);
  expect(await shown()).toEqual([
    [update.id, []],
    [old.id, [update.id]],
  ]);
  expect(await inbox()).toEqual([]);
});

test("an update that is worded less like the question still comes first, also with a limit of one", async () => {
  const { agent, stored, answers } = await newScene();
  const writer = await agent();
  await stored(writer, "The nightly backup starts at 2am.");
  await stored(writer, "The nightly backup has moved: it now starts at 4am instead.");
  expect(await answers(writer, "when does the nightly backup start", { limit: 1 })).toEqual([
    expect.stringContaining("4am"),
  ]);
});

test("nothing is related to an unrelated write, nor across projects, keys, or what the writer can't read", async () => {
  const { agent, stored, write, ask } = await newScene();
  const [writer, owner, stranger] = [await agent(), await agent(), await agent("billing")];
  await stored(writer, "Lunch is served downstairs.");
  await stored(owner, LIMIT(1), { scope: "AGENT" });
  await stored(stranger, LIMIT(2));
  await stored(writer, LIMIT(3), { project: "shop" });
  await stored(writer, LIMIT(4), { key: "a" });
  expect((await write(writer, LIMIT(5), { key: "b" })).related).toEqual([]);
  expect((await ask(stranger, QUESTION)).hits).toMatchObject([{ newer: [] }]);
});

test("a private update shows beside a shared memory to its author alone", async () => {
  const { agent, stored, ask } = await newScene();
  const [owner, other] = [await agent(), await agent()];
  const shared = await stored(other, LIMIT(25));
  const own = await stored(owner, LIMIT(100), { scope: "AGENT" });
  expect((await ask(other, QUESTION)).hits).toMatchObject([
    { memory: { id: shared.id }, newer: [] },
  ]);
  expect((await ask(owner, QUESTION)).hits[1]).toMatchObject({ newer: [{ id: own.id }] });
});

test("a lower tier's guess is shown beside a higher tier's memory, and never lifted above it", async () => {
  const { agent, stored, ask } = await newScene();
  const [junior, senior] = [await agent(), await agent("platform", "CROSS_FLEET")];
  const trusted = await stored(senior, "The nightly backup starts at 2am.");
  const guess = await stored(junior, "The nightly backup has moved: it now starts at 4am instead.");
  const [best] = (await ask(junior, "when does the nightly backup start")).hits;
  expect(best).toMatchObject({ memory: { id: trusted.id }, newer: [{ id: guess.id }] });
});

test("a memory that arrives late is the one that gets the likely update", async () => {
  const { agent, stored, write, ask } = await newScene();
  const writer = await agent();
  const current = await stored(writer, LIMIT(100));
  const late = await write(writer, LIMIT(25), { occurredAt: new Date("2020-01-01") });
  expect(late.related).toEqual([]);
  expect((await ask(writer, QUESTION)).hits).toMatchObject([
    { memory: { id: current.id }, newer: [] },
    { newer: [{ id: current.id }] },
  ]);
});

test("A, then B, then A again makes A current, and a further repeat is a duplicate", async () => {
  const { first, old, update, write, shown, statusesOf } = await restated();
  const again = await write(first, LIMIT(25));
  expect(again).toMatchObject({ duplicate: false, related: [{ id: update.id }] });
  expect(await statusesOf(old, update)).toEqual(["SUPERSEDED", "ACTIVE"]);
  expect(await shown()).toEqual([
    [again.memory.id, []],
    [update.id, [again.memory.id]],
  ]);
  expect(await write(first, LIMIT(25))).toMatchObject({ duplicate: true });
});

test("a reader settles the pair, but not with a read-only key or a viewer's", async () => {
  const { hub, admin, agent, person, signIn, old, update, shown } = await restated();
  const reader = await agent();
  const { secret } = await core.issueKey(hub, admin, { ownerId: reader.id, readOnly: true });
  const settle = (by: core.Caller) =>
    core.settleMemory(hub, by, { id: update.id, supersedes: [old.id] });
  expect(await outcomeOf(settle(await signIn(secret)))).toBe("FORBIDDEN");
  expect(await outcomeOf(settle(await person("VIEWER")))).toBe("FORBIDDEN");
  expect((await settle(reader)).superseded).toMatchObject([{ id: old.id }]);
  expect(await shown()).toEqual([[update.id, []]]);
});

test("one call retires several memories and keeps another, which then stays apart through edits", async () => {
  const { hub, second, old, update, write, ask, statusesOf } = await restated();
  const other = await write(second, LIMIT(50));
  const { memory, related } = await write(second, LIMIT(200));
  expect(idsOf(related).toSorted()).toEqual(idsOf([old, update, other.memory]));
  await core.settleMemory(hub, second, {
    id: memory.id,
    supersedes: [old.id, update.id],
    keeps: [other.memory.id],
  });
  await core.updateMemory(hub, second, { id: memory.id, content: LIMIT(300) });
  expect(await statusesOf(old, update, other.memory)).toEqual([
    "SUPERSEDED",
    "SUPERSEDED",
    "ACTIVE",
  ]);
  expect((await ask(second, QUESTION)).hits).toMatchObject([{ newer: [] }, { newer: [] }]);
});

test("an update stops being shown once it is forgotten, reworded or undone, and passes to its successor", async () => {
  const { hub, admin, second, old, update, stored, shown } = await restated();
  const newerOfOld = async () => (await shown()).find(([id]) => id === old.id)?.[1];
  await core.forgetMemory(hub, second, { id: update.id });
  expect(await newerOfOld()).toEqual([]);
  await core.restoreMemory(hub, admin, { id: update.id });
  const successor = await stored(second, "Files may be of any size.", { supersedes: [update.id] });
  expect(await newerOfOld()).toEqual([successor.id]);
  await core.updateMemory(hub, second, {
    id: successor.id,
    content: "Lunch is served downstairs.",
  });
  expect(await newerOfOld()).toEqual([]);

  const latest = await stored(second, LIMIT(500));
  await core.settleMemory(hub, second, { id: latest.id, supersedes: [old.id] });
  await core.undoSupersession(hub, second, { id: old.id });
  expect(await newerOfOld()).toEqual([]);
});

test("what a writer who settles was shown and left alone becomes less likely, also before it first settled", async () => {
  const { hub, tenant, first, second, old, update, stored, write } = await restated();
  const likelihoodOf = async (earlier: { id: string }) =>
    (
      await hub.db.inTenant(tenant.id, (tx) =>
        tx.likelyUpdate.findFirstOrThrow({ where: { earlierId: earlier.id } }),
      )
    ).likelihood;
  const before = await likelihoodOf(old);
  const kitchen = await stored(first, "Standup is in the kitchen.");
  const upstairs = await stored(second, "Standup is upstairs.");
  await core.settleMemory(hub, second, { id: upstairs.id, supersedes: [kitchen.id] });
  const after = await likelihoodOf(old);
  expect(after / (1 - after)).toBeCloseTo((0.1 * before) / (1 - before));

  for (const [writer, project, related, expected] of [
    [second, "a", true, after],
    [second, "b", false, before],
    [first, "c", true, before],
  ] as const) {
    const earlier = await stored(first, old.content, { project });
    await write(writer, update.content, { project, related });
    expect(await likelihoodOf(earlier), `${project}`).toBeCloseTo(expected);
  }
});

test("a receipt names `newer` and `related` only if they were delivered", async () => {
  const { hub, admin, agent, old, update } = await restated();
  const [reader, writer] = [await agent(), await agent()];
  const itemsOf = async ({ id: actorId }: core.Caller) =>
    (await core.listReceipts(hub, admin, { filter: { actorId } })).nodes.map(({ items }) =>
      items.map(({ memoryId }) => memoryId),
    );
  await core.recall(hub, reader, { query: QUESTION });
  expect(await itemsOf(reader)).toEqual([[update.id, old.id]]);
  await core.remember(hub, writer, { content: LIMIT(7), related: false });
  expect(await itemsOf(writer)).toEqual([]);
  const { related } = await core.remember(hub, writer, { content: LIMIT(8) });
  expect(await itemsOf(writer)).toEqual([idsOf(related)]);
});

test("bootstrap shows a memory and its likely update with their dates", async () => {
  const { hub, first, old, update } = await restated();
  const { context } = await core.bootstrap(hub, first, { task: QUESTION });
  const day = update.occurredAt.toISOString().slice(0, 10);
  expect(context).toContain(
    `${LIMIT(100)} (${update.author.name}, STANDARD, ${day}, id ${update.id})`,
  );
  expect(context).toContain(`${day}, may be outdated by ${update.id}, id ${old.id})`);
});

test("memories that were stored without being compared get their links from a job", async () => {
  const { hub, tenant, old, update, shown } = await restated();
  await hub.db.inTenant(tenant.id, async (tx) => {
    await tx.$executeRaw`DELETE FROM likely_updates`;
    await tx.$executeRaw`UPDATE memories SET compared = false`;
  });
  await compareBacklog(hub, tenant.id);
  expect(await shown()).toContainEqual([old.id, [update.id]]);
});

test("what a large batch leaves to be embedded later is linked too", async () => {
  const { hub, agent, ask } = await newScene();
  const writer = await agent();
  const filler = Array.from({ length: 8 }, (_, n) => ({
    content: `Page ${n}.${" ".repeat(31_500)}End.`,
  }));
  const results = await core.rememberMany(hub, writer, [
    ...filler,
    { content: LIMIT(25) },
    { content: LIMIT(100) },
  ]);
  const { id } = results.at(-1)!.stored!.memory;
  await eventually(async () => {
    expect(
      await hub.db.inTenant(
        writer.tenant.id,
        (tx) => tx.$queryRaw`SELECT id FROM memories WHERE NOT compared`,
      ),
    ).toEqual([]);
  });
  expect((await ask(writer, QUESTION)).hits.slice(0, 2)).toMatchObject([
    { memory: { id } },
    { newer: [{ id }] },
  ]);
});

test("a team's likely update goes to a person only once both sides are in use, and only once", async () => {
  const { hub, tenant, old, update, shown, inbox, reject } = await restated();
  const sweep = async () => {
    await raiseLikelyConflicts(hub, tenant.id, inTwoMinutes());
    return inbox();
  };
  expect(await sweep()).toEqual([]);
  for (let n = 0; n < 3; n++) await shown();
  await sweep();
  expect(await sweep()).toMatchObject([
    { kind: "CONFLICT", basis: "LIKELY", memoryId: update.id, rivalId: old.id },
  ]);
  await reject((await inbox())[0]!);
  expect(await sweep()).toEqual([]);
  expect(await shown()).toContainEqual([old.id, []]);
});

test("one that the whole company reads goes to a person unused, after its writer has had time", async () => {
  const { hub, tenant, old, inbox, approve, statusesOf } = await restated({ scope: "ORG" });
  await raiseLikelyConflicts(hub, tenant.id);
  expect(await inbox()).toEqual([]);
  await raiseLikelyConflicts(hub, tenant.id, inTwoMinutes());
  await approve((await inbox())[0]!);
  expect(await statusesOf(old)).toEqual(["SUPERSEDED"]);
});

test("the inbox has what blocks an agent first, then conflicts by how often the doubtful memory is shown", async () => {
  const { hub, admin, agent, stored, ask } = await newScene();
  const [junior, senior] = [await agent(), await agent("platform", "CROSS_FLEET")];
  const { id } = await stored(junior, "Lunch is served downstairs.");
  await core.promoteMemory(hub, junior, { id, scope: "ORG" });
  const rivals = [];
  for (const [key, times] of [
    ["cache", 1],
    ["queue", 3],
    ["proxy", 0],
  ] as const) {
    const rival = await stored(senior, `The ${key} holds ten.`, { key });
    await stored(junior, `The ${key} holds twenty.`, { key });
    for (let n = 0; n < times; n++) await ask(junior, key, { filter: { key } });
    rivals.push(rival.id);
  }
  const paged = [];
  for (let after: string | null = null, more = true; more;) {
    const page = await core.listReviews(hub, admin, { status: "OPEN", first: 1, after });
    paged.push(...page.nodes);
    ({ endCursor: after, hasNextPage: more } = page.pageInfo);
  }
  expect(paged.map(({ rivalId }) => rivalId)).toEqual([null, rivals[1], rivals[0], rivals[2]]);
  expect(await core.findTimesShown(hub, admin, [paged[1]!.id])).toMatchObject([{ times: 3 }]);
});

test("links that were made from wording alone are listed until an admin confirms or undoes them", async () => {
  const { hub, admin, tenant, agent, person, stored } = await newScene();
  const writer = await agent();
  const olds = [
    await stored(writer, "An hour.", { key: "a" }),
    await stored(writer, "A mile.", { key: "b" }),
  ];
  for (const key of ["a", "b"]) await stored(writer, "Twice that.", { key });
  await hub.db.inTenant(
    tenant.id,
    (tx) => tx.$executeRaw`UPDATE supersessions SET basis = 'DETECTED'`,
  );
  const listed = async () => idsOf((await core.listUncheckedSupersessions(hub, admin, {})).nodes);
  expect(await listed()).toEqual(idsOf(olds).toReversed());
  expect(await outcomeOf(core.confirmSupersession(hub, await person("REVIEWER"), olds[0]!))).toBe(
    "FORBIDDEN",
  );
  await core.confirmSupersession(hub, admin, olds[0]!);
  await core.undoSupersession(hub, admin, olds[1]!);
  expect(await listed()).toEqual([]);
  expect(await core.findSupersessions(hub, admin, idsOf(olds))).toMatchObject([
    { basis: "EXPLICIT", actor: { id: admin.id } },
  ]);
});

test("a spoken turn needs more than a note does to be an update, and a restated value has it", async () => {
  const { agent, stored, ask } = await newScene();
  const [writer, noter] = [await agent(), await agent("billing")];
  const say = (text: string) => stored(writer, `Dana: ${text}`, { thread: "chat" });
  for (const text of ["I love my pottery class.", "I made a bowl in pottery class yesterday."]) {
    await say(text);
    await stored(noter, `Dana: ${text}`);
  }
  const newerFor = async (asker: typeof writer) =>
    (await ask(asker, "what does Dana love")).hits.flatMap(({ newer }) => newer);
  expect(await newerFor(noter)).toHaveLength(1);
  expect(await newerFor(writer)).toEqual([]);

  await say("My rent is 900 euros a month.");
  const raised = await say("My rent is 980 euros a month.");
  expect((await ask(writer, "how much is Dana's rent")).hits.slice(0, 2)).toMatchObject([
    { memory: { id: raised.id } },
    { newer: [{ id: raised.id }] },
  ]);
});

test("the last of many restatements comes first", async () => {
  const { agent, stored, answers } = await newScene();
  const writer = await agent();
  for (const branch of ["master", "trunk", "develop", "stable", "next", "the main line"])
    await stored(writer, `The default branch of the shop is ${branch}.`);
  expect(await answers(writer, "what is the shop's default branch", { limit: 1 })).toEqual([
    expect.stringContaining("main line"),
  ]);
});

test.each([
  [
    "The office wifi network is called Heron.",
    "The office wifi network is called Osprey.",
    "what is the wifi called",
  ],
  [
    "Dark mode is enabled in the kiosk app.",
    "Dark mode is disabled in the kiosk app.",
    "dark mode in the kiosk app",
  ],
])(
  "for a writer who settles too, the last to be stated comes first: %s",
  async (a, b, question) => {
    const { hub, second, old, update, write, answers } = await restated();
    await core.settleMemory(hub, second, { id: update.id, supersedes: [old.id] });
    for (const content of [a, b, a]) {
      await write(second, content);
      expect((await answers(second, question))[0]).toBe(content);
    }
  },
);

test("a batch that is sent again is all duplicates, though its items restate each other", async () => {
  const { hub, agent } = await newScene();
  const writer = await agent();
  const send = () =>
    core.rememberMany(
      hub,
      writer,
      [25, 100].map((size) => ({ content: LIMIT(size) })),
    );
  await send();
  expect(await send()).toMatchObject([
    { stored: { duplicate: true } },
    { stored: { duplicate: true } },
  ]);
});

test("in an answer about two subjects, each has its latest value first", async () => {
  const { first, stored, answers } = await restated();
  const times = ["07:15", "07:45", "08:05"].map((time) => `The ferry leaves at ${time}.`);
  for (const time of times) await stored(first, time);
  const found = await answers(first, "check the ferry time and the upload limit");
  expect(found.find((each) => times.includes(each))).toBe(times[2]);
  expect(found.find((each) => !times.includes(each))).toBe(LIMIT(100));
});

test("a question about the past marks what was restated, and gives a long history's last value alone", async () => {
  const { hub, first, old, ask } = await restated();
  const pastOf = async (query: string) =>
    (await ask(first, query)).hits.filter(({ past }) => past).map(({ memory }) => memory.content);
  expect(await pastOf("what was the upload limit before?")).toEqual([old.content]);
  await core.rememberMany(
    hub,
    first,
    Array.from({ length: 20 }, (_, n) => ({ content: `Queue depth is ${n}.`, key: "depth" })),
  );
  expect(
    (await pastOf("what was the queue depth before?")).filter((each) => each !== old.content),
  ).toEqual(["Queue depth is 18."]);
});
