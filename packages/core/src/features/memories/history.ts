import { sql } from "@memhub/db";
import { clamp } from "es-toolkit";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import type { MemoryStatus } from "../../kernel/kinds.js";
import { readableBy } from "../../kernel/readable.js";
import { inRead } from "../../ledger/change.js";
import { deliver, type Delivered } from "../../store/deliver.js";
import { readableRevisions, type Interval, type Revision } from "../../store/revisions.js";
import { withIds } from "../../store/rows.js";

/** How many of a memory's latest revisions and statuses are returned. */
const DEPTH = 100;

export interface StatusPeriod extends Interval {
  status: MemoryStatus;
}

/** Newest first. */
export function findRevisions(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
  first: number = DEPTH,
): Promise<Delivered<Revision>[]> {
  return inRead(hub, caller, async (read) => {
    const latest = sql`${withIds(memoryIds)} AND r.revision > m.revision - ${clamp(first, 0, DEPTH)}`;
    const revisions = await readableRevisions(read.tx, caller, latest);
    return deliver(read, caller, "LOOKUP", revisions);
  });
}

/** Newest first. */
export function findStatusPeriods(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
): Promise<StatusPeriod[]> {
  return hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw`
      SELECT m.id, s.status, s.valid_from AS "validFrom", s.valid_to AS "validTo"
      FROM memories m, LATERAL (
        SELECT * FROM memory_statuses WHERE memory_id = m.id ORDER BY ordinal DESC LIMIT ${DEPTH}
      ) s
      WHERE ${withIds(memoryIds)} AND ${readableBy(caller)}
      ORDER BY s.ordinal DESC`,
  );
}
