import { sql, type Sql } from "@memhub/db";
import { eraseVersions, eraseWorkflows, takeTurnOnSkills } from "../../features/skills/index.js";
import type { Change } from "../../kernel/hub.js";
import { erase } from "../../write/erase.js";
import { withdrawReviewsWhere } from "../../write/reviews.js";
import type { SubjectRecordKind } from "./places.js";

type Eraser = (change: Change, ids: string[]) => Promise<unknown>;

const ERASED = "Erased.";
/** The end of an id is random, so the name stays unique. */
const NAMELESS: Sql = sql`'erased-' || right(id::text, 12)`;

function among(ids: readonly string[]): Sql {
  return sql`id = ANY (${ids}::uuid[])`;
}

function running(statement: Sql): Eraser {
  return ({ tx }, ids) => tx.$executeRaw`${statement} WHERE ${among(ids)}`;
}

function inTurn(eraser: Eraser): Eraser {
  return async (change, ids) => {
    await takeTurnOnSkills(change);
    return eraser(change, ids);
  };
}

/** A record that is its text goes whole. One that other records rest on loses only its text. */
const ERASERS: Record<SubjectRecordKind, Eraser> = {
  MEMORY: eraseMemories,
  QUESTION: running(sql`UPDATE receipts SET question = NULL, end_user = NULL`),
  REASON: ({ tx }, ids) =>
    tx.$executeRaw`DELETE FROM audit_reasons WHERE sequence = ANY (${ids}::bigint[])`,
  REVIEW: async (change, ids) => {
    await withdrawReviewsWhere(change, sql`kind = 'EDIT' AND ${among(ids)}`);
    await running(sql`UPDATE reviews SET reason = NULL, decision_reason = NULL`)(change, ids);
  },
  SUPERSESSION: running(sql`UPDATE supersessions SET reason = ${ERASED}`),
  SKILL_VERSION: inTurn((change, ids) => eraseVersions(change, sql`v.${among(ids)}`)),
  // A version is what was reviewed, so it can't stay with a file less.
  SKILL_FILE: inTurn((change, ids) =>
    eraseVersions(change, sql`v.id IN (SELECT version_id FROM skill_files WHERE ${among(ids)})`),
  ),
  WORKFLOW: inTurn((change, ids) => eraseWorkflows(change, among(ids))),
  WORKFLOW_EVIDENCE: running(sql`DELETE FROM workflow_evidence`),
  WEBHOOK: running(sql`DELETE FROM webhooks`),
  WEBHOOK_DELIVERY: running(sql`UPDATE webhook_deliveries SET error = ${ERASED}`),
  ACTOR: running(sql`UPDATE actors SET name = ${NAMELESS}, handle = ${NAMELESS}`),
  FLEET: running(sql`UPDATE fleets SET name = ${NAMELESS}, handle = ${NAMELESS}`),
  // Without its end user, a bound key would read everyone's memories.
  KEY: running(sql`
    UPDATE api_keys SET name = NULL, end_user = NULL,
      revoked_at = coalesce(revoked_at, CASE WHEN end_user IS NOT NULL THEN now() END)`),
  // With the person goes the last trace of what they said: the digests by which a resent turn is known.
  ERASURE: ({ tx }, ids) => tx.$executeRaw`
    WITH turns AS (DELETE FROM conversation_turns WHERE memory_id = ANY (${ids}::uuid[]))
    UPDATE erasures SET end_user = '' WHERE ${among(ids)}`,
};

export async function eraseRecords(
  change: Change,
  kind: SubjectRecordKind,
  ids: string[],
): Promise<void> {
  await ERASERS[kind](change, ids);
  change.record({ action: "records.erased", targetId: null, details: { kind, ids } });
}

/** A merge holds digests of two names, and says that they are one person's. */
async function eraseMemories(change: Change, ids: string[]): Promise<void> {
  const { tx } = change;
  const mentions = await tx.mention.findMany({ where: { memoryId: { in: ids } } });
  await erase(change, ids);
  await tx.$executeRaw`
    DELETE FROM entity_merges
    WHERE into_id = ANY (${mentions.map(({ entityId }) => entityId)}::uuid[])
      AND NOT EXISTS (SELECT FROM mentions WHERE entity_id = into_id)`;
}
