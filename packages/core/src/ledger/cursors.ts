import type { Tx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { HubError } from "../kernel/errors.js";
import type { Hub } from "../kernel/hub.js";
import { cursorOf, keyIn } from "../kernel/paging.js";

/** A cursor names its tenant, so that another tenant's is refused instead of skipping events. */
export function logOf(tenantId: string): string {
  return `log:${tenantId}`;
}

export function isSequence(key: string): boolean {
  return /^\d{1,15}$/.test(key);
}

/** One cursor serves every feed and the audit trail: they are all views of one log. */
export function cursorAt(tenantId: string, sequence: number): string {
  return cursorOf(logOf(tenantId), `${sequence}`);
}

export async function headOf(tx: Tx): Promise<number> {
  const [{ sequence }] = await tx.$queryRaw<[{ sequence: number }]>`
    SELECT sequence::float8 FROM audit_heads`;
  return sequence;
}

/** Read this before a list, and a feed from it misses nothing that the list lacks. */
export async function cursorAtHead(tx: Tx, tenantId: string): Promise<string> {
  return cursorAt(tenantId, await headOf(tx));
}

export function positionIn(cursor: string, tenantId: string, head: number): number {
  const position = Number(keyIn(cursor, logOf(tenantId), isSequence));
  if (position <= head) return position;
  throw new HubError(
    "BAD_USER_INPUT",
    "after lies beyond the end of the log, as it would after a restore from backup. Start afresh.",
    { field: "after" },
  );
}

export function feedCursor(hub: Hub, { tenant }: Caller): Promise<string> {
  return hub.db.inTenant(tenant.id, (tx) => cursorAtHead(tx, tenant.id));
}
