import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newTenant } from "../../../test/hub.js";
import { idsOf, outcomeOf } from "../../../test/outcome.js";

const TEXTS = ["Backups run nightly.", "Invoices go out on Mondays.", "Tea is in the cupboard."];

/** Three memories by one agent. The first two are in the project `atlas`. */
async function company() {
  const tenant = await newTenant();
  const { hub, admin } = tenant;
  const writer = await tenant.agent();
  const write = async (n: number, by = writer) =>
    (await core.remember(hub, by, { content: TEXTS[n]!, project: n < 2 ? "atlas" : null })).memory
      .id;
  const ids = [await write(0), await write(1), await write(2)] as const;
  const active = async () =>
    idsOf((await core.listMemories(hub, admin, { oldestFirst: true })).nodes);
  return { ...tenant, writer, write, ids, active };
}

test("a forgotten memory is gone for its author, and an admin can restore it", async () => {
  const { hub, admin, writer, ids } = await company();
  const [id] = ids;
  const recalled = async () => (await core.recall(hub, writer, { query: "backups" })).hits;
  await core.forgetMemory(hub, writer, { id });
  expect(await recalled()).toEqual([]);
  expect(await outcomeOf(core.restoreMemory(hub, writer, { id }))).toBe("NOT_FOUND");

  expect(await core.restoreMemory(hub, admin, { id })).toMatchObject({ status: "ACTIVE" });
  expect((await recalled())[0]).toMatchObject({ memory: { id } });
});

test("restoring steps back one status, and the intervals of the statuses adjoin", async () => {
  const { hub, admin, writer, ids } = await company();
  const [id] = ids;
  await core.archiveMemory(hub, writer, { id });
  await core.forgetMemory(hub, writer, { id });
  await core.restoreMemory(hub, admin, { id });
  await core.restoreMemory(hub, writer, { id });
  expect(await outcomeOf(core.restoreMemory(hub, writer, { id }))).toBe("CONFLICT");

  const periods = (await core.findStatusPeriods(hub, writer, [id])).toReversed();
  expect(periods.map(({ status }) => status).join()).toBe(
    "ACTIVE,ARCHIVED,DELETED,ARCHIVED,ACTIVE",
  );
  expect(periods.map(({ validTo }) => validTo)).toEqual([
    ...periods.slice(1).map(({ validFrom }) => validFrom),
    null,
  ]);
});

test("a memory whose text was written again is not restored beside it", async () => {
  const { hub, admin, writer, write, ids } = await company();
  await core.forgetMemory(hub, writer, { id: ids[0] });
  expect(await write(0)).not.toBe(ids[0]);
  expect(await outcomeOf(core.restoreMemory(hub, admin, { id: ids[0] }))).toBe("CONFLICT");
});

test.each([{}, { ids: [] }, { project: "atlas", authorIds: [] }, { onlyProject: false }])(
  "a bulk forget refuses the filter %j",
  async (filter) => {
    const { hub, admin } = await newTenant();
    const forget = core.forgetMemories(hub, admin, { filter, expectedCount: 0 });
    expect(await outcomeOf(forget)).toBe("BAD_USER_INPUT");
    expect(await outcomeOf(core.previewForget(hub, admin, { filter }))).toBe("BAD_USER_INPUT");
  },
);

test("a bulk forget takes what its preview showed: no other author's, none of no project", async () => {
  const { hub, agent, writer, write, ids, active } = await company();
  const colleagues = await write(0, await agent());
  const filter = { project: "atlas" };
  const { count, sample } = await core.previewForget(hub, writer, { filter });
  expect(idsOf(sample)).toEqual([ids[1], ids[0]]);

  const miscounted = core.forgetMemories(hub, writer, { filter, expectedCount: count + 1 });
  expect(await outcomeOf(miscounted)).toBe("CONFLICT");
  expect(await active()).toHaveLength(4);
  await core.forgetMemories(hub, writer, { filter, expectedCount: count });
  expect(await active()).toEqual([ids[2], colleagues]);
});

test("undoing a bulk forget skips what was written again, and what was forgotten apart", async () => {
  const { hub, admin, writer, write, ids, active } = await company();
  await core.forgetMemory(hub, writer, { id: ids[2] });
  const filter = { authorIds: [writer.id] };
  const { batchId } = await core.forgetMemories(hub, admin, { filter, expectedCount: 2 });
  const rewritten = await write(0);

  const stranger = (await newTenant()).admin;
  expect(await outcomeOf(core.restoreBatch(hub, stranger, batchId))).toBe("NOT_FOUND");
  expect(await core.restoreBatch(hub, admin, batchId)).toEqual({ restored: 1, skipped: 1 });
  expect(await core.restoreBatch(hub, admin, batchId)).toMatchObject({ restored: 0 });
  expect(await active()).toEqual([ids[1], rewritten]);
});
