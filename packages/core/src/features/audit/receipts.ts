import { allOf, sql, type Sql } from "@memhub/db";
import { compact } from "es-toolkit";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { id, moment, optional, parse } from "../../kernel/input.js";
import { actorInSight, actorsInSight } from "../../kernel/oversight.js";
import { pageById, pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { textFor } from "../../kernel/personal-data.js";
import type { ReceiptKind } from "../../kernel/records.js";
import { assertRole } from "../../kernel/rights.js";
import { inRead } from "../../ledger/change.js";

export interface ReceiptItem {
  memoryId: string;
  revision: number;
  shownAt: Date;
}

export interface Receipt {
  id: string;
  actorId: string;
  kind: ReceiptKind;
  at: Date;
  items: ReceiptItem[];
}

const receiptFilter = z.object({
  id: optional(id),
  actorId: optional(id),
  memoryId: optional(id),
  since: optional(moment),
  until: optional(moment),
});
export type ReceiptFilter = z.input<typeof receiptFilter>;

export async function listReceipts(
  hub: Hub,
  caller: Caller,
  request: PageRequest & { filter?: ReceiptFilter | null; oldestFirst?: boolean | null },
): Promise<Page<Receipt>> {
  assertRole(caller, "VIEWER");
  const { id, actorId, memoryId, since, until } = parse(receiptFilter, request.filter ?? {});
  const wanted = allOf(
    compact([
      actorInSight(caller, sql`actor_id`),
      id && sql`id = ${id}::uuid`,
      actorId && sql`actor_id = ${actorId}::uuid`,
      memoryId && sql`id IN (SELECT receipt_id FROM showings_of(${memoryId}::uuid))`,
      since && sql`at >= ${since}`,
      until && sql`at < ${until}`,
    ]),
  );
  const window = windowOf("receipts", request);
  const [beyond, order] = request.oldestFirst ? [sql`>`, sql`ASC`] : [sql`<`, sql`DESC`];
  const query = <Rows>(statement: Sql): Promise<Rows> =>
    hub.db.inTenant(caller.tenant.id, (tx) => tx.$queryRaw<Rows>(statement));

  const rows = await query<Receipt[]>(sql`
    SELECT id, actor_id AS "actorId", kind, at, (
      SELECT coalesce(jsonb_agg(jsonb_build_object('memoryId', memory_id, 'revision', revision) ORDER BY rank), '[]')
      FROM receipt_items WHERE receipt_id = r.id) AS items
    FROM receipts r
    WHERE ${wanted} AND ${window.after ? sql`id ${beyond} ${window.after}::uuid` : sql`TRUE`}
    ORDER BY id ${order} LIMIT ${window.take}`);
  return pageOf(
    window,
    rows.map((receipt) => ({
      ...receipt,
      items: receipt.items.map((item) => ({ ...item, shownAt: receipt.at })),
    })),
    (receipt) => receipt.id,
    async () =>
      (await query<[{ count: number }]>(sql`SELECT count(*)::int FROM receipts WHERE ${wanted}`))[0]
        .count,
  );
}

/** What was asked. Reading another's questions is itself an audited act. */
export async function readQuestions(
  hub: Hub,
  caller: Caller,
  receiptIds: readonly string[],
): Promise<{ id: string; question: string | null }[]> {
  assertRole(caller, "ADMIN");
  return inRead(hub, caller, async ({ tx, record }) => {
    const receipts = await tx.receipt.findMany({
      where: { id: { in: [...receiptIds] }, question: { not: null } },
    });
    const others = receipts.filter(({ actorId }) => actorId !== caller.id);
    if (others.length > 0) {
      const details = { receiptIds: others.map((receipt) => receipt.id) };
      record({ action: "questions.read", targetId: null, details });
    }
    return receipts.map(({ id, question }) => ({ id, question: textFor(caller, question) }));
  });
}

export interface Refusal {
  id: string;
  actorId: string;
  operation: string;
  code: string;
  at: Date;
}

export async function listRefusals(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<Refusal>> {
  assertRole(caller, "VIEWER");
  const where = await actorsInSight(hub, caller);
  return pageById<Refusal>(hub, caller.tenant.id, request, {
    name: "refusals",
    newestFirst: true,
    find: (tx, slice) => tx.refusal.findMany({ ...slice, where: { ...slice.where, ...where } }),
    count: (tx) => tx.refusal.count({ where }),
  });
}
