import { allOf, sql, type Sql, type SqlTx } from "@memhub/db";
import { z } from "zod";
import type { Actor, Caller } from "../kernel/actors.js";
import { actorWithId } from "../kernel/directory.js";
import type { Hub } from "../kernel/hub.js";
import { id, line, moment, optional, parse } from "../kernel/input.js";
import { LIMITS } from "../kernel/limits.js";
import { eventInSight } from "../kernel/oversight.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../kernel/paging.js";
import { textFor } from "../kernel/personal-data.js";
import { assertRole } from "../kernel/rights.js";
import { cursorAt, isSequence, logOf } from "./cursors.js";

export interface AuditEvent {
  cursor: string;
  sequence: number;
  at: Date;
  action: string;
  actor: Actor;
  targetId: string | null;
  details: Record<string, unknown>;
  reason: string | null;
  hash: string;
  previousHash: string;
}

const auditFilter = z.object({
  sequence: optional(z.int().min(1)),
  actions: optional(z.array(line(LIMITS.name)).max(LIMITS.filterValues)),
  actorId: optional(id),
  targetId: optional(id),
  since: optional(moment),
  until: optional(moment),
});
export type AuditFilter = z.input<typeof auditFilter>;

export interface AuditRequest extends PageRequest {
  filter?: AuditFilter | null;
  newestFirst?: boolean | null;
}

export async function listAuditEvents(
  hub: Hub,
  caller: Caller,
  request: AuditRequest,
): Promise<Page<AuditEvent>> {
  assertRole(caller, "VIEWER");
  const window = windowOf(logOf(caller.tenant.id), request, isSequence);
  const wanted = matchingEvents(request.filter);
  const [beyond, order] = request.newestFirst ? [sql`<`, sql`DESC`] : [sql`>`, sql`ASC`];
  const unseen = window.after ? sql`e.sequence ${beyond} ${window.after}::bigint` : sql`TRUE`;
  const events = await hub.db.inTenant(caller.tenant.id, (tx) =>
    selectEvents(
      tx,
      caller,
      sql`${wanted} AND ${unseen}`,
      sql`ORDER BY e.sequence ${order} LIMIT ${window.take}`,
    ),
  );
  return pageOf(
    window,
    events,
    (event) => `${event.sequence}`,
    () =>
      hub.db.inTenant(caller.tenant.id, async (tx) => {
        const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
          SELECT count(*)::int FROM audit_events e WHERE ${wanted} AND ${eventInSight(caller)}`;
        return count;
      }),
  );
}

export async function selectEvents(
  tx: SqlTx,
  caller: Caller,
  condition: Sql,
  rest: Sql,
): Promise<AuditEvent[]> {
  const rows = await tx.$queryRaw<Omit<AuditEvent, "cursor">[]>`
    SELECT e.sequence::float8, at, action, ${actorWithId(sql`e.actor_id`)} AS actor,
           target_id AS "targetId", details, reason, hash, previous_hash AS "previousHash"
    FROM audit_events e LEFT JOIN audit_reasons USING (tenant_id, sequence)
    WHERE ${condition} AND ${eventInSight(caller)} ${rest}`;
  return rows.map((row) => ({
    ...row,
    reason: textFor(caller, row.reason),
    cursor: cursorAt(caller.tenant.id, row.sequence),
  }));
}

/** A condition on the event `e`. */
export function matchingEvents(input?: AuditFilter | null): Sql {
  const filter = parse(auditFilter, input ?? {});
  const conditions: Sql[] = [];
  if (filter.sequence) conditions.push(sql`e.sequence = ${filter.sequence}::bigint`);
  if (filter.actions?.length) conditions.push(sql`e.action = ANY (${filter.actions}::text[])`);
  if (filter.actorId) conditions.push(sql`e.actor_id = ${filter.actorId}::uuid`);
  if (filter.targetId) conditions.push(sql`e.target_id = ${filter.targetId}::uuid`);
  if (filter.since) conditions.push(sql`e.at >= ${filter.since}`);
  if (filter.until) conditions.push(sql`e.at < ${filter.until}`);
  return allOf(conditions);
}
