import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newScene } from "../../../test/scene.js";

const DEPENDS = "checkout depends on ledger-db";
const OWNED = "ledger-db is owned by the storage team";
const ROTA = "The storage team answers in #vault-rota.";
const QUESTION = "who do I page when checkout is down";

test("a question reaches a memory two relations away, but not across one that the caller can't read", async () => {
  const { agent, stored, ask, answers } = await newScene();
  const [insider, mate] = [await agent(), await agent()];
  await stored(insider, DEPENDS);
  await stored(insider, OWNED, { scope: "AGENT" });
  await stored(insider, ROTA);
  await stored(insider, "The design team answers in #pixel-rota.");

  const { hits } = await ask(insider, QUESTION);
  expect(hits.map(({ memory }) => memory.content)).toEqual([DEPENDS, OWNED, ROTA]);
  expect(hits[2]?.explanation).toMatchObject({ hops: 2, bm25: null });
  expect(await answers(mate, QUESTION)).toEqual([DEPENDS]);
});

test("an entity and its neighbourhood are as visible as the memories behind them", async () => {
  const { hub, agent, stored } = await newScene();
  const [insider, mate] = [await agent(), await agent()];
  const depends = await stored(insider, DEPENDS);
  await stored(insider, OWNED, { scope: "AGENT" });
  const around = async (caller: core.Caller, hops: number) => {
    const { id } = (await core.findEntity(hub, caller, { name: "Checkout" }))!;
    const { relations } = await core.neighbourhoodOf(hub, caller, { id, hops });
    return relations.map((r) => `${r.subject.name} > ${r.predicate} > ${r.object.name}`);
  };
  const first = "checkout > depends on > ledger-db";
  expect(await around(insider, 1)).toEqual([first]);
  expect(await around(insider, 2)).toEqual([first, "ledger-db > owned by > storage team"]);
  expect(await around(mate, 2)).toEqual([first]);
  expect(await core.findEntity(hub, mate, { name: "storage team" })).toBeNull();

  await core.updateMemory(hub, insider, {
    id: depends.id,
    content: "checkout depends on cart-cache",
  });
  expect(await around(mate, 2)).toEqual(["checkout > depends on > cart-cache"]);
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

test("a merge holds for stored memories, new ones and questions", async () => {
  const { hub, admin, stored, answers } = await newScene();
  await stored(admin, DEPENDS);
  await stored(admin, "books-store is owned by the storage team");
  const idOf = async (name: string) => (await core.findEntity(hub, admin, { name }))!.id;
  const [id, intoId] = [await idOf("books-store"), await idOf("ledger-db")];
  expect(await core.mergeEntities(hub, admin, { id, intoId })).toMatchObject({ name: "ledger-db" });

  await stored(admin, "books-store runs on postgres-main");
  expect(await idOf("books-store")).toBe(intoId);
  expect((await core.neighbourhoodOf(hub, admin, { id: intoId })).relations).toHaveLength(3);
  const { nodes } = await core.listMemories(hub, admin, { filter: { entityIds: [intoId] } });
  expect(nodes).toHaveLength(3);
  expect(await answers(admin, QUESTION)).toContain("books-store is owned by the storage team");
});

test("entities are paged with the most mentioned first, and searched by part of a name", async () => {
  const { hub, admin, stored } = await newScene();
  await stored(admin, DEPENDS);
  await stored(admin, OWNED);
  const page = await core.listEntities(hub, admin, { first: 1 });
  const rest = await core.listEntities(hub, admin, { after: page.pageInfo.endCursor });
  expect([...page.nodes, ...rest.nodes].map(({ name }) => name)).toEqual([
    "ledger-db",
    "checkout",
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
    "tome-store runs on postgres-main",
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
