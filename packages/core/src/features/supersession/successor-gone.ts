import { sql, type Sql } from "@memhub/db";
import type { Hub, SqlChange } from "../../kernel/hub.js";
import { digestOf } from "../../kernel/ids.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import { holding } from "../../store/links.js";
import { LOCKED, standingsForUpkeep, withIds } from "../../store/rows.js";
import { catchUp, revive } from "../../write/restore.js";
import { expireIfDue } from "../../write/retire.js";
import { openReview, withdrawReviewsWhere } from "../../write/reviews.js";

// What becomes of a superseded memory when its successor expires, or is forgotten or erased.

export const EXPIRE_SUCCESSOR = "expire-successor";

export interface Expiry {
  tenantId: string;
  memoryId: string;
}

/** The sweep notices an expiry within a minute, and nothing would be current for that long. */
export async function scheduleExpiries({ hub, tx, by }: SqlChange, links: Sql): Promise<void> {
  const temporary = await tx.$queryRaw<{ id: string; at: Date }[]>`
    SELECT DISTINCT m.id, m.expires_at AS at FROM supersessions l JOIN memories m ON m.id = l.successor_id
    WHERE ${links} AND ${holding()} AND m.expires_at IS NOT NULL`;
  for (const { id, at } of temporary) {
    const expiry: Expiry = { tenantId: by.tenant.id, memoryId: id };
    await hub.db.jobs.add(tx, EXPIRE_SUCCESSOR, digestOf(id, at), expiry, at);
  }
}

export function expireSuccessor(hub: Hub, { tenantId, memoryId }: Expiry): Promise<void> {
  return inChange(hub, theHubIn(tenantId), (change) => expireIfDue(change, withIds([memoryId])));
}

/** What a temporary memory replaced is current again once that has expired. */
export async function reviveReplaced(
  change: SqlChange,
  expiredIds: readonly string[],
): Promise<void> {
  const temporary = sql`
    SELECT id FROM memories WHERE id = ANY (${expiredIds}::uuid[]) AND expires_at <= ${new Date()}`;
  const replaced = await standingsForUpkeep(change.tx, lastBefore(temporary), LOCKED);
  if (replaced.length === 0) return;
  await revive(change, replaced, "The temporary memory that replaced it has expired.");
  await expireIfDue(change, withIds(replaced.map(({ id }) => id)));
  await catchUp(change, replaced);
}

/** The superseded memories `m` that these replaced, directly or through forgotten ones. */
function lastBefore(ids: Sql): Sql {
  return sql`m.status = 'SUPERSEDED' AND m.id IN (
    WITH RECURSIVE behind (id, passable) AS (
      SELECT id, true FROM (${ids}) AS given (id)
      UNION
      SELECT l.memory_id, (SELECT status = 'DELETED' FROM memories WHERE id = l.memory_id)
      FROM behind JOIN supersessions l ON l.successor_id = behind.id AND ${holding()} WHERE passable
    )
    SELECT id FROM behind WHERE NOT passable)`;
}

/** A successor may be forgotten because it was wrong or because it is private, so a person is asked. */
export async function askAboutReplaced(
  change: SqlChange,
  goneIds: readonly string[],
): Promise<void> {
  const withNothingAfter = sql`
    WITH RECURSIVE ahead (origin, id) AS (
      SELECT id, id FROM unnest(${goneIds}::uuid[]) AS given (id)
      UNION
      SELECT origin, l.successor_id FROM ahead JOIN supersessions l ON l.memory_id = ahead.id AND ${holding()}
    )
    SELECT origin FROM ahead JOIN memories onward USING (id)
    GROUP BY origin HAVING bool_and(id = origin OR onward.status = 'DELETED')`;
  const unasked = sql`${lastBefore(withNothingAfter)} AND NOT EXISTS (
    SELECT FROM reviews r WHERE r.memory_id = m.id AND r.kind = 'REVIVAL' AND r.created_at >= (
      SELECT max(valid_from) FROM memory_statuses WHERE memory_id = m.id) AND r.status <> 'WITHDRAWN')`;
  for (const memory of await standingsForUpkeep(change.tx, unasked, LOCKED)) {
    const reason = "The memory that replaced it was withdrawn, so nothing is current in its place.";
    await openReview(change, { kind: "REVIVAL", memory, audience: memory, reason });
  }
}

export function stopAskingAboutReplaced(
  change: SqlChange,
  restoredIds: readonly string[],
): Promise<void> {
  const replaced = sql`SELECT m.id FROM memories m WHERE ${lastBefore(sql`SELECT unnest(${restoredIds}::uuid[])`)}`;
  return withdrawReviewsWhere(change, sql`kind = 'REVIVAL' AND memory_id IN (${replaced})`);
}
