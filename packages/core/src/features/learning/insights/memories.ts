import { sql, type Sql } from "@memhub/db";
import type { TrackRecord } from "../../../store/memory.js";
import { reviewVisibleTo } from "../../../store/reviews.js";
import { findDuplicates } from "../crystallisation/duplicates.js";
import { recordInWords } from "../outcomes/tally.js";
import { inSight, select, type Finder } from "./finding.js";

const STALE_AFTER_DAYS = 90;
const DAY_MS = 24 * 3600 * 1000;

export const findContested: Finder = async (hub, caller, most) => {
  const rows = await select<{ reviewId: string; memoryIds: string[] }>(
    hub,
    caller,
    sql`
    SELECT r.id AS "reviewId", ARRAY[r.memory_id, r.rival_id] AS "memoryIds"
    FROM reviews r JOIN memories m ON m.id = r.rival_id
    WHERE r.kind = 'CONFLICT' AND r.status = 'OPEN' AND ${inSight(caller)} AND ${reviewVisibleTo(caller)}
    ORDER BY r.id LIMIT ${most}`,
  );
  return rows.map((row) => ({ ...row, summary: "They may conflict, and agents are shown both." }));
};

export const FAILING: Sql = sql`m.merit < 0 AND m.failures > 1`;

export const findFailing: Finder = async (hub, caller, most) => {
  const rows = await select<TrackRecord & { id: string }>(
    hub,
    caller,
    sql`
    SELECT m.id, m.successes, m.partials, m.failures FROM memories m
    WHERE ${FAILING} AND ${inSight(caller)}
    ORDER BY m.merit, m.id LIMIT ${most}`,
  );
  return rows.map(({ id, ...record }) => ({
    memoryIds: [id],
    summary: `It ${recordInWords(record)}.`,
  }));
};

/** Dated by when it was true, so that old knowledge is old on the day it is imported. */
export const findStale: Finder = async (hub, caller, most) => {
  const since = new Date(Date.now() - STALE_AFTER_DAYS * DAY_MS);
  const touched = sql`CASE WHEN m.revision = 1 THEN least(m.occurred_at, m.created_at) ELSE m.updated_at END`;
  const rows = await select<{ id: string; touched: Date }>(
    hub,
    caller,
    sql`
    SELECT m.id, ${touched} AS touched FROM memories m
    WHERE ${touched} < ${since} AND m.type NOT IN ('EPISODE', 'OUTCOME') AND ${inSight(caller)}
      AND NOT EXISTS (
        SELECT FROM showings_of(m.id) i JOIN receipts r ON r.id = i.receipt_id JOIN actors a ON a.id = r.actor_id
        WHERE r.at >= ${since} AND r.kind IN ('RECALL', 'BOOTSTRAP') AND a.kind = 'AGENT')
    ORDER BY 2, m.id LIMIT ${most}`,
  );
  return rows.map((row) => ({
    memoryIds: [row.id],
    summary: `It dates from ${row.touched.toISOString().slice(0, 10)}, and no agent has recalled it in ${STALE_AFTER_DAYS} days.`,
  }));
};

export const findDuplicated: Finder = async (hub, caller, most) => {
  const groups = await findDuplicates(hub, caller.tenant.id, inSight(caller));
  return groups
    .toSorted((a, b) => b.length - a.length)
    .slice(0, most)
    .map((group) => ({
      memoryIds: group.map(({ id }) => id),
      summary: `${group.length} memories say the same.`,
    }));
};
