import { sql, type SqlTx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import type { Hub } from "../kernel/hub.js";
import { readableByActor } from "../kernel/readable.js";
import type { NewReceipt } from "../kernel/records.js";
import type { Outdated } from "./corrections.js";

/** Receipts stay off the audit chain's lock. `onOutdated` hears what has changed since it was read. */
export function keepReceipts(
  tx: SqlTx,
  receipts: readonly NewReceipt[],
  onOutdated: (outdated: Outdated[]) => void,
): void {
  if (receipts.length === 0) return;
  const heads = receipts.map(({ id, actorId, agentSession, endUser, kind, question }) => ({
    id,
    actorId,
    agentSession,
    endUser,
    kind,
    question,
  }));
  const items = receipts.flatMap(({ id: receiptId, actorId, agentSession, correctable, shown }) =>
    shown.map(({ id, revision, status }, index) => ({
      receiptId,
      rank: index + 1,
      id,
      revision,
      agentSession,
      agentId: correctable && status === "ACTIVE" ? actorId : null,
    })),
  );
  const statement = sql`
    WITH item AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(items)}::jsonb)
        AS given ("receiptId" uuid, rank int, id uuid, revision int, "agentId" uuid, "agentSession" uuid)
    ), kept AS (
      INSERT INTO receipts (id, actor_id, agent_session, end_user, kind, at, question)
      SELECT id, "actorId", "agentSession", "endUser", kind, ${new Date()}::timestamptz, question
      FROM jsonb_to_recordset(${JSON.stringify(heads)}::jsonb)
        AS given (id uuid, "actorId" uuid, "agentSession" uuid, "endUser" text, kind text, question text)
    ), itemised AS (
      INSERT INTO receipt_lists (receipt_id, memory_ids, revisions)
      SELECT "receiptId", array_agg(id ORDER BY rank), array_agg(revision ORDER BY rank)
      FROM item GROUP BY "receiptId"
    )
    SELECT DISTINCT "agentId", "agentSession", item.id AS "memoryId",
           CASE WHEN m.status = 'SUPERSEDED' THEN 'SUPERSEDED'
                WHEN m.status = 'ACTIVE' AND EXISTS (
                  SELECT FROM actors a WHERE a.id = "agentId" AND ${readableByActor("a", "m")}) THEN 'EDITED'
                ELSE 'WITHDRAWN' END AS kind
    FROM item LEFT JOIN LATERAL (
      SELECT status, revision, scope, fleet_id, min_trust, author_id, addressee_id
      FROM memories WHERE id = item.id LIMIT 1
    ) m ON true
    WHERE "agentId" IS NOT NULL
      AND (m.status IN ('ACTIVE', 'EXPIRED') AND m.revision = item.revision) IS NOT TRUE`;
  tx.$post(statement, onOutdated);
}

/** For an answer that the hub knows it never sent. It doesn't fail: a receipt too many does no harm. */
export async function withdrawReceipts(hub: Hub, { tenant, answer }: Caller): Promise<void> {
  const ids = answer?.receiptIds ?? [];
  if (ids.length === 0) return;
  await hub.db
    .inRoutine(
      tenant.id,
      (tx) => tx.$executeRaw`
        WITH skills AS (DELETE FROM skill_receipts WHERE id = ANY (${ids}::uuid[]))
        DELETE FROM receipts WHERE id = ANY (${ids}::uuid[])`,
    )
    .catch((err: unknown) => hub.log.warn({ err }, "The receipts of an unsent answer remain"));
}
