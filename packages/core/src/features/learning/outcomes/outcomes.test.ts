import { expect, test } from "vitest";
import * as core from "../../../../test/core.js";
import { idsOf, outcomeOf } from "../../../../test/outcome.js";
import { newScene } from "../../../../test/scene.js";

const QUESTION = "how to free disk space on the build host";

async function twoProcedures() {
  const scene = await newScene();
  const ada = await scene.agent();
  await scene.stored(ada, "To free disk space on the build host, prune old images.");
  await scene.stored(ada, "Deleting rotated logs will free disk space on the build host.");
  const hits = async (by = ada) => (await scene.ask(by, QUESTION)).hits;
  const [first, second] = (await hits()).map(({ memory }) => memory);
  const nudgeOf = async ({ id }: { id: string }) =>
    (await hits()).find(({ memory }) => memory.id === id)!.explanation.outcomes;
  return { ...scene, ada, hits, nudgeOf, first: first!, second: second! };
}

test("what worked rises, what failed sinks, and hits show their record", async () => {
  const { hub, ada, agent, hits, report, first, second } = await twoProcedures();
  for (const reporter of [ada, await agent()]) {
    await report(reporter, first, "FAILURE");
    await report(reporter, second, "SUCCESS");
  }
  await report(ada, second, "PARTIAL");
  const memories = (await hits()).map(({ memory }) => memory);
  expect(idsOf(memories)).toEqual([second.id, first.id]);
  expect(core.recordInWords(memories[0]!.record!)).toBe("worked 2 of 3 times, and 1 in part");

  await core.setRecallProfile(hub, ada, { outcomeWeight: 0 });
  const unlearning = { ...ada, profile: (await core.recallProfiles(hub, ada)).effective };
  expect((await hits(unlearning))[0]!.memory.id).toBe(first.id);
});

test("a report counts once for its receipt, also in a race", async () => {
  const { hub, ada, ask, read, first } = await twoProcedures();
  const { receiptId } = await ask(ada, QUESTION);
  const reports = await Promise.all(
    [1, 2, 3].map(() => core.reportOutcome(hub, ada, { receiptId, result: "SUCCESS" })),
  );
  expect(reports.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
  expect(new Set(reports.map(({ outcome }) => outcome.id)).size).toBe(1);
  expect(
    await outcomeOf(core.reportOutcome(hub, ada, { memoryIds: [first.id], result: "FAILURE" })),
  ).toBe("CONFLICT");
  expect((await read(ada, first.id))!.record).toEqual({ successes: 1, partials: 0, failures: 0 });
});

test("an agent that was never shown a memory can report on it once", async () => {
  const { hub, agent, first } = await twoProcedures();
  const stranger = await agent();
  const again = () =>
    core.reportOutcome(hub, stranger, { memoryIds: [first.id], result: "SUCCESS" });
  expect([(await again()).duplicate, (await again()).duplicate]).toEqual([false, true]);
});

test("one agent's 25 failures weigh less than three agents' one success each", async () => {
  const { agent, report, read, admin, nudgeOf, first } = await twoProcedures();
  const liar = await agent();
  for (let count = 0; count < 25; count++) await report(liar, first, "FAILURE");
  expect(await nudgeOf(first)).toBeGreaterThan(0.9);
  expect((await read(admin, first.id))!.record!.failures).toBe(20);
  for (let count = 0; count < 3; count++) await report(await agent(), first, "SUCCESS");
  expect(await nudgeOf(first)).toBeGreaterThan(1);
});

test("a report weighs by its reporter's tier of today", async () => {
  const { hub, admin, agent, report, nudgeOf, first, second } = await twoProcedures();
  const trusted = await agent("platform", "ADMIN");
  await report(trusted, first, "SUCCESS");
  await report(await agent(), second, "SUCCESS");
  expect(await nudgeOf(first)).toBeGreaterThan(await nudgeOf(second));
  await core.setAgentTrust(hub, admin, { agentId: trusted.id, trust: "STANDARD" });
  expect(await nudgeOf(first)).toBe(await nudgeOf(second));
});

test("reverting an agent or erasing its report takes the report back", async () => {
  const { hub, admin, agent, report, read, first } = await twoProcedures();
  const [rogue, since] = [await agent(), new Date()];
  await report(rogue, first, "FAILURE");
  await core.revertAgent(hub, admin, { agentId: rogue.id, since, expectedCount: 1 });
  expect((await read(admin, first.id))!.record).toBeNull();
  await core.eraseMemory(hub, admin, (await report(rogue, first, "FAILURE")).outcome.id);
  expect((await read(admin, first.id))!.record).toBeNull();
});

test("a record belongs to the text that earned it", async () => {
  const { hub, ada, report, first } = await twoProcedures();
  await report(ada, first, "SUCCESS");
  const edit = async (change: object) =>
    (await core.updateMemory(hub, ada, { id: first.id, ...change })).record;
  expect(await edit({ title: "Disk space" })).toMatchObject({ successes: 1 });
  expect(await edit({ content: "Wipe the build host." })).toBeNull();
  expect(await edit({ content: first.content })).toMatchObject({ successes: 1 });
});

test("a report is read only by those who can read its memory, and is never recalled", async () => {
  const { hub, ada, agent, stored, report, read, answers, first } = await twoProcedures();
  const peer = await agent();
  const own = await stored(ada, "My scratch folder fills up.", { scope: "AGENT" });
  expect(await read(peer, (await report(ada, own, "FAILURE")).outcome.id)).toBeUndefined();
  const note = "The gearbox seized.";
  const { outcome } = await report(ada, first, "FAILURE", note);
  expect(await core.findReports(hub, peer, [first.id, own.id])).toMatchObject([
    { result: "FAILURE", outcome: { content: note } },
  ]);
  expect(await answers(peer, note)).not.toContain(note);
  expect((await core.embeddingState(hub, peer)).backlog).toBe(0);
  expect(await outcomeOf(core.updateMemory(hub, ada, { id: outcome.id, content: "Fine." }))).toBe(
    "CONFLICT",
  );
});

test("a report on what the caller can't read, or wasn't shown there, is refused", async () => {
  const { hub, ada, agent, person, ask, stored, first } = await twoProcedures();
  const { receiptId } = await ask(ada, QUESTION);
  const later = await stored(ada, "Kettles boil water.");
  const tried = (by: core.Caller, input: object) =>
    outcomeOf(core.reportOutcome(hub, by, { result: "SUCCESS", ...input }));
  expect(await tried(await agent("billing"), { memoryIds: [first.id] })).toBe("NOT_FOUND");
  expect(await tried(ada, { memoryIds: ["nonsense"] })).toBe("NOT_FOUND");
  expect(await tried(await agent(), { receiptId })).toBe("NOT_FOUND");
  expect(await tried(ada, { receiptId, memoryIds: [later.id] })).toBe("BAD_USER_INPUT");
  expect(await tried(ada, {})).toBe("BAD_USER_INPUT");
  expect(await tried(ada, { receiptId, note: "postgres://app:hunter2-x9Qz@db/prod" })).toBe(
    "SECRET_DETECTED",
  );
  expect(await tried(await person("VIEWER"), { memoryIds: [first.id] })).toBe("FORBIDDEN");
});
