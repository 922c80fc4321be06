import { setImmediate } from "node:timers/promises";
import { sql, type SqlTx } from "@memhub/db";
import { MENTIONED_WITH } from "@memhub/text";
import type { Hub, SqlChange } from "../../kernel/hub.js";
import { findPersonal } from "../../kernel/personal-data.js";
import { startSweep } from "../../kernel/sweeps.js";
import { inRoutineChange, theHubIn } from "../../ledger/change.js";
import { addToGraph, entityIdOf } from "../../search/graph.js";
import { draftOf, textsOf } from "../../store/draft.js";
import { LOCKED, selectForUpkeep } from "../../store/rows.js";
import { graphOf } from "../../write/graph-of.js";

const RENEW = "renew-graph";
const STEP = 25;
/** A job then hands over to a new one, so that one tenant doesn't hold up the others. */
const TURN_MS = 20_000;
const UNGRAPHED = sql`SELECT id FROM memories WHERE NOT graphed LIMIT 1`;

/** Reads the names again in the memories that an earlier release stored. */
export async function startRenewal(hub: Hub): Promise<void> {
  await hub.db.jobs.declare(RENEW);
  await hub.db.jobs.work<{ tenantId: string }>(RENEW, ({ tenantId }) => renewGraph(hub, tenantId));
  await startSweep(hub, { name: "graph-backlog", having: UNGRAPHED }, (tenantId) =>
    hub.db.inTenant(tenantId, (tx) => renewLater(hub, tx, tenantId), "background"),
  );
}

export async function renewLater(hub: Hub, tx: SqlTx, tenantId: string): Promise<void> {
  const waiting = await tx.$queryRaw<unknown[]>(UNGRAPHED);
  if (waiting.length > 0) await hub.db.jobs.add(tx, RENEW, tenantId, { tenantId });
}

export async function renewGraph(hub: Hub, tenantId: string): Promise<void> {
  const turnEnds = Date.now() + TURN_MS;
  while (Date.now() < turnEnds && !hub.closing.aborted) {
    if (!(await inRoutineChange(hub, theHubIn(tenantId), renewSome, "background"))) return;
  }
  await hub.db.inTenant(tenantId, (tx) => renewLater(hub, tx, tenantId), "background");
}

/**
 * Relations stay, with their ends, and so does what an admin has merged. Nothing tells which names a
 * language model gave, so a tenant that has used one loses none.
 */
async function renewSome(change: SqlChange): Promise<boolean> {
  const { tx } = change;
  const memories = await selectForUpkeep(tx, sql`NOT m.graphed`, sql`${LOCKED} LIMIT ${STEP}`);
  for (const memory of memories.filter(({ type }) => type !== "OUTCOME")) {
    await setImmediate();
    const draft = draftOf(memory);
    const graph = graphOf(draft);
    const found = graph.entities.map(({ key }) => entityIdOf(change.by.tenant.id, key));
    await tx.$executeRaw`
      DELETE FROM mentions e WHERE memory_id = ${memory.id} AND entity_id <> ALL (${found}::uuid[])
        AND (name = ANY (${graph.entities.map(({ name }) => name)}::text[]) OR NOT EXISTS (SELECT FROM token_usage))
        AND NOT EXISTS (SELECT FROM relations WHERE memory_id = e.memory_id AND from_id = e.entity_id)
        AND NOT EXISTS (SELECT FROM entity_merges WHERE into_id = e.entity_id)`;
    addToGraph(change, memory.id, { graph, personal: findPersonal(textsOf(draft)) });
  }
  const ids = memories.map(({ id }) => id);
  await tx.$executeRaw`
    WITH said_better AS (
      DELETE FROM relations r
      WHERE memory_id = ANY (${ids}::uuid[]) AND predicate = ${MENTIONED_WITH} AND EXISTS (
        SELECT FROM relations
        WHERE (from_id, memory_id, to_id) = (r.from_id, r.memory_id, r.to_id) AND predicate <> r.predicate))
    UPDATE memories SET graphed = true WHERE id = ANY (${ids}::uuid[])`;
  return memories.length > 0;
}
