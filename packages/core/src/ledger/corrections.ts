import type { SqlTx } from "@memhub/db";
import { readableByActor } from "../kernel/readable.js";
import type { Correcting, CorrectionKind } from "../kernel/records.js";
import { appendToChain } from "./chain.js";

export interface Outdated {
  agentId: string;
  agentSession: string | null;
  memoryId: string;
  kind: CorrectionKind;
}

/** A session that was last shown a memory longer ago than this is taken to have ended. */
const SESSION_DAYS = 30;

/** Once a memory or a skill is withdrawn from an agent, it hears no more of it until it is shown it again. */
export async function correctThoseShown(
  tx: SqlTx,
  events: readonly {
    sequence: number;
    targetId: string | null;
    corrects?: Correcting | undefined;
  }[],
): Promise<void> {
  const correcting = events.flatMap(({ sequence, targetId, corrects }) =>
    corrects ? [{ sequence, id: targetId, corrects }] : [],
  );
  const now = new Date();
  const recently = new Date(now.getTime() - SESSION_DAYS * 86_400_000);
  await tx.$executeRaw`
    WITH owed AS (
      SELECT a.id AS agent_id, event.*, shown.sessions
      FROM jsonb_to_recordset(${JSON.stringify(correcting)}::jsonb) AS event (sequence bigint, id uuid, corrects text),
      LATERAL (
        SELECT r.actor_id, max(r.at) AS at, array_agg(DISTINCT r.agent_session) FILTER (
          WHERE r.agent_session IS NOT NULL AND r.at > ${recently}::timestamptz) AS sessions
        FROM (
          SELECT r.actor_id, r.at, r.agent_session FROM showings_of(event.id) i JOIN receipts r ON r.id = i.receipt_id
          UNION ALL
          SELECT actor_id, at, NULL FROM skill_receipts WHERE skill_id = event.id
        ) r
        GROUP BY r.actor_id
      ) shown
      JOIN actors a ON a.id = shown.actor_id AND a.kind = 'AGENT'
      WHERE NOT EXISTS (
          SELECT FROM corrections c
          WHERE c.memory_id = event.id AND c.agent_id = a.id AND c.kind = 'WITHDRAWN' AND c.at > shown.at)
        AND (corrects <> 'MOVED' OR NOT EXISTS (
          SELECT FROM memories m WHERE m.id = event.id AND ${readableByActor("a", "m")}))
    ), issued AS (
      INSERT INTO corrections (agent_id, sequence, memory_id, at, kind)
      SELECT agent_id, sequence, id, ${now}::timestamptz, replace(corrects, 'MOVED', 'WITHDRAWN') FROM owed
    )
    INSERT INTO untold_sessions (agent_id, sequence, agent_session)
    SELECT agent_id, sequence, unnest(sessions) FROM owed`;
}

/** For a skill that is live again, so that nobody is warned off it afterwards. */
export async function dropPendingCorrections(tx: SqlTx, skillId: string): Promise<void> {
  await tx.$executeRaw`DELETE FROM corrections WHERE memory_id = ${skillId} AND acknowledged_at IS NULL`;
}

/** Each gets an event of its own, because streams have already passed the change that caused it. */
export async function correctLate(
  tx: SqlTx,
  tenantId: string,
  outdated: readonly Outdated[],
): Promise<void> {
  const events = outdated.map(({ memoryId, agentSession, ...details }) => ({
    action: "correction.issued",
    targetId: memoryId,
    details,
    agentSession,
  }));
  const chained = await appendToChain(tx, tenantId, events);
  const rows = chained.map(({ sequence, targetId, details, agentSession }) => ({
    ...details,
    sequence,
    id: targetId,
    agentSession,
  }));
  await tx.$executeRaw`
    WITH late AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb)
        AS given ("agentId" uuid, "agentSession" uuid, sequence bigint, id uuid, kind text)
    ), issued AS (
      INSERT INTO corrections (agent_id, sequence, memory_id, at, kind)
      SELECT "agentId", sequence, id, ${new Date()}::timestamptz, kind FROM late
    )
    INSERT INTO untold_sessions (agent_id, sequence, agent_session)
    SELECT "agentId", sequence, "agentSession" FROM late WHERE "agentSession" IS NOT NULL`;
}
