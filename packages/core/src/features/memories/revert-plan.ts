import { sql, type Sql, type Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { HubError } from "../../kernel/errors.js";
import { LIMITS } from "../../kernel/limits.js";
import { columnsOf } from "../../store/fields.js";
import { IS_MERGED } from "../../store/links.js";
import { isEdit } from "../../store/revisions.js";
import { selectStandings, withIds, type Placed } from "../../store/rows.js";

/** All that must change to take back what one agent did since a moment. */
export interface RevertPlan {
  /** What it wrote. */
  forget: Placed[];
  /** Older memories that it edited or promoted. */
  rollBack: Placed[];
  /** Older memories that it superseded. */
  revive: Placed[];
  /** Older memories that it forgot or archived. */
  restore: Placed[];
  /** Older memories in which an edit of its own may remain, because someone else has edited them since. */
  skip: Placed[];
}

/** A memory that has these as it had them before the agent's first edit keeps nothing of its work. */
const TELLING = [
  "content",
  "title",
  "tags",
  "metadata",
  "expiresAt",
  "scope",
  "fleetId",
  "minTrust",
] as const;

export function sizeOf({ forget, rollBack, revive, restore }: RevertPlan): number {
  return new Set([...forget, ...rollBack, ...revive, ...restore].map(({ id }) => id)).size;
}

export async function planRevert(
  tx: Tx,
  admin: Caller,
  { agentId, since }: { agentId: string; since: Date },
  order: Sql = sql`ORDER BY m.id`,
): Promise<RevertPlan> {
  const select = async (condition: Sql): Promise<Placed[]> => {
    const rows = await selectStandings(
      tx,
      admin,
      condition,
      sql`${order} LIMIT ${LIMITS.bulkChange + 1}`,
    );
    if (rows.length <= LIMITS.bulkChange) return rows;
    throw new HubError(
      "LIMIT_EXCEEDED",
      `That covers more than ${LIMITS.bulkChange.toLocaleString("en")} memories. Revert from a later moment first.`,
      { field: "since" },
    );
  };
  const written = sql`(m.author_id = ${agentId} AND m.created_at >= ${since} AND NOT ${IS_MERGED})`;
  const itsEdits = sql`FROM memory_revisions v WHERE v.editor_id = ${agentId} AND v.valid_from >= ${since}`;
  const laterEdit = sql`SELECT FROM memory_revisions w
    WHERE w.memory_id = v.memory_id AND w.revision > v.revision AND ${isEdit("w")}`;
  const edited = (condition: Sql): Sql =>
    sql`NOT ${written} AND m.id IN (SELECT v.memory_id ${itsEdits} AND ${condition})`;
  const asBefore = sql`EXISTS (
    SELECT FROM memory_revisions sound WHERE sound.memory_id = m.id
      AND sound.revision = (SELECT min(v.revision) - 1 ${itsEdits} AND v.memory_id = m.id)
      AND (${columnsOf(TELLING, "sound")}) IS NOT DISTINCT FROM (${columnsOf(TELLING, "m")}))`;
  return {
    forget: await select(sql`${written} AND m.status <> 'DELETED'`),
    // A memory that someone else has edited since is theirs to judge.
    rollBack: await select(edited(sql`NOT EXISTS (${laterEdit})`)),
    skip: await select(
      sql`${edited(sql`EXISTS (${laterEdit} AND w.editor_id <> ${agentId})`)} AND NOT ${asBefore}`,
    ),
    revive: await select(
      sql`m.status = 'SUPERSEDED' AND ${withIds(await displaced(tx, agentId, since))}`,
    ),
    restore: await select(sql`NOT ${written} AND m.status IN ('DELETED', 'ARCHIVED') AND (
      SELECT e.actor_id = ${agentId} AND e.at >= ${since} FROM audit_events e
      WHERE e.target_id = m.id AND e.details ->> 'to' = m.status
        AND e.details ->> 'from' <> m.status AND e.action <> 'memory.restored'
      ORDER BY e.sequence DESC LIMIT 1)`),
  };
}

/**
 * The memories that only the agent's doing keeps retired. One whose chain goes on to a later memory
 * of someone else's is outdated anyway.
 */
async function displaced(tx: Tx, agentId: string, since: Date): Promise<string[]> {
  const written = (memoryId: Sql): Sql => sql`EXISTS (
    SELECT FROM memories WHERE id = ${memoryId} AND author_id = ${agentId} AND created_at >= ${since})`;
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE behind (id, written) AS (
      SELECT id, true FROM memories m
      WHERE author_id = ${agentId} AND created_at >= ${since} AND NOT EXISTS (
        SELECT FROM supersessions l WHERE l.memory_id = m.id AND l.undone_at IS NULL
          AND (l.actor_id <> ${agentId} OR ${written(sql`l.successor_id`)}))
      UNION
      SELECT l.memory_id, ${written(sql`l.memory_id`)}
      FROM behind JOIN supersessions l ON l.successor_id = behind.id AND l.undone_at IS NULL
      WHERE behind.written
    )
    SELECT id FROM behind WHERE NOT written
    UNION
    SELECT memory_id FROM supersessions l
    WHERE actor_id = ${agentId} AND created_at >= ${since} AND undone_at IS NULL
      AND NOT ${written(sql`l.memory_id`)} AND NOT ${written(sql`l.successor_id`)}`;
  return rows.map(({ id }) => id);
}
