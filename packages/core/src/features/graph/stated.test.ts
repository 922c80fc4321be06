import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { eventually, outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

const NOTE = "It won't start without ledger-db.";
const needs = { subject: "checkout", predicate: "Depends_On", object: "ledger-db" };

async function stating() {
  const scene = await newScene();
  const { hub, admin } = scene;
  return {
    ...scene,
    edit: (id: string, change: object) => core.updateMemory(hub, admin, { id, ...change }),
    around: async (name: string, caller: core.Caller = admin) => {
      const entity = await core.findEntity(hub, caller, { name });
      const { relations = [] } = entity ? await core.neighbourhoodOf(hub, caller, entity) : {};
      return relations.map((r) => `${r.subject.name} ${r.predicate} ${r.object.name}`);
    },
  };
}

test("a stated name needn't stand in the text to be an entity and be found, and its kind wins", async () => {
  const { hub, admin, stored, answers, around } = await stating();
  await stored(admin, NOTE, {
    relations: [needs],
    entities: [{ name: "Ledger DB", kind: "TOOL" }],
  });
  expect(await around("checkout")).toEqual(["checkout depends on Ledger DB"]);
  expect(await core.findEntity(hub, admin, { name: "ledger-db" })).toMatchObject({ kind: "TOOL" });
  expect(await answers(admin, "checkout")).toEqual([NOTE]);
});

test("an edit keeps what was stated, unless it drops a name, or states otherwise", async () => {
  const { admin, stored, edit, around } = await stating();
  const { id } = await stored(admin, NOTE, { relations: [needs] });
  expect(await edit(id, { relations: [needs] })).toMatchObject({ revision: 1 });
  await edit(id, { content: "It can't start without ledger-db." });
  expect(await around("checkout")).toEqual(["checkout depends on ledger-db"]);
  await edit(id, { content: "It can't start without cart-db." });
  expect(await around("checkout")).toEqual([]);
  await edit(id, { relations: [{ ...needs, object: "cart-db" }] });
  expect(await around("checkout")).toEqual(["checkout depends on cart-db"]);
  await edit(id, { relations: null });
  expect(await around("checkout")).toEqual([]);
});

test("a repeat adds relations to its twin, and one without them takes none away", async () => {
  const { admin, stored, around } = await stating();
  const { id } = await stored(admin, NOTE);
  for (const more of [{ relations: [needs] }, { relations: [needs] }, {}]) {
    expect(await stored(admin, NOTE, more)).toMatchObject({ id, revision: 2 });
  }
  expect(await around("checkout")).toEqual(["checkout depends on ledger-db"]);
});

test.each([
  ["LIMIT_EXCEEDED", { entities: Array.from({ length: 25 }, (_, n) => ({ name: `n${n}` })) }],
  ["LIMIT_EXCEEDED", { relations: [{ ...needs, predicate: "x".repeat(61) }] }],
  ["BAD_USER_INPUT", { entities: [{ name: "--" }] }],
  ["BAD_USER_INPUT", { relations: [{ ...needs, predicate: " " }] }],
  ["SECRET_DETECTED", { entities: [{ name: `ghp_${"wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"}` }] }],
])("what is stated is checked like the text: %s", async (code, more) => {
  const { admin, write } = await stating();
  expect(await outcomeOf(write(admin, NOTE, more))).toBe(code);
});

test("personal data in a name or a predicate is hidden from viewers, and goes with its memory", async () => {
  const { hub, admin, stored, person, around, answers, tablesHolding } = await stating();
  const viewer = await person("VIEWER");
  const { id, pii } = await stored(admin, NOTE, {
    relations: [
      { ...needs, subject: "quokka@example.org" },
      { ...needs, predicate: "mails wom_bat@example.org of" },
    ],
  });
  expect(pii).toEqual(["EMAIL"]);
  expect(await around("ledger-db")).toHaveLength(2);
  expect(await around("ledger-db", viewer)).toEqual([]);
  expect(await answers(viewer, "quokka")).toEqual([]);
  await core.eraseMemory(hub, admin, id);
  expect(await tablesHolding("quokka@")).toEqual([]);
});

test("a policy that masks personal data masks what is stated, and a marker is no entity", async () => {
  const { hub, admin, stored, policy, tablesHolding } = await stating();
  const relations = [{ ...needs, subject: "quokka@example.org" }];
  await stored(admin, NOTE, { relations });
  await policy({ kind: "EMAIL", scope: "TEAM", action: "MASK" });
  await core.rescanMemories(hub, admin);
  await stored(admin, `${NOTE} Really.`, { relations });
  await eventually(async () => expect(await tablesHolding("quokka")).toEqual([]));
  expect((await core.listEntities(hub, admin, {})).nodes).toMatchObject([{ name: "ledger-db" }]);
});

test("all of an entity's relations are paged, past those that are drawn, and none that is hidden", async () => {
  const { hub, agent, stored } = await newScene();
  const [ada, outsider] = [await agent("platform"), await agent("billing")];
  const uses = (object: string) => ({ subject: "gateway", predicate: "uses", object });
  const names = Array.from({ length: 45 }, (_, n) => `store-${n}`);
  for (let start = 0; start < names.length; start += 9)
    await stored(ada, `Part ${start}.`, { relations: names.slice(start, start + 9).map(uses) });
  await stored(outsider, "Elsewhere.", { relations: [uses("vault")] });

  const { id } = (await core.findEntity(hub, ada, { name: "gateway" }))!;
  const page = await core.listRelations(hub, ada, id, { first: 30 });
  const rest = await core.listRelations(hub, ada, id, { after: page.pageInfo.endCursor });
  const listed = [...page.nodes, ...rest.nodes].map(({ object }) => object.name);
  expect(listed.toSorted()).toEqual(names.toSorted());
  expect(await page.totalCount()).toBe(45);
});
