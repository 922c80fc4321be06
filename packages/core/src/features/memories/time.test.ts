import { expect, onTestFinished, test, vi } from "vitest";
import * as core from "../../../test/core.js";
import { newTenant } from "../../../test/hub.js";
import { eventually, idsOf, outcomeOf } from "../../../test/outcome.js";

const content = "The staging cluster is frozen for the audit.";

async function expiredMemory() {
  const { hub, admin } = await newTenant();
  const expiresAt = new Date(Date.now() + 500);
  const { id } = (await core.remember(hub, admin, { content, expiresAt })).memory;
  await eventually(async () =>
    expect(await core.findMemories(hub, admin, [id])).toMatchObject([{ status: "EXPIRED" }]),
  );
  return { hub, admin, id, expiresAt };
}

test("a memory is recalled until it expires", async () => {
  const { hub, admin } = await newTenant();
  await core.remember(hub, admin, { content, expiresAt: new Date(Date.now() + 3_600_000) });
  expect((await core.recall(hub, admin, { query: content })).hits).toHaveLength(1);
});

test("an expired memory is left out unless asked for, and can't be edited", async () => {
  const { hub, admin, id } = await expiredMemory();
  expect((await core.recall(hub, admin, { query: content })).hits).toEqual([]);
  expect((await core.listMemories(hub, admin, {})).nodes).toEqual([]);
  const asked = await core.listMemories(hub, admin, { filter: { statuses: ["EXPIRED"] } });
  expect(idsOf(asked.nodes)).toEqual([id]);
  expect(await outcomeOf(core.updateMemory(hub, admin, { id, expiresAt: null }))).toBe("CONFLICT");
});

test("an expired memory gives way when its text is written again", async () => {
  const { hub, admin, id } = await expiredMemory();
  const again = await core.remember(hub, admin, { content });
  expect(again).toMatchObject({ duplicate: false, memory: { status: "ACTIVE" } });
  const filter = { actions: ["memory.expired"] };
  expect((await core.listAuditEvents(hub, admin, { filter })).nodes).toMatchObject([
    { targetId: id, details: { from: "ACTIVE", to: "EXPIRED" } },
  ]);
});

test.each(["Asia/Kathmandu", "America/St_Johns"])("dates don't shift in %s", async (zone) => {
  vi.stubEnv("TZ", zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { hub, admin } = await newTenant();
  for (const given of ["2024-03-31T02:30:00.123+05:45", "1066-10-14T09:00:00Z"]) {
    const occurredAt = new Date(given);
    const { memory } = await core.remember(hub, admin, { content, occurredAt, type: "EPISODE" });
    expect(memory.occurredAt).toEqual(occurredAt);
    const { createdAt, id } = memory;
    const filter = { createdSince: createdAt, createdBefore: new Date(+createdAt + 1) };
    expect(idsOf((await core.listMemories(hub, admin, { filter })).nodes)).toEqual([id]);
  }
  expect(await core.verifyAudit(hub, admin)).toMatchObject({ intact: true });
});
