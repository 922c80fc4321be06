import { sql, type Tx } from "@memhub/db";
import type { ExtractedGraph } from "@memhub/text";
import type { Change } from "../audit/change.js";
import { isAmong, type Personal } from "../privacy/personal-data.js";
import { entityIdOf, merged } from "./entity-ids.js";

export function addToGraph(
  { tx, by }: Change,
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
    personal: kind === "PERSON" || isAmong(name, personal),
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

export async function removeFromGraph(tx: Tx, memoryId: string): Promise<void> {
  await tx.$executeRaw`
    WITH unrelated AS (DELETE FROM relations WHERE memory_id = ${memoryId})
    DELETE FROM mentions WHERE memory_id = ${memoryId}`;
}
