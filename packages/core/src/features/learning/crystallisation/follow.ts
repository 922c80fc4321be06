import { sql, type Sql } from "@memhub/db";
import { partition } from "es-toolkit";
import { actingAs } from "../../../kernel/callers.js";
import type { SqlChange } from "../../../kernel/hub.js";
import { canChange } from "../../../kernel/rights.js";
import { headsOf, IN_A_MERGE, undoLinks } from "../../../store/links.js";
import type { Memory } from "../../../store/memory.js";
import { LOCKED, selectForUpkeep, standingsForUpkeep, withIds } from "../../../store/rows.js";
import { restore } from "../../../write/restore.js";
import { retire } from "../../../write/retire.js";

// A merged memory stands in for its sources, so what is done to either side carries over to the other.

const FORGOTTEN = { status: "DELETED", action: "memory.forgotten" } as const;

export async function followForgetting(change: SqlChange, ids: readonly string[]): Promise<void> {
  await followSources(change, mergedFrom(ids));

  // Whoever forgets a merged memory forgets no source that they couldn't have forgotten by itself.
  const sources = await lock(change, sql`m.status = 'ARCHIVED' AND ${sourcesOf(ids)}`);
  if (sources.length === 0) return;
  const forgetter = await actingAs(change.tx, change.by.id);
  const [theirs, others] = partition(sources, (source) => canChange(forgetter, source));
  await retire(change, theirs, FORGOTTEN);
  // The sources of one that had been superseded are outdated too, and stay away.
  const heads = await headsOf(
    change.tx,
    others.map(({ id }) => id),
  );
  await putBack(
    change,
    others.filter(({ id }) => ids.includes(heads.get(id) ?? "")),
  );
}

/**
 * Takes apart the merged memories `m` that have lost a source. One that has since been promoted or
 * outdated goes only with its last source, and one that has been reworded is no longer a copy.
 */
export async function followSources(change: SqlChange, which: Sql): Promise<void> {
  const copies = sql`${which} AND m.status <> 'DELETED'
    AND m.content = (SELECT content FROM memory_revisions WHERE memory_id = m.id AND revision = 1)
    AND EXISTS (
      SELECT FROM supersessions l JOIN memories source ON source.id = l.memory_id
      WHERE l.successor_id = m.id AND ${IN_A_MERGE} AND source.status = 'DELETED')`;
  for (const merged of await lock(change, copies)) {
    const left = await lock(change, sql`m.status = 'ARCHIVED' AND ${sourcesOf([merged.id])}`);
    if (left.length > 0 && (merged.revision > 1 || merged.status !== "ACTIVE")) continue;
    await split(change, merged, left);
  }
}

/** Forgets a locked merged memory, and puts these of its sources back for good. */
export async function split(
  change: SqlChange,
  merged: Memory,
  sources: readonly Memory[],
  reason?: string,
): Promise<void> {
  await undoLinks(change, sources);
  await retire(change, [merged], { status: "DELETED", action: "memory.unmerged", reason });
  await putBack(change, sources, reason);
}

/** A restored source returns to its merge. If the merged memory is gone, it stands by itself. */
export async function followArchiving(change: SqlChange, ids: readonly string[]): Promise<void> {
  const orphaned = sql`${withIds(ids)} AND EXISTS (
    SELECT FROM supersessions l JOIN memories merged ON merged.id = l.successor_id
    WHERE l.memory_id = m.id AND ${IN_A_MERGE} AND merged.status = 'DELETED')`;
  await putBack(change, await lock(change, orphaned));
}

/** The sources that were forgotten with a merged memory come back with it. */
export async function followRestoring(change: SqlChange, ids: readonly string[]): Promise<void> {
  const sources = await lock(change, sql`m.status = 'DELETED' AND ${sourcesOf(ids)}`);
  await retire(change, sources, { status: "ARCHIVED", action: "memory.restored" });
}

export function sourcesOf(mergedIds: readonly string[]): Sql {
  return sql`m.id IN (
    SELECT memory_id FROM supersessions l WHERE successor_id = ANY (${mergedIds}::uuid[]) AND ${IN_A_MERGE})`;
}

function mergedFrom(sourceIds: readonly string[]): Sql {
  return sql`m.id IN (
    SELECT successor_id FROM supersessions l WHERE memory_id = ANY (${sourceIds}::uuid[]) AND ${IN_A_MERGE})`;
}

function lock({ tx }: SqlChange, condition: Sql): Promise<Memory[]> {
  return selectForUpkeep(tx, condition, LOCKED);
}

async function putBack(
  change: SqlChange,
  sources: readonly Memory[],
  reason?: string,
): Promise<void> {
  if (sources.length === 0) return;
  const which = withIds(sources.map(({ id }) => id));
  await restore(change, await standingsForUpkeep(change.tx, which), reason);
}
