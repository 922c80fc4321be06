import { sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { idAfter } from "../../kernel/ids.js";
import { actorInSight } from "../../kernel/oversight.js";
import { assertRole } from "../../kernel/rights.js";
import { daysBefore } from "./policy.js";

export interface ReceiptUsage {
  count: number;
  /** How many of them are of the last 24 hours. */
  lastDay: number;
  /** An estimate, from the latest ones. */
  bytes: number;
}

const SAMPLE = 200;
/** About what a receipt's entries in the indexes take. */
const INDEX_BYTES = 280;

export async function receiptUsage(hub: Hub, caller: Caller): Promise<ReceiptUsage> {
  assertRole(caller, "VIEWER");
  const yesterday = idAfter(daysBefore(new Date(), 1));
  const [{ each, ...counts }] = await hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw<[Omit<ReceiptUsage, "bytes"> & { each: number | null }]>`
      SELECT count(*)::int, count(*) FILTER (WHERE id > ${yesterday}::uuid)::int AS "lastDay", (
        SELECT avg(pg_column_size(r.*) + (
          SELECT coalesce(sum(pg_column_size(l.*)), 0) FROM receipt_lists l WHERE l.receipt_id = r.id))::int
        FROM (SELECT * FROM receipts ORDER BY id DESC LIMIT ${SAMPLE}) r) AS each
      FROM receipts WHERE ${actorInSight(caller, sql`actor_id`)}`,
  );
  return { ...counts, bytes: counts.count * ((each ?? 0) + INDEX_BYTES) };
}
