import { expect, test } from "vitest";
import * as core from "../../test/core.js";
import { moment, newScene } from "../../test/scene.js";

const OLD = "Roll back auth-service with deployctl rollback.";
const MIDDLE = "Use shipit revert.";
const NEW = "Press the red button in the portal.";
const QUESTION = "how do I roll back auth-service";

async function chainOfThree() {
  const scene = await newScene();
  const writer = await scene.agent();
  const before = await moment();
  const old = await scene.stored(writer, OLD);
  const early = await moment();
  const middle = await scene.stored(writer, MIDDLE, { supersedes: [old.id] });
  const later = await moment();
  const current = await scene.stored(writer, NEW, { supersedes: [middle.id] });
  return { ...scene, writer, old, current, before, early, later };
}

test("a superseded match brings in its current successor, and stands below it on request", async () => {
  const { writer, stored, answers } = await chainOfThree();
  const other = "The auth-service dashboard is in Grafana.";
  await stored(writer, other);
  expect(await answers(writer, QUESTION)).toEqual([NEW, other]);
  expect((await answers(writer, QUESTION, { includeSuperseded: true })).slice(0, 2)).toEqual([
    NEW,
    OLD,
  ]);
  expect(await answers(writer, QUESTION, { filter: { statuses: ["SUPERSEDED"] } })).toContain(OLD);
});

test("when the successor is forgotten, the next match takes its place, never the retired text", async () => {
  const { hub, writer, current, stored, answers } = await chainOfThree();
  const other = "The auth-service dashboard is in Grafana.";
  await stored(writer, other);
  await core.forgetMemory(hub, writer, { id: current.id });
  expect(await answers(writer, QUESTION, { limit: 1 })).toEqual([other]);
});

test("asOf answers from what the hub held at that moment", async () => {
  const { writer, ask, answers, before, early, later } = await chainOfThree();
  expect(await answers(writer, QUESTION, { asOf: before })).toEqual([]);
  expect((await ask(writer, QUESTION, { asOf: early })).hits).toMatchObject([
    { memory: { content: OLD, status: "ACTIVE" } },
  ]);
  expect(await answers(writer, QUESTION, { asOf: later })).toEqual([MIDDLE]);
});

test("asOf shows a memory as it then read, under today's permissions", async () => {
  const { hub, admin, agent, stored, answers } = await newScene();
  const [writer, mate] = [await agent(), await agent()];
  const { id } = await stored(writer, `${OLD} Draft.`, { scope: "AGENT" });
  const whilePrivate = await moment();
  await core.updateMemory(hub, writer, { id, content: OLD });
  await core.promoteMemory(hub, writer, { id, scope: "TEAM" });
  const whileShared = await moment();
  await core.updateMemory(hub, writer, { id, content: `${OLD} Then check the logs.` });

  expect(await answers(writer, QUESTION, { asOf: whilePrivate })).toEqual([`${OLD} Draft.`]);
  expect(await answers(mate, QUESTION, { asOf: whilePrivate })).toEqual([]);
  expect(await answers(mate, QUESTION, { asOf: whileShared })).toEqual([OLD]);
  await core.forgetMemory(hub, writer, { id });
  expect(await answers(mate, QUESTION, { asOf: whileShared })).toEqual([]);
  expect(await answers(admin, QUESTION, { asOf: whileShared })).toEqual([OLD]);
});
