import { sql, type Sql, type SqlTx, type Tx } from "@memhub/db";
import type { ExtractedGraph } from "@memhub/text";
import { v5 } from "uuid";
import type { SqlChange } from "../kernel/hub.js";
import { isPersonal, type Personal } from "../kernel/personal-data.js";
import { joinEligible } from "./arm.js";

export const MOST_HOPS = 2;

export interface Walk {
  from: readonly string[];
  hops: number;
  /** How many of an entity's relations are followed, newest first. */
  fanOut: number;
  /** A condition on the memory `m` that states the relation `r`. */
  eligible: Sql;
  /** A cheaper test of `r`, which every eligible relation passes. */
  likely?: Sql;
}

/**
 * Defines `reached (id, hops, from_id, memory_id, predicate, reversed)`: each entity that the walk
 * starts from or comes to, with the relation that led there.
 */
export function reached({ from, hops, fanOut, eligible, likely = sql`TRUE` }: Walk): Sql {
  return sql`RECURSIVE reached (id, hops, from_id, memory_id, predicate, reversed) AS (
    SELECT ${merged(sql`start.id`)}, 0, NULL::uuid, NULL::uuid, NULL::text, NULL::boolean
    FROM unnest(${from}::uuid[]) AS start (id)
    UNION
    SELECT step.to_id, reached.hops + 1, step.from_id, step.memory_id, step.predicate, step.reversed
    FROM reached, LATERAL (
      SELECT r.* FROM relations r ${joinEligible(sql`r.memory_id`, eligible)}
      WHERE r.from_id = reached.id AND ${likely} ORDER BY r.memory_id DESC LIMIT ${fanOut}
    ) step
    WHERE reached.hops < ${hops}
  )`;
}

/** Derived, so that writers share an entity without sharing a row or a lock. */
export function entityIdOf(tenantId: string, key: string): string {
  return v5(key, tenantId);
}

/** The entity that stands for this one today. */
export function merged(entityId: Sql): Sql {
  return sql`coalesce((SELECT into_id FROM entity_merges WHERE from_id = ${entityId}), ${entityId})`;
}

export function addToGraph(
  { tx, by }: SqlChange,
  memoryId: string,
  { graph, personal }: { graph: ExtractedGraph; personal: readonly Personal[] },
): void {
  if (graph.entities.length === 0) return;
  const entities = graph.entities.map(({ key, name, kind }, rank) => ({
    key,
    id: entityIdOf(by.tenant.id, key),
    name,
    kind,
    rank,
    personal: kind === "PERSON" || isPersonal(name, personal),
  }));
  tx.$post(sql`
    WITH entity AS MATERIALIZED (
      SELECT *, ${merged(sql`given.id`)} AS entity_id
      FROM jsonb_to_recordset(${JSON.stringify(entities)}::jsonb)
        AS given (key text, id uuid, name text, kind text, rank int, personal boolean)
    ), mentioned AS (
      INSERT INTO mentions (entity_id, memory_id, rank, personal, alias, kind, name)
      SELECT entity_id, ${memoryId}::uuid, rank, personal, entity_id <> id, kind, name FROM entity
      ON CONFLICT DO NOTHING
    )
    INSERT INTO relations (from_id, memory_id, to_id, reversed, personal, predicate)
    SELECT from_id, ${memoryId}::uuid, to_id, reversed, s.personal OR o.personal, predicate
    FROM jsonb_to_recordset(${JSON.stringify(graph.relations)}::jsonb)
      AS stated (subject text, predicate text, object text)
    JOIN entity s ON s.key = stated.subject
    JOIN entity o ON o.key = stated.object AND o.entity_id <> s.entity_id,
    LATERAL (VALUES (s.entity_id, o.entity_id, false), (o.entity_id, s.entity_id, true))
      AS ends (from_id, to_id, reversed)
    ON CONFLICT DO NOTHING`);
}

export async function removeFromGraph(tx: SqlTx, memoryId: string): Promise<void> {
  await tx.$executeRaw`
    WITH unrelated AS (DELETE FROM relations WHERE memory_id = ${memoryId})
    DELETE FROM mentions WHERE memory_id = ${memoryId}`;
}

/** Hides from viewers what a memory mentions, where a rescan finds that to be personal data. */
export async function markPersonal(
  tx: Tx,
  memoryId: string,
  personal: readonly Personal[],
): Promise<void> {
  if (personal.length === 0) return;
  const mentions = await tx.mention.findMany({ where: { memoryId, personal: false } });
  const ids = mentions
    .filter(({ name }) => isPersonal(name, personal))
    .map(({ entityId }) => entityId);
  await tx.$executeRaw`
    WITH related AS (
      UPDATE relations SET personal = true
      WHERE memory_id = ${memoryId} AND ARRAY[from_id, to_id] && ${ids}::uuid[])
    UPDATE mentions SET personal = true WHERE memory_id = ${memoryId} AND entity_id = ANY (${ids}::uuid[])`;
}
