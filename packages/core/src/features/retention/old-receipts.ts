import { sql, type Sql, type Tx } from "@memhub/db";
import type { Change } from "../../kernel/hub.js";
import { idAfter } from "../../kernel/ids.js";

const STEP = 1_000;

/** The records of reading, which stand outside the audit chain. Ids bound the scans by time. */
function olderThan(moment: Date): { table: Sql; old: Sql }[] {
  const old = sql`id < ${idAfter(moment)}::uuid AND at < ${moment}`;
  return [
    { table: sql`receipts`, old },
    { table: sql`skill_receipts`, old },
    { table: sql`refusals`, old },
    { table: sql`corrections`, old: sql`coalesce(acknowledged_at, told_at) < ${moment}` },
  ];
}

export async function countReceiptsBefore(tx: Tx, moment: Date): Promise<number> {
  let total = 0;
  for (const { table, old } of olderThan(moment)) {
    const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
      SELECT count(*)::int FROM ${table} WHERE ${old}`;
    total += count;
  }
  return total;
}

/** Purges some of them, and says whether there were any. */
export async function purgeReceiptsBefore({ tx, record }: Change, before: Date): Promise<boolean> {
  let count = 0;
  for (const { table, old } of olderThan(before)) {
    count += await tx.$executeRaw`
      DELETE FROM ${table} WHERE ctid = ANY (ARRAY(SELECT ctid FROM ${table} WHERE ${old} LIMIT ${STEP}))`;
  }
  if (count === 0) return false;
  await tx.$executeRaw`
    UPDATE retention_policies SET receipts_since = greatest(receipts_since, ${before})`;
  record({ action: "receipts.purged", targetId: null, details: { before, count } });
  return true;
}
