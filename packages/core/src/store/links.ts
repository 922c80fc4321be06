import { sql, type Sql, type SqlTx } from "@memhub/db";
import type { Change, SqlChange } from "../kernel/hub.js";
import { newId } from "../kernel/ids.js";
import { withIds } from "./rows.js";

/**
 * Who says that one memory replaces another. `LIKELY` is the hub's guess, once a person has approved
 * it. `DETECTED` is on links that release 0.1.0 made from wording alone. No new one gets it.
 */
export type Basis = "EXPLICIT" | "KEY" | "MODEL" | "LIKELY" | "MERGED" | "DETECTED";

export interface Grounds {
  basis: Basis;
  reason: string;
}

/** Whether the guess `u` is unsettled and more likely true than not, so worth showing to a person. */
export const WORTH_SETTLING: Sql = sql`u.dismissed_at IS NULL AND (u.restates OR u.likelihood >= 0.5)`;

/** No chain is followed further than this. */
const LONGEST_CHAIN = 10_000;

/** What was a likely update of anything passes that on to its successor. */
export async function addLinks(
  { tx, by, now }: SqlChange,
  memories: readonly { id: string }[],
  successor: { id: string },
  { basis, reason }: Grounds,
): Promise<void> {
  const ids = memories.map(({ id }) => id);
  await tx.$executeRaw`
    WITH passed_on AS (
      INSERT INTO likely_updates (earlier_id, later_id, likelihood, created_at)
      SELECT earlier_id, ${successor.id}::uuid, max(likelihood), ${now()}::timestamptz FROM likely_updates
      WHERE later_id = ANY (${ids}::uuid[]) AND earlier_id <> ${successor.id} AND dismissed_at IS NULL
      GROUP BY earlier_id
      ON CONFLICT (tenant_id, earlier_id, later_id)
        DO UPDATE SET likelihood = greatest(likely_updates.likelihood, excluded.likelihood)
    )
    INSERT INTO supersessions (id, memory_id, successor_id, actor_id, created_at, basis, reason)
    SELECT id, memory_id, ${successor.id}::uuid, ${by.id}::uuid, ${now()}::timestamptz, ${basis}, ${reason}
    FROM unnest(${ids.map(() => newId())}::uuid[], ${ids}::uuid[]) AS given (id, memory_id)`;
}

/** For memories that become active again. Their successors then aren't likely updates either. */
export async function undoLinks(
  { tx, now }: SqlChange,
  memories: readonly { id: string }[],
): Promise<void> {
  await tx.$executeRaw`
    WITH undone AS (
      UPDATE supersessions SET undone_at = ${now()}
      WHERE memory_id = ANY (${memories.map(({ id }) => id)}::uuid[]) AND undone_at IS NULL
      RETURNING memory_id, successor_id
    )
    UPDATE likely_updates SET dismissed_at = ${now()} FROM undone
    WHERE (earlier_id, later_id) = (memory_id, successor_id) AND dismissed_at IS NULL`;
}

/** Whether someone has ruled that the two memories both hold. The hub doesn't raise them again. */
export function keptApart(one: Sql, other: Sql): Sql {
  const ruled = (a: Sql, b: Sql): Sql => sql`
    EXISTS (SELECT FROM reviews r WHERE (r.memory_id, r.rival_id, r.status) = (${a}, ${b}, 'REJECTED'))
    OR EXISTS (
      SELECT FROM supersessions l WHERE (l.memory_id, l.successor_id) = (${a}, ${b}) AND l.undone_at IS NOT NULL)
    OR EXISTS (
      SELECT FROM likely_updates u WHERE (u.earlier_id, u.later_id) = (${a}, ${b}) AND u.dismissed_at IS NOT NULL)`;
  return sql`(${ruled(one, other)} OR ${ruled(other, one)})`;
}

/** Whether the link `l` held at that moment or, with none, holds now. */
export function holding(moment?: Date): Sql {
  if (!moment) return sql`l.undone_at IS NULL`;
  return sql`l.created_at <= ${moment} AND (l.undone_at IS NULL OR l.undone_at > ${moment})`;
}

/** For each superseded memory, the id at the end of its chain, readable or not. */
export function headsOf(
  tx: SqlTx,
  ids: readonly string[],
  moment?: Date,
): Promise<Map<string, string>> {
  return endsOf(
    tx,
    ids,
    sql`SELECT successor_id FROM supersessions l WHERE l.memory_id = walk.id AND ${holding(moment)}`,
  );
}

/** For each memory from which `step` leads on, where it ends. `step` selects the id after `walk.id`. */
export async function endsOf(
  tx: SqlTx,
  ids: readonly string[],
  step: Sql,
): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  // A walk stops where another began, so that a chain is walked once for all its members.
  const rows = await tx.$queryRaw<{ origin: string; id: string }[]>`
    WITH RECURSIVE walk (origin, id, steps) AS (
      SELECT id, id, 0 FROM unnest(${ids}::uuid[]) AS given (id)
      UNION ALL
      SELECT origin, next.id, steps + 1 FROM walk, LATERAL (${step} LIMIT 1) next (id)
      WHERE steps < ${LONGEST_CHAIN} AND (steps = 0 OR walk.id <> ALL (${ids}::uuid[]))
    )
    SELECT DISTINCT ON (origin) origin, id FROM walk WHERE steps > 0 ORDER BY origin, steps DESC`;
  const stops = new Map(rows.map(({ origin, id }) => [origin, id]));
  const endFrom = (id: string): string => {
    for (let legs = 0; legs < stops.size && stops.has(id); legs++) id = stops.get(id) ?? id;
    return id;
  };
  return new Map(rows.map(({ origin }) => [origin, endFrom(origin)]));
}

/** Whether the link `l` says that its memory is now a part of a merged one. */
export const IN_A_MERGE: Sql = sql`(l.basis = 'MERGED' AND l.undone_at IS NULL)`;

/** Whether the memory `m` came from a merge, and so is the hub's doing and not its author's. */
export const IS_MERGED: Sql = sql`EXISTS (
  SELECT FROM supersessions l WHERE l.successor_id = m.id AND l.basis = 'MERGED')`;

/** The ids, each replaced by that of the memory that it has been merged into, if any. */
export async function afterMerges(tx: SqlTx, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const links = await tx.$queryRaw<{ id: string; into: string }[]>`
    SELECT m.id, l.successor_id AS into FROM supersessions l JOIN memories m ON m.id = l.memory_id
    WHERE ${withIds(ids)} AND m.status = 'ARCHIVED' AND ${IN_A_MERGE}`;
  if (links.length === 0) return [...new Set(ids)];
  return afterMerges(
    tx,
    ids.map((id) => links.find((link) => link.id === id)?.into ?? id),
  );
}

export async function keepSources(
  { tx }: Change,
  derived: { id: string },
  sources: readonly { id: string }[],
): Promise<void> {
  await tx.memorySource.createMany({
    data: sources.map(({ id }) => ({ memoryId: derived.id, sourceId: id })),
  });
}

/** The ids, with those of every memory that was drawn from one of them or merged into one. */
export async function withCopies(tx: SqlTx, ids: readonly string[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE copies (id) AS (
      SELECT unnest(${ids}::uuid[])
      UNION
      SELECT next.id FROM copies, LATERAL (
        SELECT memory_id AS id FROM memory_sources WHERE source_id = copies.id
        UNION ALL
        SELECT l.memory_id FROM supersessions l
        WHERE l.successor_id = copies.id AND l.basis = 'MERGED' AND l.undone_at IS NULL
      ) next
    )
    SELECT id FROM copies`;
  return rows.map(({ id }) => id);
}
