import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { eventually } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";

const key = "on-call";
const inMs = (ms: number) => new Date(Date.now() + ms);

async function withOnCall() {
  const scene = await newScene();
  const writer = await scene.agent();
  const onCall = (team: string, expiresAt?: Date) =>
    scene.stored(writer, `The ${team} team is on call.`, { key, expiresAt });
  return { ...scene, writer, onCall, usual: await onCall("storage") };
}

test("the permanent value is current again when the temporary ones that replaced it have expired", async () => {
  const { hub, writer, usual, onCall, answers, statusesOf } = await withOnCall();
  const first = await onCall("network", inMs(1_500));
  const second = await onCall("payments", inMs(3_600_000));
  expect(await answers(writer, "who is on call")).toEqual([second.content]);
  await core.updateMemory(hub, writer, { id: second.id, expiresAt: inMs(1_500) });
  await eventually(async () =>
    expect(await answers(writer, "who is on call")).toEqual([usual.content]),
  );
  expect(await statusesOf(usual, first, second)).toEqual(["ACTIVE", "EXPIRED", "EXPIRED"]);
});

test("a permanent value that came since stays current when the temporary one expires", async () => {
  const { hub, writer, usual, onCall, statusesOf } = await withOnCall();
  const temporary = await onCall("network", inMs(3_600_000));
  await core.updateMemory(hub, writer, { id: temporary.id, expiresAt: inMs(-1) });
  const latest = await onCall("payments");
  await eventually(async () =>
    expect(await core.findSupersessions(hub, writer, [usual.id])).toMatchObject([
      { successorId: latest.id },
    ]),
  );
  expect(await statusesOf(usual, temporary, latest)).toEqual(["SUPERSEDED", "EXPIRED", "ACTIVE"]);
});

test.each(["forgetMemory", "eraseMemory"])(
  "%s of a successor asks a person whether the older memory holds again",
  async (how) => {
    const { hub, admin, usual, onCall, inbox, approve, statusesOf } = await withOnCall();
    const { id } = await onCall("network");
    await (how === "forgetMemory"
      ? core.forgetMemory(hub, admin, { id })
      : core.eraseMemory(hub, admin, id));
    expect(await statusesOf(usual)).toEqual(["SUPERSEDED"]);
    expect(await inbox()).toMatchObject([{ kind: "REVIVAL", memoryId: usual.id }]);
    await approve((await inbox())[0]!);
    expect(await statusesOf(usual)).toEqual(["ACTIVE"]);
  },
);

test("the question is withdrawn if the successor is restored, and isn't asked again after a no", async () => {
  const { hub, admin, usual, onCall, inbox, reject, statusesOf } = await withOnCall();
  const { id } = await onCall("network");
  await core.forgetMemory(hub, admin, { id });
  await core.restoreMemory(hub, admin, { id });
  expect(await inbox()).toEqual([]);
  await core.forgetMemory(hub, admin, { id });
  await reject((await inbox())[0]!);
  await core.eraseMemory(hub, admin, id);
  expect(await inbox()).toEqual([]);
  expect(await statusesOf(usual)).toEqual(["SUPERSEDED"]);
});

test("forgetting the middle of a chain asks nothing", async () => {
  const { hub, admin, onCall, inbox } = await withOnCall();
  const { id } = await onCall("network");
  await onCall("payments");
  await core.forgetMemory(hub, admin, { id });
  expect(await inbox()).toEqual([]);
});

test.each([
  [0, 1],
  [1, 0],
])("forgetting both later values asks about the first (order %i, %i)", async (...order) => {
  const { hub, admin, usual, onCall, inbox } = await withOnCall();
  const later = [await onCall("network"), await onCall("payments")];
  for (const at of order) await core.forgetMemory(hub, admin, later[at]!);
  expect(await inbox()).toMatchObject([{ kind: "REVIVAL", memoryId: usual.id }]);
  await core.restoreMemory(hub, admin, later[1]!);
  expect(await inbox()).toEqual([]);
});

test("a new value of the key ends the question, unless it is for others", async () => {
  const { hub, admin, writer, stored, onCall, inbox } = await withOnCall();
  await core.forgetMemory(hub, admin, await onCall("network"));
  await stored(writer, "I am on call.", { key, scope: "AGENT" });
  expect(await inbox()).toHaveLength(1);
  await onCall("payments");
  expect(await inbox()).toEqual([]);
});

test("a revived memory is linked to what was written while it was away", async () => {
  const { hub, admin, agent, stored, ask, inbox, approve } = await newScene();
  const writer = await agent();
  const { id } = await stored(writer, "Rent is 900 euros.");
  await core.forgetMemory(
    hub,
    admin,
    await stored(writer, "Rent is 950 euros.", { supersedes: [id] }),
  );
  const latest = await stored(writer, "Rent is 990 euros.");
  await approve((await inbox())[0]!);
  await eventually(async () =>
    expect((await ask(writer, "rent")).hits[1]).toMatchObject({
      memory: { id },
      newer: [{ id: latest.id }],
    }),
  );
});
