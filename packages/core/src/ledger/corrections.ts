import type { SqlTx } from "@memhub/db";
import { readableByActor } from "../kernel/readable.js";
import type { Correcting, CorrectionKind } from "../kernel/records.js";
import { appendToChain } from "./chain.js";

export interface Outdated {
  agentId: string;
  memoryId: string;
  kind: CorrectionKind;
}

/** Once a memory is withdrawn from an agent, it hears no more of it until it is shown it again. */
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
  await tx.$executeRaw`
    INSERT INTO corrections (agent_id, sequence, memory_id, at, kind)
    SELECT a.id, event.sequence, event.id, ${new Date()}::timestamptz, replace(corrects, 'MOVED', 'WITHDRAWN')
    FROM jsonb_to_recordset(${JSON.stringify(correcting)}::jsonb) AS event (sequence bigint, id uuid, corrects text),
    LATERAL (
      SELECT r.actor_id, max(r.at) AS at FROM receipt_items i JOIN receipts r ON r.id = i.receipt_id
      WHERE i.memory_id = event.id GROUP BY r.actor_id
    ) shown
    JOIN actors a ON a.id = shown.actor_id AND a.kind = 'AGENT'
    WHERE NOT EXISTS (
        SELECT FROM corrections c
        WHERE c.memory_id = event.id AND c.agent_id = a.id AND c.kind = 'WITHDRAWN' AND c.at > shown.at)
      AND (corrects <> 'MOVED' OR NOT EXISTS (
        SELECT FROM memories m WHERE m.id = event.id AND ${readableByActor("a", "m")}))`;
}

/** Each gets an event of its own, because streams have already passed the change that caused it. */
export async function correctLate(
  tx: SqlTx,
  tenantId: string,
  outdated: readonly Outdated[],
): Promise<void> {
  if (outdated.length === 0) return;
  const events = outdated.map(({ memoryId, ...details }) => ({
    action: "correction.issued",
    targetId: memoryId,
    details,
  }));
  const chained = await appendToChain(tx, tenantId, events);
  const rows = chained.map(({ sequence, targetId, details }) => ({
    ...details,
    sequence,
    id: targetId,
  }));
  await tx.$executeRaw`
    INSERT INTO corrections (agent_id, sequence, memory_id, at, kind)
    SELECT "agentId", sequence, id, ${new Date()}::timestamptz, kind
    FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS late ("agentId" uuid, sequence bigint, id uuid, kind text)`;
}
