import { expect, test } from "vitest";
import { fill, foundCompany, reorganise } from "../../../test/company.js";
import * as core from "../../../test/core.js";
import { follow, followMemories, pagedEvents, take, told } from "../../../test/feeds.js";
import { outcomeOf } from "../../../test/outcome.js";
import { mayRead, type Note } from "../../../test/permission-model.js";
import { newScene } from "../../../test/scene.js";

test("a stream, a resumed stream and pages of any size give the same events", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  const live = await followMemories(hub, ada);
  for (const word of ["amber", "birch", "cedar", "delta"]) await stored(ada, word);

  const events = await take(live, 4);
  expect(told(events).map(([, content]) => content)).toEqual(["amber", "birch", "cedar", "delta"]);
  for (const first of [1, 3, 500]) expect(await pagedEvents(hub, ada, { first })).toEqual(events);
  const resumed = await followMemories(hub, ada, { after: events[1]!.cursor });
  expect(await take(resumed, 2)).toEqual(events.slice(2));
});

test("an event read later still names the revision that it left", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  const { id } = await stored(ada, "amber");
  await core.updateMemory(hub, ada, { id, content: "birch" });
  await core.forgetMemory(hub, ada, { id });
  expect(await pagedEvents(hub, ada, {})).toMatchObject(
    [1, 2, null].map((revision) => ({ revision })),
  );
});

test("a list's feedCursor leads to exactly what the list lacks", async () => {
  const { hub, agent, stored } = await newScene();
  const ada = await agent();
  await stored(ada, "amber");
  const { feedCursor } = await core.listMemories(hub, ada, {});
  await stored(ada, "birch");
  const stream = await followMemories(hub, ada, { after: feedCursor });
  expect(told(await take(stream))).toEqual([["created", "birch"]]);
});

test("each filter lets through its own memories and no others", async () => {
  const { hub, agent, stored } = await newScene();
  const [ada, bob] = [await agent("platform", "CROSS_FLEET"), await agent("billing")];
  const since = await core.feedCursor(hub, ada);
  await stored(ada, "amber", { type: "DECISION", tags: ["db"], scope: "ORG", project: "one" });
  const { id } = await stored(bob, "Write to kim@example.com about auth-service.", {
    type: "FACT",
    project: "two",
    key: "contact",
    thread: "t1",
    source: "wiki/page",
    importance: 1,
  });
  const [entity] = (await core.listEntities(hub, ada, { search: "auth-service" })).nodes;

  const filters = [
    { ids: [id] },
    { types: ["FACT" as const] },
    { scopes: ["TEAM" as const] },
    { fleets: ["billing"] },
    { authorIds: [bob.id] },
    { authors: [bob.name] },
    { minImportance: 1 },
    { entityIds: [entity!.id] },
    { hasPii: true },
    { piiKinds: ["EMAIL" as const] },
    { key: "contact" },
    { search: "write" },
    { project: "two" },
    { thread: "t1" },
    { sourcePrefix: "wiki/" },
  ];
  for (const filter of filters) {
    const events = await pagedEvents(hub, ada, { filter, after: since });
    expect({ filter, ids: events.map(({ memoryId }) => memoryId) }).toEqual({ filter, ids: [id] });
  }
  const tagged = await pagedEvents(hub, ada, { filter: { tags: ["DB"] } });
  expect(told(tagged)).toEqual([["created", "amber"]]);
  expect(await pagedEvents(hub, ada, { filter: { createdBefore: new Date(0) } })).toEqual([]);
});

test("a memory arrives when promoted into view, and leaves as an id without content", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const [ada, bob] = [await agent("platform", "CROSS_FLEET"), await agent("billing")];
  const stream = await followMemories(hub, bob);
  const { id } = await stored(ada, "amber");
  await core.promoteMemory(hub, ada, { id, scope: "ORG" });
  expect(told(await take(stream))).toEqual([["promoted", "amber"]]);

  await core.promoteMemory(hub, ada, { id, scope: "TEAM" });
  await core.updateMemory(hub, ada, { id, content: "birch" });
  const other = await stored(ada, "cedar", { scope: "ORG" });
  expect(await take(stream, 2)).toMatchObject([{ memoryId: id, memory: null }, { memory: other }]);
  await core.forgetMemory(hub, ada, { id: other.id });
  await core.eraseMemory(hub, admin, other.id);
  await stored(bob, "delta");
  expect(told(await take(stream, 2))).toEqual([
    ["forgotten", null],
    ["created", "delta"],
  ]);
});

test("a filter on words doesn't tell what a memory says since it was hidden", async () => {
  const { hub, agent, stored } = await newScene();
  const [ada, bob] = [await agent(), await agent()];
  const { id } = await stored(ada, "amber");
  await core.promoteMemory(hub, ada, { id, scope: "AGENT" });
  await core.updateMemory(hub, ada, { id, content: "merger" });

  const guess = (search: string) => pagedEvents(hub, bob, { filter: { search } });
  expect(told(await guess("amber"))).toEqual([
    ["created", null],
    ["promoted", null],
  ]);
  expect(await guess("merger")).toEqual(await guess("amber"));
  expect(await pagedEvents(hub, bob, { question: "merger" })).toEqual([]);
});

test("held and private memories stay out of others' feeds, and a released one arrives", async () => {
  const { hub, agent, stored, policy, inbox, approve } = await newScene();
  const [ada, bob] = [await agent(), await agent()];
  await policy({ kind: "EMAIL", scope: "TEAM", action: "HOLD" });
  await stored(ada, "amber", { scope: "AGENT" });
  expect(await stored(ada, "Ask kim@example.com.")).toMatchObject({ status: "HELD" });
  expect(await pagedEvents(hub, bob)).toEqual([]);
  expect(await pagedEvents(hub, ada)).toHaveLength(2);

  await approve((await inbox())[0]!);
  expect(told(await pagedEvents(hub, bob))).toEqual([["released", "Ask kim@example.com."]]);
});

test("a lowered tier and a revoked grant count on an open stream", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const [ada, bob] = [await agent("platform"), await agent("billing", "CROSS_FLEET")];
  const stream = await followMemories(hub, bob);
  const heard = async (word: string) => {
    await stored(ada, word);
    const { id } = await stored(bob, `${word}mark`);
    const [first] = await take(stream);
    if (first!.memoryId !== id) await take(stream);
    return first!.memoryId !== id;
  };

  expect(await heard("amber")).toBe(true);
  await core.setAgentTrust(hub, admin, { agentId: bob.id, trust: "STANDARD" });
  expect(await heard("birch")).toBe(false);
  const grant = await core.grantFleetAccess(hub, admin, { reader: "billing", source: "platform" });
  expect(await heard("cedar")).toBe(true);
  await core.revokeFleetGrant(hub, admin, grant.id);
  expect(await heard("delta")).toBe(false);
});

test("a viewer's feed is masked, and an agent's leaves a receipt", async () => {
  const { hub, admin, agent, person, stored } = await newScene();
  const [ada, bob, viewer] = [await agent(), await agent(), await person("VIEWER")];
  const [seen, shown] = [await followMemories(hub, viewer), await followMemories(hub, bob)];
  const { id } = await stored(ada, "Ask kim@example.com.");

  expect(JSON.stringify(await take(seen))).not.toContain("kim@");
  expect(told(await take(shown))).toEqual([["created", "Ask kim@example.com."]]);
  expect((await core.listReceipts(hub, admin, {})).nodes).toMatchObject([
    { actorId: bob.id, kind: "FEED", items: [{ memoryId: id, revision: 1 }] },
  ]);
});

test("people follow the inbox and the audit chain, and agents may not", async () => {
  const { hub, agent, person, stored, approve } = await newScene();
  const [ada, reviewer] = [await agent(), await person("REVIEWER")];
  const reviews = await follow(hub, reviewer, core.reviewFeed(reviewer));
  const audit = core.auditFeed(reviewer, { actions: ["memory.promoted"] });
  const promotions = await follow(hub, reviewer, audit);
  const { id } = await stored(ada, "amber");
  const { review } = await core.promoteMemory(hub, ada, { id, scope: "ORG" });
  await approve(review!);

  expect(await take(reviews, 2)).toMatchObject([
    { action: "review.opened", review: { id: review!.id } },
    { review: { status: "APPROVED" } },
  ]);
  expect(await take(promotions)).toMatchObject([{ targetId: id }]);
  for (const feedFor of [core.reviewFeed, core.auditFeed]) {
    expect(await outcomeOf((async () => feedFor(ada))())).toBe("FORBIDDEN");
  }
});

test("in a random company, every member's feed agrees with the permission table", async () => {
  const company = await foundCompany(5);
  const { hub, members, notes, grants, signIn } = company;
  await fill(company);
  await reorganise(company);
  const lifeOf = (note: Note): Note[] => [
    ...note.revisions.map(({ scope, fleet, minTrust }) => ({
      ...note,
      scope,
      fleet,
      minTrust,
      status: "ACTIVE" as const,
    })),
    ...(note.status === "ACTIVE" ? [] : [note]),
  ];

  // `fill` records a change of status under the first audience, also where it has widened that.
  const plain = notes.filter(({ status, revisions }) => status === "ACTIVE" || !revisions[1]);
  for (const member of members) {
    const events = await pagedEvents(hub, await signIn(member.secret), { first: 500 });
    const may = (note?: Note) => note !== undefined && mayRead(member, note, grants);
    for (const note of plain) {
      const expected = lifeOf(note).flatMap((after, step, life) =>
        may(life[step - 1]) || may(after) ? [may(after) && may(note)] : [],
      );
      const about = events.filter(({ memoryId }) => memoryId === note.id);
      expect(about.map(({ memory }) => memory !== null)).toEqual(expected);
    }
  }
});
