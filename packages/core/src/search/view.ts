import { sql, type Sql, type SqlTx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { readableBy } from "../kernel/readable.js";
import { columnsOf, FIXED_FIELDS } from "../store/fields.js";
import { matching, type MemoryFilter } from "../store/filter.js";
import type { Memory } from "../store/memory.js";
import { memoryColumns, withIds } from "../store/rows.js";
import { sightOf } from "../store/sight.js";

/** The memories that a recall may draw on, as they are or as they were. */
export interface View {
  /** A condition on the row `m` of `memories`. */
  eligible: Sql;
  select(tx: SqlTx, ids: readonly string[]): Promise<Memory[]>;
}

export function viewOf(caller: Caller, filter: MemoryFilter, asOf?: Date): View {
  const readable = readableBy(caller);
  const wanted = sql`${matching(filter, sightOf(caller), asOf)} AND ${readable}`;
  if (!asOf) {
    return {
      eligible: wanted,
      select: (tx, ids) => tx.$queryRaw`
        SELECT ${memoryColumns()} FROM memories m WHERE ${withIds(ids)} AND ${wanted}`,
    };
  }
  // The caller's permissions of today must admit the memory both as it is and as it was.
  const then = sql`(${asItWas(asOf)}) m WHERE ${wanted}`;
  return {
    eligible: sql`${readable} AND EXISTS (SELECT FROM ${then})`,
    select: (tx, ids) => tx.$queryRaw`
      SELECT past.* FROM memories m, LATERAL (SELECT ${memoryColumns(asOf)} FROM ${then}) past
      WHERE ${withIds(ids)} AND ${readable}`,
  };
}

/** The row `m` with the revision and the status that held at the moment. None if it came later. */
function asItWas(moment: Date): Sql {
  const held = (period: Sql): Sql =>
    sql`${period}.memory_id = m.id AND ${period}.valid_from <= ${moment}
        AND (${period}.valid_to IS NULL OR ${period}.valid_to > ${moment})`;
  return sql`
    SELECT r.*, s.status, r.valid_from AS updated_at, m.id, m.author_id, m.created_at,
           ${columnsOf(FIXED_FIELDS, "m")}, r.supplied_fields AS supplied,
           m.successes, m.partials, m.failures
    FROM memory_revisions r, memory_statuses s WHERE ${held(sql`r`)} AND ${held(sql`s`)}`;
}
