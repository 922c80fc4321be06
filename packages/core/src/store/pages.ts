import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import type { Hub } from "../kernel/hub.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../kernel/paging.js";
import { readableBy } from "../kernel/readable.js";
import { inRead } from "../ledger/change.js";
import { cursorAtHead } from "../ledger/cursors.js";
import { withinBudget } from "./budget.js";
import { deliver, type DeliveredMemory } from "./deliver.js";
import { selectReadable } from "./rows.js";

/** A page of the memories `m` that meet a condition and that the caller may read, delivered. */
export async function pageOfMemories(
  hub: Hub,
  caller: Caller,
  wanted: Sql,
  request: PageRequest & { oldestFirst?: boolean | null },
  {
    skip = 0,
    tokenBudget: budget,
  }: { skip?: number | undefined; tokenBudget?: number | undefined } = {},
): Promise<Page<DeliveredMemory> & { feedCursor: string }> {
  const window = windowOf("memories", request);
  const [beyond, order] = request.oldestFirst ? [sql`>`, sql`ASC`] : [sql`<`, sql`DESC`];
  const unseen = window.after ? sql`m.id ${beyond} ${window.after}::uuid` : sql`TRUE`;

  return inRead(hub, caller, async (read) => {
    const feedCursor = await cursorAtHead(read.tx, caller.tenant.id);
    const rows = await selectReadable(
      read.tx,
      caller,
      sql`${wanted} AND ${unseen}`,
      sql`ORDER BY m.id ${order} OFFSET ${skip} LIMIT ${window.take}`,
    );
    const fitting = withinBudget(rows, budget, (memory) => [memory]).length;
    const page = pageOf(
      { ...window, take: Math.min(window.take, fitting + 1) },
      rows,
      ({ id }) => id,
      () => countReadable(hub, caller, wanted),
    );
    return { ...page, feedCursor, nodes: deliver(read, caller, "LIST", page.nodes) };
  });
}

function countReadable(hub: Hub, caller: Caller, wanted: Sql): Promise<number> {
  return hub.db.inTenant(caller.tenant.id, async (tx) => {
    const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
      SELECT count(*)::int FROM memories m WHERE ${wanted} AND ${readableBy(caller)}`;
    return count;
  });
}
