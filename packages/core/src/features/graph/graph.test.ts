import { entityKey } from "@memhub/text";
import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { scoreFrom } from "../../../test/explanation.js";
import { eventually } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { inRoutineChange } from "../../ledger/change.js";
import { addToGraph, removeFromGraph } from "../../search/graph.js";
import { renewLater } from "./renew.js";

const DEPENDS = "checkout-api depends on ledger-db";
const OWNED = "ledger-db is owned by the storage team";
const ROTA = "The storage team answers in #vault-rota.";

test("a question reaches a memory two names away, but not across one that the caller can't read", async () => {
  const { agent, stored, ask, answers } = await newScene();
  const [insider, mate] = [await agent(), await agent()];
  await stored(insider, DEPENDS);
  await stored(insider, OWNED, { scope: "AGENT" });
  await stored(insider, ROTA);
  await stored(insider, "The design team answers in #pixel-rota.");

  const { hits } = await ask(insider, "checkout");
  expect(hits.map(({ memory }) => memory.content)).toEqual([DEPENDS, OWNED, ROTA]);
  expect(hits[2]?.explanation).toMatchObject({ hops: 2, bm25: null });
  for (const { score, explanation } of hits) expect(score).toBeCloseTo(scoreFrom(explanation));
  expect(await answers(mate, "checkout")).toEqual([DEPENDS]);
  expect(await answers(insider, "recipes for lentil soup")).toEqual([]);
});

const CHANCE = [
  "Send requests for leave a week ahead.",
  "The gateway drops requests over a megabyte.",
  "We answer press requests in writing.",
  "All refund requests need a receipt.",
  "A crawler made most of last night's requests.",
  "For parking, requests go to reception.",
  "Our caterer takes dietary requests.",
  "Some customers' feature requests are on the roadmap.",
  "Each pod requests two cores.",
  "The band plays no requests.",
];

test.each([
  ["opens both sentences", "Turnstile squashes pull requests.", "Turnstile is Noor's."],
  ["is in small letters", "Pull requests are squashed by zorbot.", "Noor looks after zorbot."],
  ["is Chinese", "Pull requests 由犀牛合并。", "犀牛归小孟管。"],
])(
  "a name that %s lifts a memory over chance matches, but not over the best",
  async (_, first, linked) => {
    const { admin, stored, answers } = await newScene();
    await stored(admin, first);
    await stored(admin, linked);
    for (const text of CHANCE) await stored(admin, text);
    const found = await answers(admin, "who owns what squashes pull requests");
    expect([found[0], found[5]]).toEqual([first, linked]);
  },
);

test("a name that many memories have links none, and those that the caller can't read don't count", async () => {
  const { agent, stored, answers } = await newScene();
  const [insider, mate] = [await agent(), await agent()];
  await stored(mate, DEPENDS);
  await stored(mate, OWNED);
  for (let n = 0; n < 16; n++)
    await stored(insider, `ledger-db had ${n} faults.`, { scope: "AGENT" });
  expect(await answers(mate, "checkout")).toEqual([DEPENDS, OWNED]);
  expect(await answers(insider, "checkout")).toEqual([DEPENDS]);
});

test("notes in a thread are linked, and the turns of a conversation aren't", async () => {
  const { admin, stored, answers } = await newScene();
  await stored(admin, DEPENDS, { thread: "run 1" });
  await stored(admin, OWNED, { thread: "run 2" });
  await stored(admin, "Dana: ledger-db ruined my weekend.", { thread: "chat" });
  expect(await answers(admin, "checkout")).toEqual([DEPENDS, OWNED]);
});

test("a word that may be a name is no entity until some memory is sure of it", async () => {
  const { hub, admin, stored } = await newScene();
  const find = () => core.findEntity(hub, admin, { name: "Heron" });
  await stored(admin, "Heron ships on Fridays.");
  expect(await find()).toBeNull();
  await stored(admin, "We roll back Heron by hand.");
  expect(await find()).toMatchObject({ name: "Heron", memoryCount: 2 });
});

test("a plural is the same entity, under either name", async () => {
  const { hub, admin, stored } = await newScene();
  await stored(admin, "Scale the StatefulSets down.");
  await stored(admin, "Each StatefulSet has a disk.");
  for (const name of ["statefulsets", "StatefulSets", "statefulset"]) {
    expect(await core.findEntity(hub, admin, { name })).toMatchObject({ memoryCount: 2 });
  }
});

test("an earlier release's graph loses its junk, and keeps its relations", async () => {
  const { hub, admin, tenant, stored } = await newScene();
  const { id } = await stored(admin, "cart-api runs on Heroku, beside tax-api.");
  await inRoutineChange(hub, admin, async (change) => {
    await removeFromGraph(change.tx, id);
    const entities = ["cart-api", "heroku", "beside"].map((name) => ({
      name,
      key: entityKey(name),
      kind: "CONCEPT" as const,
    }));
    const relations = [{ subject: "cartapi", predicate: "runs on", object: "heroku" }];
    addToGraph(change, id, { graph: { entities, relations, possible: [] }, personal: [] });
    await change.tx.$executeRaw`UPDATE memories SET graphed = false`;
    await renewLater(hub, change.tx, tenant.id);
  });
  await eventually(async () =>
    expect(await core.findEntity(hub, admin, { name: "beside" })).toBeNull(),
  );
  const cart = (await core.findEntity(hub, admin, { name: "cart-api" }))!;
  const { relations } = await core.neighbourhoodOf(hub, admin, cart);
  expect(relations.map((each) => `${each.predicate} ${each.object.name}`)).toEqual([
    "runs on heroku",
    "mentioned with tax-api",
  ]);
});

test("an entity and its neighbourhood are as visible as the memories behind them", async () => {
  const { hub, agent, stored } = await newScene();
  const [insider, mate] = [await agent(), await agent()];
  const depends = await stored(insider, DEPENDS);
  await stored(insider, OWNED, { scope: "AGENT" });
  const around = async (caller: core.Caller, hops: number) => {
    const { id } = (await core.findEntity(hub, caller, { name: "Checkout API" }))!;
    const { relations } = await core.neighbourhoodOf(hub, caller, { id, hops });
    return relations.map((r) => `${r.subject.name} > ${r.predicate} > ${r.object.name}`);
  };
  const first = "checkout-api > mentioned with > ledger-db";
  expect(await around(insider, 1)).toEqual([first]);
  expect(await around(insider, 2)).toEqual([first, "ledger-db > mentioned with > storage team"]);
  expect(await around(mate, 2)).toEqual([first]);
  expect(await core.findEntity(hub, mate, { name: "storage team" })).toBeNull();

  await core.updateMemory(hub, insider, {
    id: depends.id,
    content: "checkout-api depends on cart-cache",
  });
  expect(await around(mate, 2)).toEqual(["cart-cache > mentioned with > checkout-api"]);
  await core.forgetMemory(hub, insider, { id: depends.id });
  expect((await core.listEntities(hub, mate, {})).nodes).toEqual([]);
});

test("spellings of a name are one entity, named only from what the caller reads", async () => {
  const { hub, agent, stored } = await newScene();
  const [insider, mate] = [await agent(), await agent()];
  await stored(insider, "The Auth Service signs sessions.", { scope: "AGENT" });
  await stored(insider, "The Auth Service is written in Go.", { scope: "AGENT" });
  await stored(insider, "Restart auth-service after a config change.");
  const find = (caller: core.Caller) => core.findEntity(hub, caller, { name: "AUTH_SERVICE" });
  expect(await find(insider)).toMatchObject({ name: "Auth Service", memoryCount: 3 });
  expect(await find(mate)).toMatchObject({ name: "auth-service", memoryCount: 1 });
});

test("an entity lists the memories that it counts, without others' private ones", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const ada = await agent();
  await stored(ada, "Restart auth-service slowly.", { scope: "AGENT" });
  const own = await stored(admin, "I once broke auth-service.", { scope: "AGENT" });
  const shared = await stored(ada, "auth-service signs sessions.");
  const { id } = (await core.findEntity(hub, admin, { name: "auth-service" }))!;
  const first = await core.listMentioning(hub, admin, id, { first: 1 });
  const rest = await core.listMentioning(hub, admin, id, { after: first.pageInfo.endCursor });
  expect([...first.nodes, ...rest.nodes]).toMatchObject([{ id: shared.id }, { id: own.id }]);
});

test("a merge holds for stored memories, new ones and questions", async () => {
  const { hub, admin, stored, answers } = await newScene();
  await stored(admin, DEPENDS);
  await stored(admin, "books-store is owned by the storage team");
  const idOf = async (name: string) => (await core.findEntity(hub, admin, { name }))!.id;
  const [id, intoId] = [await idOf("books-store"), await idOf("ledger-db")];
  expect(await core.mergeEntities(hub, admin, { id, intoId })).toMatchObject({ name: "ledger-db" });

  await stored(admin, "books-store runs on postgres-db");
  expect(await idOf("books-store")).toBe(intoId);
  expect((await core.neighbourhoodOf(hub, admin, { id: intoId })).relations).toHaveLength(3);
  const { nodes } = await core.listMemories(hub, admin, { filter: { entityIds: [intoId] } });
  expect(nodes).toHaveLength(3);
  expect(await answers(admin, "checkout")).toContain("books-store is owned by the storage team");
});

test("entities are paged with the most mentioned first, and searched by part of a name", async () => {
  const { hub, admin, stored } = await newScene();
  await stored(admin, DEPENDS);
  await stored(admin, OWNED);
  const page = await core.listEntities(hub, admin, { first: 1 });
  const rest = await core.listEntities(hub, admin, { after: page.pageInfo.endCursor });
  expect([...page.nodes, ...rest.nodes].map(({ name }) => name)).toEqual([
    "ledger-db",
    "checkout-api",
    "storage team",
  ]);
  expect(
    await (await core.listEntities(hub, admin, { search: "STOR", kind: "TEAM" })).totalCount(),
  ).toBe(1);
  expect((await core.listEntities(hub, admin, { search: "%" })).nodes).toEqual([]);
});

test("an undone merge gives back the graph as it was, with what had been merged before", async () => {
  const { hub, admin, stored, person } = await newScene();
  for (const text of [
    DEPENDS,
    "ledger-db depends on books-store",
    "tome-store runs on postgres-db",
    "books-store is owned by the storage team",
  ]) {
    await stored(admin, text);
  }
  const idOf = async (name: string) => (await core.findEntity(hub, admin, { name }))!.id;
  const [tome, books, ledger] = [
    await idOf("tome-store"),
    await idOf("books-store"),
    await idOf("ledger-db"),
  ];
  const graph = async () => [
    (await core.listEntities(hub, admin, {})).nodes,
    new Set((await core.neighbourhoodOf(hub, admin, { id: ledger, hops: 2 })).relations),
  ];
  await core.mergeEntities(hub, admin, { id: tome, intoId: books });
  const before = await graph();
  await core.mergeEntities(hub, admin, { id: books, intoId: ledger });
  const merged = await core.findMergedEntities(hub, admin, [ledger]);
  expect(new Set(merged.map((each) => each.merged.name))).toEqual(
    new Set(["tome-store", "books-store"]),
  );
  expect(await core.findMergedEntities(hub, await person("VIEWER"), [ledger])).toEqual([]);

  await core.unmergeEntity(hub, admin, { id: books });
  expect(await graph()).toEqual(before);
  expect(await idOf("tome-store")).toBe(books);
  await expect(core.unmergeEntity(hub, admin, { id: books })).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
});
