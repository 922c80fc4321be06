import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newTenant } from "../../../test/hub.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { sessionCaller } from "../identity/sessions.js";

const content = "Backups run nightly from the replica.";
const other = "Invoices go out on Mondays.";

async function oneMemory(input = {}) {
  const tenant = await newTenant();
  const { hub, admin } = tenant;
  const { memory } = await core.remember(hub, admin, { content, ...input });
  const edit = (change: object) => core.updateMemory(hub, admin, { id: memory.id, ...change });
  return { ...tenant, memory, edit };
}

test("an edit keeps the revision before, with its editor and the interval in which it held", async () => {
  const { hub, admin, agent, memory } = await oneMemory();
  const editor = await agent("platform", "ADMIN");
  const edited = await core.updateMemory(hub, editor, { id: memory.id, content: other });
  expect(edited).toMatchObject({ revision: 2, author: memory.author, createdAt: memory.createdAt });
  const { updatedAt } = edited;
  expect(await core.findRevisions(hub, admin, [memory.id])).toMatchObject([
    { content: other, editor: { id: editor.id }, validFrom: updatedAt, validTo: null },
    { content, editor: { id: admin.id }, validFrom: memory.createdAt, validTo: updatedAt },
  ]);
});

test("an edited memory is found by its new text and not by its old", async () => {
  const { hub, admin, edit } = await oneMemory();
  await edit({ content: other });
  expect((await core.recall(hub, admin, { query: content })).hits).toEqual([]);
  expect((await core.recall(hub, admin, { query: "invoices" })).hits).toHaveLength(1);
});

test("a field that is left out stays, and null clears it", async () => {
  const given = { title: "Ledger", metadata: { a: 1 }, expiresAt: new Date("2999-01-01") };
  const { edit } = await oneMemory(given);
  expect(await edit({ content: other })).toMatchObject(given);
  const cleared = await edit({ title: null, metadata: null, expiresAt: null });
  expect(cleared).toMatchObject({ content: other, metadata: null, expiresAt: null });
  expect(cleared.title).not.toBe(given.title);
});

test("an edit that changes nothing makes no revision", async () => {
  const { edit } = await oneMemory({ tags: ["db"], metadata: { b: 1, a: 2 } });
  const same = { content, tags: ["DB"], metadata: { a: 2, b: 1 } };
  expect(await edit(same)).toMatchObject({ revision: 1 });
});

test("concurrent edits of different fields are all kept", async () => {
  const { hub, admin, memory, edit } = await oneMemory();
  const changes = [{ content: other }, { title: "Ledger" }, { tags: ["db"] }, { metadata: 1 }];
  await Promise.all(changes.map(edit));
  expect(await core.findMemories(hub, admin, [memory.id])).toMatchObject([
    Object.assign({ revision: 5 }, ...changes),
  ]);
});

test("of concurrent edits that expect one revision, one wins", async () => {
  const { edit } = await oneMemory();
  const outcomes = await Promise.all(
    ["a", "b", "c"].map((title) => outcomeOf(edit({ title, expectedRevision: 1 }))),
  );
  expect(outcomes.toSorted()).toEqual(["CONFLICT", "CONFLICT", "OK"]);
});

test("two memories edited into each other's text at once are both refused", async () => {
  const { hub, admin, edit } = await oneMemory();
  const { id } = (await core.remember(hub, admin, { content: other })).memory;
  // Without the model, nothing puts the two edits out of step.
  const embedder = { embedPassages: async () => [] } as unknown as core.Hub["embedder"];
  const { id: first } = await edit({});
  for (let round = 0; round < 10; round++) {
    const swap = [
      core.updateMemory({ ...hub, embedder }, admin, { id: first, content: other }),
      core.updateMemory({ ...hub, embedder }, admin, { id, content }),
    ];
    expect(await Promise.all(swap.map(outcomeOf))).toEqual(["CONFLICT", "CONFLICT"]);
  }
});

test("of memories edited into one text at once, one gets it", async () => {
  const { hub, admin } = await newTenant();
  const texts = [content, other, "The office closes in August.", "Tea is in the top cupboard."];
  const written = await Promise.all(texts.map((t) => core.remember(hub, admin, { content: t })));
  const outcomes = await Promise.all(
    written.map(({ memory: { id } }) =>
      outcomeOf(core.updateMemory(hub, admin, { id, content: "Lunch is at noon." })),
    ),
  );
  expect(outcomes.toSorted()).toEqual(["CONFLICT", "CONFLICT", "CONFLICT", "OK"]);
});

test("an edit passes the checks of a first write", async () => {
  const { edit } = await oneMemory();
  expect(await outcomeOf(edit({ content: "x".repeat(32_001) }))).toBe("LIMIT_EXCEEDED");
  expect(await outcomeOf(edit({ metadata: ["\0"] }))).toBe("BAD_USER_INPUT");
  expect(await outcomeOf(edit({ type: "RULE" }))).toBe("BAD_USER_INPUT");
  expect(await outcomeOf(edit({ id: "not an id\0" }))).toBe("NOT_FOUND");
  expect(await edit({})).toMatchObject({ revision: 1, content });
});

test("an edit in the console keeps the personal data that was masked there", async () => {
  const { hub, admin, stored, read } = await newScene();
  const given = (the: string) => ({
    content: `Customer Maria Lopez gets ${the} invoice at ann@example.org.`,
    title: `Maria and ${the} invoice`,
    metadata: { cc: "bob@example.org", note: the },
  });
  const { id } = await stored(admin, "", { ...given("teh"), tags: ["maria", "teh"] });
  const inConsole = await sessionCaller(hub, (await core.signIn(hub, admin)).token);
  const { content, title, metadata, tags } = (await read(inConsole, id))!;
  const shown = JSON.stringify({ content, title, metadata, tags });
  expect(shown).not.toMatch(/maria|example/i);
  await core.updateMemory(hub, inConsole, { id, ...JSON.parse(shown.replaceAll("teh", "the")) });
  expect(await read(admin, id)).toMatchObject({ ...given("the"), tags: ["the", "maria"] });
});
