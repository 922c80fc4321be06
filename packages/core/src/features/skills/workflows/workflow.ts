import { sql, type Sql, type Tx } from "@memhub/db";
import type { Actor } from "../../../kernel/actors.js";
import type { Audience } from "../../../kernel/audience.js";
import { actorWithId } from "../../../kernel/directory.js";
import { OUTDATED } from "../rows.js";

/** With so much new evidence, a workflow is recommended, and then drafted without being asked. */
export const EVIDENCE_NEEDED = { toRecommend: 2, toDraft: 3 } as const;

export const WORKFLOW_STATUSES = [
  "TRACKING",
  "RECOMMENDED",
  "PROPOSED",
  "ADOPTED",
  "REJECTED",
  "QUARANTINED",
] as const;
export type WorkflowStatus = (typeof WORKFLOW_STATUSES)[number];

export interface Workflow extends Audience {
  id: string;
  author: Actor;
  name: string;
  description: string;
  project: string | null;
  sourceIds: string[];
  status: WorkflowStatus;
  skillId: string | null;
  occurrences: number;
  /** Those since its last proposal was decided. */
  newOccurrences: number;
  createdAt: Date;
}

export interface Evidence {
  id: string;
  actorId: string;
  outcomeId: string | null;
  sourceIds: string[];
  steps: string[];
  note: string | null;
  at: Date;
}

/**
 * Workflows as `w`, with the evidence `e` that counts. A workflow's status follows from its skill,
 * so the two can't disagree. An adopted one comes back only if its skill has fallen out of date.
 */
export function workflowsCounting(evidence: Sql): Sql {
  return sql`(
    SELECT w.*, last.skill_id, tally.occurrences, tally.fresh,
      CASE WHEN last.status IN ('PROPOSED', 'QUARANTINED') THEN last.status
           WHEN last.adopted AND NOT last.outdated THEN 'ADOPTED'
           WHEN tally.fresh >= ${EVIDENCE_NEEDED.toRecommend} THEN 'RECOMMENDED'
           WHEN last.adopted THEN 'ADOPTED'
           WHEN last.status IS NOT NULL THEN 'REJECTED'
           ELSE 'TRACKING' END AS status
    FROM workflows w
    LEFT JOIN LATERAL (
      SELECT skill_id, status, approved_at IS NOT NULL AS adopted, ${OUTDATED} AS outdated,
             max(changed_at) OVER () AS decided_at
      FROM skill_versions v WHERE workflow_id = w.id AND status <> 'DRAFT'
      ORDER BY status = 'PROPOSED' DESC, status = 'ACTIVE' DESC, v.id DESC LIMIT 1
    ) last ON true,
    LATERAL (
      SELECT count(*)::int AS occurrences,
             count(*) FILTER (WHERE e.at > coalesce(last.decided_at, '-infinity'))::int AS fresh
      FROM workflow_evidence e WHERE e.workflow_id = w.id AND ${evidence}
    ) tally) w`;
}

export function selectWorkflows(
  tx: Tx,
  evidence: Sql,
  condition: Sql,
  rest: Sql = sql``,
): Promise<Workflow[]> {
  return tx.$queryRaw`
    SELECT id, ${actorWithId(sql`w.author_id`)} AS author, scope, fleet_id AS "fleetId",
           min_trust AS "minTrust", name, description, project, source_ids AS "sourceIds", status,
           skill_id AS "skillId", occurrences, fresh AS "newOccurrences", created_at AS "createdAt"
    FROM ${workflowsCounting(evidence)} WHERE ${condition} ${rest}`;
}

/** Newest first. */
export function selectEvidence(tx: Tx, condition: Sql, most: number): Promise<Evidence[]> {
  return tx.$queryRaw`
    SELECT id, actor_id AS "actorId", outcome_id AS "outcomeId", source_ids AS "sourceIds", steps, note, at
    FROM workflow_evidence e WHERE ${condition} ORDER BY e.id DESC LIMIT ${most}`;
}
