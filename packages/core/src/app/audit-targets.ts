import { sql, type Tx } from "@memhub/db";
import { fullTitleOf } from "@memhub/text";
import { compact } from "es-toolkit";
import { findEntities } from "../features/graph/index.js";
import type { Caller } from "../kernel/actors.js";
import type { Hub } from "../kernel/hub.js";
import { eventInSight } from "../kernel/oversight.js";
import { versionReadableBy, workflowReadableBy } from "../kernel/readable-derived.js";
import { readableBy } from "../kernel/readable.js";
import { assertRole } from "../kernel/rights.js";
import { deliverTitle } from "../store/deliver.js";
import { readableRevisions, REVISION_COLUMNS, type Revision } from "../store/revisions.js";
import { withIds } from "../store/rows.js";

export type TargetKind =
  | "MEMORY"
  | "RULE"
  | "SKILL"
  | "WORKFLOW"
  | "ENTITY"
  | "AGENT"
  | "PERSON"
  | "FLEET"
  | "GRANT"
  | "GROUP"
  | "KEY"
  | "SESSION"
  | "WEBHOOK"
  | "TENANT";

/** What an event is about. For a review, that is its memory or its skill. */
export interface AuditTarget {
  id: string;
  kind: TargetKind;
  name: string | null;
  erased: boolean;
}

interface Row extends Omit<AuditTarget, "kind"> {
  sequence: string;
  action: string;
  kind: TargetKind | null;
  /** The revision of a memory that the event left, or else found. */
  revision: number | null;
  /** Of a memory with no personal data, which the name of its document could hold. */
  source: string | null;
}

/** For a target that no table has any more, by the first word of the action. */
const KINDS_BY_ACTION: Record<string, TargetKind> = {
  skill: "SKILL",
  workflow: "WORKFLOW",
  entity: "ENTITY",
  grant: "GRANT",
  group: "GROUP",
  key: "KEY",
  link: "SESSION",
  session: "SESSION",
  webhook: "WEBHOOK",
};

/** By the events' sequences. Events hold only ids, so names are read now, as the caller may. */
export async function findAuditTargets(
  hub: Hub,
  caller: Caller,
  sequences: readonly string[],
): Promise<{ id: string; target: AuditTarget }[]> {
  assertRole(caller, "VIEWER");
  const [rows, revisions] = await hub.db.inTenant(caller.tenant.id, async (tx) => {
    const found = await selectTargets(tx, caller, sequences);
    const named = await revisionsNamed(tx, caller, found);
    return [found, [...named, ...(await rulesOnceInForce(tx, caller, found))]] as const;
  });
  const entityIds = rows.filter(({ action }) => action.startsWith("entity.")).map(({ id }) => id);
  const entities = entityIds.length > 0 ? await findEntities(hub, caller, entityIds) : [];

  return rows.map(({ sequence, action, revision, source, id, ...row }) => {
    const kind = row.kind ?? KINDS_BY_ACTION[action.split(".")[0] ?? ""] ?? "MEMORY";
    const own = revisions.filter((each) => each.id === id);
    const then = own.find((each) => each.revision === revision) ?? own[0];
    const title = then && deliverTitle(then);
    const name = title
      ? fullTitleOf(title, source)
      : (row.name ?? entities.find((entity) => entity.id === id)?.name ?? null);
    const erased = row.erased && ["MEMORY", "SKILL", "WORKFLOW"].includes(kind);
    return { id: sequence, target: { id, kind, name, erased } };
  });
}

/** What is private stays unnamed even for an admin, whose reading of it would have to be audited. */
function selectTargets(tx: Tx, caller: Caller, sequences: readonly string[]): Promise<Row[]> {
  return tx.$queryRaw`
    SELECT e.sequence::text, e.action, t.id, found.name, found.kind IS NULL AS erased,
           coalesce(found.kind, CASE WHEN e.details ->> 'kind' = 'SKILL' THEN 'SKILL' END) AS kind,
           coalesce(e.details ->> 'revision', e.details ->> 'fromRevision')::int AS revision,
           (SELECT source FROM memories WHERE id = t.id AND pii = '{}') AS source
    FROM audit_events e
    CROSS JOIN LATERAL (
      SELECT CASE WHEN e.action NOT LIKE 'review.%' THEN e.target_id ELSE coalesce(
        (e.details ->> 'memoryId')::uuid, (e.details ->> 'skillId')::uuid,
        (SELECT v.skill_id FROM reviews r JOIN skill_versions v ON v.id = r.skill_version_id
         WHERE r.id = e.target_id), e.target_id) END AS id
    ) t
    LEFT JOIN LATERAL (
      SELECT CASE WHEN m.type = 'RULE' AND (m.scope <> 'AGENT' OR m.addressee_id IS NOT NULL)
                  THEN 'RULE' ELSE 'MEMORY' END AS kind,
             (SELECT 'for ' || name || ' alone' FROM actors WHERE id = m.addressee_id AND m.type = 'RULE') AS name
      FROM memories m WHERE m.id = t.id
      UNION ALL
      SELECT CASE kind WHEN 'HUB' THEN 'TENANT' ELSE kind END,
             CASE kind WHEN 'HUB' THEN ${caller.tenant.name} ELSE name END
      FROM actors WHERE id = t.id
      UNION ALL
      SELECT 'FLEET', name FROM fleets WHERE id = t.id
      UNION ALL
      SELECT 'KEY', a.name FROM api_keys k JOIN actors a ON a.id = k.owner_id WHERE k.id = t.id
      UNION ALL
      SELECT 'GRANT', reader.name || ' reads ' || source.name FROM fleets reader, fleets source
      WHERE e.action LIKE 'grant.%'
        AND reader.id = (e.details ->> 'readerId')::uuid AND source.id = (e.details ->> 'sourceId')::uuid
      UNION ALL
      SELECT 'WEBHOOK', lower(replace(details ->> 'topic', '_', ' ')) FROM audit_events
      WHERE e.action LIKE 'webhook.%' AND target_id = t.id AND action = 'webhook.created'
      UNION ALL
      SELECT 'WORKFLOW', CASE WHEN w.scope <> 'AGENT' AND ${workflowReadableBy(caller)} THEN w.name END
      FROM workflows w WHERE w.id = t.id
      UNION ALL
      (SELECT 'SKILL', CASE WHEN v.scope <> 'AGENT' AND ${versionReadableBy(caller)} THEN v.name END AS name
       FROM skill_versions v WHERE v.skill_id = t.id
       ORDER BY ${versionReadableBy(caller)} DESC,
                v.number::text = coalesce(e.details ->> 'version', e.details ->> 'revision', '') DESC,
                v.number DESC LIMIT 1)
      LIMIT 1
    ) found ON true
    WHERE e.sequence = ANY (${sequences}::bigint[]) AND t.id IS NOT NULL AND ${eventInSight(caller)}`;
}

/** The revisions that the events name, and the present ones to fall back on. */
function revisionsNamed(tx: Tx, caller: Caller, rows: readonly Row[]): Promise<Revision[]> {
  const named = compact(rows.map(({ id, revision }) => revision && `${id}/${revision}`));
  return readableRevisions(
    tx,
    caller,
    sql`${withIds(rows.map(({ id }) => id))} AND m.scope <> 'AGENT' AND r.scope <> 'AGENT'
      AND (r.revision = m.revision OR m.id || '/' || r.revision = ANY (${named}::text[]))`,
  );
}

/** An auditor must be able to tell which rule was dropped, so one keeps the title that they could read before. */
function rulesOnceInForce(tx: Tx, caller: Caller, rows: readonly Row[]): Promise<Revision[]> {
  return tx.$queryRaw`
    SELECT ${REVISION_COLUMNS}
    FROM (
      SELECT r.*, m.id, m.author_id, m.addressee_id, m.end_user, 'ACTIVE' AS status
      FROM memories m JOIN memory_revisions r ON r.memory_id = m.id AND r.revision = m.revision
      WHERE ${withIds(rows.filter(({ kind }) => kind === "RULE").map(({ id }) => id))}
        AND m.status = 'DELETED' AND m.scope <> 'AGENT' AND EXISTS (
          SELECT FROM memory_statuses s
          WHERE s.memory_id = m.id AND s.status = 'ACTIVE' AND s.valid_to > r.valid_from)
    ) m
    WHERE ${readableBy(caller)}`;
}
