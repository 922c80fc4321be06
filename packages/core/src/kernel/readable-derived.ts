import { raw, sql, type Sql } from "@memhub/db";
import type { Caller } from "./actors.js";
import { readableBy } from "./readable.js";

/** A row of skills or workflows, in the columns that the access predicate reads. */
function asMemory(alias: string, status: Sql): Sql {
  const row = raw(alias);
  return sql`(
    SELECT ${row}.author_id, ${row}.scope, ${row}.fleet_id, ${row}.min_trust,
           NULL::uuid AS addressee_id, NULL::text AS end_user, ${status}::text AS status)`;
}

/** Asked at each read, so that narrowing or forgetting a memory also hides what was drawn from it. */
export function sourcesReadableBy(caller: Caller, alias: string): Sql {
  return sql`NOT EXISTS (
    SELECT FROM unnest(${raw(alias)}.source_ids) source (id)
    WHERE NOT EXISTS (SELECT FROM memories m WHERE m.id = source.id AND ${readableBy(caller)}))`;
}

function rowReadableBy(caller: Caller, alias: string, status: Sql): Sql {
  return sql`(EXISTS (SELECT FROM ${asMemory(alias, status)} m WHERE ${readableBy(caller)})
    AND ${sourcesReadableBy(caller, alias)})`;
}

/** A version that isn't live is as a held memory: for its author and for those who review. */
export function versionReadableBy(caller: Caller, alias: string = "v"): Sql {
  const status = sql`CASE ${raw(alias)}.status WHEN 'ACTIVE' THEN 'ACTIVE' ELSE 'HELD' END`;
  return rowReadableBy(caller, alias, status);
}

/** Whether a quarantine that still stands covers what the actor did at that moment. */
export function inQuarantine(actorId: Sql, at: Sql): Sql {
  return sql`EXISTS (
    SELECT FROM quarantines q
    WHERE q.agent_id = ${actorId} AND q.undone_at IS NULL AND ${at} BETWEEN q.since AND q.created_at)`;
}

/** The status that a memory would have, for a workflow or a piece of evidence. */
function statusOf(held: Sql, actorId: Sql, at: Sql): Sql {
  return sql`CASE WHEN ${inQuarantine(actorId, at)} THEN 'DELETED' WHEN ${held} THEN 'HELD' ELSE 'ACTIVE' END`;
}

export const WORKFLOW_STANDING: Sql = statusOf(sql`w.held`, sql`w.author_id`, sql`w.created_at`);

export function workflowReadableBy(caller: Caller): Sql {
  return rowReadableBy(caller, "w", WORKFLOW_STANDING);
}

/** The evidence `e` has the readers of its workflow, and is its actor's as a memory is its author's. */
export function evidenceReadableBy(caller: Caller): Sql {
  const status = statusOf(sql`e.held`, sql`e.actor_id`, sql`e.at`);
  return sql`(${sourcesReadableBy(caller, "e")}
    AND (${status} = 'ACTIVE' OR EXISTS (
      SELECT FROM (SELECT e.actor_id AS author_id, scope, fleet_id, min_trust FROM workflows WHERE id = e.workflow_id) placed,
      LATERAL ${asMemory("placed", status)} m WHERE ${readableBy(caller)}))
    AND (e.outcome_id IS NULL
      OR EXISTS (SELECT FROM memories m WHERE m.id = e.outcome_id AND ${readableBy(caller)})))`;
}
