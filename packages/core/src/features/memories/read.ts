import { sql, type Sql } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, parse } from "../../kernel/input.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { readableBy } from "../../kernel/readable.js";
import { inRead } from "../../ledger/change.js";
import { cursorAtHead } from "../../ledger/cursors.js";
import { tokenBudget, withinBudget } from "../../store/budget.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import { filtered, matching, type MemoryFilterInput } from "../../store/filter.js";
import { selectReadable } from "../../store/rows.js";

export interface MemoryListRequest extends PageRequest {
  filter?: MemoryFilterInput | null;
  oldestFirst?: boolean | null;
  skip?: number | null;
  tokenBudget?: number | null;
}

const MOST_SKIPPED = 10_000;

const listing = filtered.extend({ skip: optional(z.int().min(0).max(MOST_SKIPPED)), tokenBudget });

export async function listMemories(
  hub: Hub,
  caller: Caller,
  request: MemoryListRequest,
): Promise<Page<DeliveredMemory> & { feedCursor: string }> {
  const window = windowOf("memories", request);
  const { filter, skip = 0, tokenBudget: budget } = parse(listing, request);
  const wanted = matching(filter);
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
