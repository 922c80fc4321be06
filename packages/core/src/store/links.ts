import { sql, type Sql, type SqlTx, type Tx } from "@memhub/db";
import type { Change, SqlChange } from "../kernel/hub.js";
import { newId } from "../kernel/ids.js";
import { withIds } from "./rows.js";

/** From most to least certain, but for `MERGED`: there the successor says the same. */
export type Basis = "EXPLICIT" | "KEY" | "DETECTED" | "MODEL" | "MERGED";

export interface Grounds {
  basis: Basis;
  reason: string;
}

/** No chain is followed further than this. */
const LONGEST_CHAIN = 10_000;

export async function addLinks(
  { tx, by, now }: SqlChange,
  memories: readonly { id: string }[],
  successor: { id: string },
  grounds: Grounds,
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO supersessions (id, memory_id, successor_id, actor_id, created_at, basis, reason)
    SELECT id, memory_id, ${successor.id}::uuid, ${by.id}::uuid, ${now()}::timestamptz, ${grounds.basis}, ${grounds.reason}
    FROM unnest(${memories.map(() => newId())}::uuid[], ${memories.map(({ id }) => id)}::uuid[]) AS link (id, memory_id)`;
}

/** For memories that become active again. */
export async function undoLinks(
  { tx, now }: SqlChange,
  memories: readonly { id: string }[],
): Promise<void> {
  await tx.$executeRaw`
    UPDATE supersessions SET undone_at = ${now()}
    WHERE memory_id = ANY (${memories.map(({ id }) => id)}::uuid[]) AND undone_at IS NULL`;
}

/** Whether the link `l` held at that moment or, with none, holds now. */
export function holding(moment?: Date): Sql {
  if (!moment) return sql`l.undone_at IS NULL`;
  return sql`l.created_at <= ${moment} AND (l.undone_at IS NULL OR l.undone_at > ${moment})`;
}

/** For each superseded memory, the id at the end of its chain, readable or not. */
export async function headsOf(
  tx: SqlTx,
  ids: readonly string[],
  moment?: Date,
): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const rows = await tx.$queryRaw<{ origin: string; id: string }[]>`
    WITH RECURSIVE walk (origin, id, steps) AS (
      SELECT id, id, 0 FROM unnest(${ids}::uuid[]) AS given (id)
      UNION ALL
      SELECT origin, next.successor_id, steps + 1 FROM walk, LATERAL (
        SELECT successor_id FROM supersessions l WHERE l.memory_id = walk.id AND ${holding(moment)} LIMIT 1
      ) next WHERE steps < ${LONGEST_CHAIN}
    )
    SELECT DISTINCT ON (origin) origin, id FROM walk WHERE steps > 0 ORDER BY origin, steps DESC`;
  return new Map(rows.map(({ origin, id }) => [origin, id]));
}

/** Whether the link `l` says that its memory is now a part of a merged one. */
export const IN_A_MERGE: Sql = sql`(l.basis = 'MERGED' AND l.undone_at IS NULL)`;

/** Whether the memory `m` came from a merge, and so is the hub's doing and not its author's. */
export const IS_MERGED: Sql = sql`EXISTS (
  SELECT FROM supersessions l WHERE l.successor_id = m.id AND l.basis = 'MERGED')`;

/** The ids, each replaced by that of the memory that it has been merged into, if any. */
export async function afterMerges(tx: Tx, ids: readonly string[]): Promise<string[]> {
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
export async function withCopies(tx: Tx, ids: readonly string[]): Promise<string[]> {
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
