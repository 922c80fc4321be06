import { sql, type SqlTx, type Tx } from "@memhub/db";
import { digestOf, newSalt } from "../kernel/ids.js";
import type { NewEvent } from "../kernel/records.js";

/** What stands before a chain's first event. */
export const GENESIS_HASH: string = "0".repeat(64);

export interface ChainedEvent {
  sequence: number;
  at: Date;
  actorId: string;
  action: string;
  targetId: string | null;
  details: Record<string, unknown>;
  previousHash: string;
}

/** Stored chains depend on this exact form, which docs/architecture.md specifies. */
export function hashOf(tenantId: string, event: ChainedEvent): string {
  const { previousHash, sequence, at, actorId, action, targetId, details } = event;
  return digestOf(previousHash, tenantId, sequence, at, actorId, action, targetId, details);
}

export async function startChain(tx: Tx): Promise<void> {
  await tx.auditHead.createMany({ data: { sequence: 0, hash: GENESIS_HASH } });
}

/**
 * Call this last in a transaction. The head stays locked until the commit, which makes sequences
 * gapless and visible in order, and makes every other change of the tenant wait.
 */
export async function appendToChain<Event extends NewEvent>(
  tx: SqlTx,
  actorId: string,
  events: readonly Event[],
): Promise<(Event & { sequence: number })[]> {
  if (events.length === 0) return [];
  const [head] = await tx.$queryRaw<{ tenantId: string; sequence: bigint; hash: string }[]>`
    SELECT tenant_id AS "tenantId", sequence, hash FROM audit_heads FOR UPDATE`;
  if (!head) throw new Error("The tenant's audit chain has no head.");

  const at = new Date();
  let sequence = Number(head.sequence);
  let hash = head.hash;
  const rows = events.map(({ action, targetId, details = {}, reason, actorId: own }) => {
    const salt = reason === undefined ? undefined : newSalt();
    const event: ChainedEvent = {
      sequence: ++sequence,
      at,
      actorId: own ?? actorId,
      action,
      targetId,
      details: salt ? { ...details, reasonDigest: digestOf(salt, reason) } : details,
      previousHash: hash,
    };
    hash = hashOf(head.tenantId, event);
    return { ...event, hash, salt, reason };
  });

  tx.$post(sql`
    WITH given AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS event (
        sequence bigint, at timestamptz, "actorId" uuid, action text, "targetId" uuid,
        details jsonb, "previousHash" text, hash text, salt text, reason text)
    ), events AS (
      INSERT INTO audit_events (sequence, at, actor_id, action, target_id, details, previous_hash, hash)
      SELECT sequence, at, "actorId", action, "targetId", details, "previousHash", hash FROM given
    ), reasons AS (
      INSERT INTO audit_reasons (sequence, salt, reason)
      SELECT sequence, salt, reason FROM given WHERE reason IS NOT NULL
    )
    UPDATE audit_heads SET sequence = ${sequence}, hash = ${hash}`);
  return events.map((event, index) => ({ ...event, sequence: Number(head.sequence) + index + 1 }));
}
