import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { findMember } from "../../kernel/directory.js";
import { serving } from "../../kernel/end-users.js";
import { notFound } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { readableBy } from "../../kernel/readable.js";
import { assertRole } from "../../kernel/rights.js";
import { inRead } from "../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import { IS_MERGED } from "../../store/links.js";
import { selectReadable, statusAt } from "../../store/rows.js";
import { agreementOf, COUNTING } from "../../store/trust.js";

const MOST_FAILING = 10;

export interface AgentRecord {
  agentId: string;
  written: number;
  current: number;
  held: number;
  undone: number;
  workedForOthers: number;
  failedForOthers: number;
  reports: number;
  agreed: number;
  disagreed: number;
  credibility: number;
}

/** People may see any agent's record, and an agent its own. It counts memories of the audiences that the caller reads. */
export async function findAgentRecord(
  hub: Hub,
  caller: Caller,
  given: string | null | undefined,
): Promise<AgentRecord> {
  const agentId = given?.toLowerCase() ?? caller.id;
  if (agentId !== caller.id) assertRole(caller, "VIEWER");
  // Whatever their status: the audit trail already tells a viewer what was held or forgotten.
  const inView = sql`EXISTS (
    SELECT FROM (SELECT m.author_id, m.addressee_id, m.end_user, m.scope, m.fleet_id, m.min_trust, 'ACTIVE' AS status) placed
    WHERE ${readableBy(caller, "placed")})`;
  // Every proposed rule starts as held, which says nothing of its author.
  const held = sql`m.type <> 'RULE' AND EXISTS (SELECT FROM memory_statuses WHERE memory_id = m.id AND status = 'HELD')`;
  // Undoing a quarantine forgets again, in an admin's name, what the agent had forgotten itself.
  const undone = sql`m.status = 'DELETED' AND (
    SELECT bool_and(e.actor_id <> m.author_id) AND bool_or(e.actor_id <> m.tenant_id) FROM audit_events e
    WHERE e.target_id = m.id AND e.details ->> 'to' = 'DELETED')`;

  return hub.db.inTenant(caller.tenant.id, async (tx) => {
    const agent = await findMember(tx, "AGENT", { id: agentId });
    if (!agent || caller.fleetIds?.includes(agent.fleet.id) === false) throw notFound("agent");
    const [counts] = await tx.$queryRaw<[Omit<AgentRecord, "agentId" | "agreed" | "disagreed">]>`
      WITH own AS (SELECT * FROM memories m WHERE m.author_id = ${agentId} AND ${inView}),
      uses AS (
        SELECT count(DISTINCT o.id) FILTER (WHERE result = 'SUCCESS')::int AS "workedForOthers",
               count(DISTINCT o.id) FILTER (WHERE result = 'FAILURE')::int AS "failedForOthers"
        FROM own m JOIN outcomes o ON o.memory_id = m.id WHERE ${BY_ANOTHER}
      ), writes AS (
        SELECT count(*)::int AS written, count(*) FILTER (WHERE ${statusAt(new Date())} = 'ACTIVE')::int AS current,
               count(*) FILTER (WHERE ${held})::int AS held, count(*) FILTER (WHERE ${undone})::int AS undone
        FROM own m WHERE m.type <> 'OUTCOME' AND NOT ${IS_MERGED}
      )
      SELECT writes.*, uses.*, a.credibility,
             (SELECT count(*)::int FROM own WHERE type = 'OUTCOME' AND status <> 'DELETED') AS reports
      FROM writes, uses, actors a WHERE a.id = ${agentId}`;
    return { agentId, ...counts, ...(await agreementOf(tx, agentId)) };
  });
}

/** Whether the outcome `o` on the memory `m` is someone else's, and hasn't been taken back. */
const BY_ANOTHER: Sql = sql`o.reporter_id <> m.author_id
  AND EXISTS (SELECT FROM memories WHERE id = o.id AND status NOT IN ('HELD', 'DELETED'))`;

/** The agent's active memories that others have reported failures of, the worst first. */
export function listFailing(hub: Hub, caller: Caller, agentId: string): Promise<DeliveredMemory[]> {
  const failing = sql`m.author_id = ${agentId} AND m.failures > 0 AND ${statusAt(new Date())} = 'ACTIVE'
    AND EXISTS (SELECT ${COUNTING} AND o.result = 'FAILURE' AND o.reporter_id <> m.author_id)`;
  const worstFirst = sql`ORDER BY m.merit, m.id LIMIT ${MOST_FAILING}`;
  return inRead(hub, caller, async (read) =>
    deliver(
      read,
      caller,
      "LIST",
      await selectReadable(read.tx, serving(caller), failing, worstFirst),
    ),
  );
}
