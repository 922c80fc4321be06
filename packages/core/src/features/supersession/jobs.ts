import { sql, type Sql, type Tx } from "@memhub/db";
import { UPDATE_THRESHOLDS } from "@memhub/text";
import type { Change, Hub } from "../../kernel/hub.js";
import { startSweep } from "../../kernel/sweeps.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import { currentSpace } from "../../search/embeddings.js";
import { INDEXED } from "../../search/indexing.js";
import { timesShown } from "../../store/reviews.js";
import {
  LOCKED,
  selectForUpkeep,
  standingsForUpkeep,
  statusAt,
  withIds,
} from "../../store/rows.js";
import { COMPARE, compareLater, linkStored } from "../../write/likely-updates.js";
import { raiseConflict } from "../../write/settle.js";
import { EXPIRE_SUCCESSOR, expireSuccessor, type Expiry } from "./successor-gone.js";

export const SWEEP = "likely-update-sweep";
const STEP = 10;
/** A job then hands over to a new one, so that one tenant's backlog doesn't hold up the others. */
const TURN_MS = 20_000;
/** Each of two memories is in use once it has been in so many answers since they were linked. */
const IN_USE = 3;
/** Its writer is asked first, and usually answers within this time. */
const WRITERS_TURN_MS = 60_000;

export async function startSupersessionJobs(hub: Hub): Promise<void> {
  const { jobs } = hub.db;
  for (const name of [COMPARE, EXPIRE_SUCCESSOR]) await jobs.declare(name);
  await jobs.work<{ tenantId: string }>(COMPARE, ({ tenantId }) => compareBacklog(hub, tenantId));
  await jobs.work<Expiry>(EXPIRE_SUCCESSOR, (expiry) => expireSuccessor(hub, expiry));
  const having = sql`
    SELECT FROM memories WHERE NOT compared UNION ALL
    SELECT FROM likely_updates WHERE likelihood >= ${UPDATE_THRESHOLDS.reviewed} AND dismissed_at IS NULL`;
  await startSweep(hub, { name: SWEEP, cron: "*/2 * * * *", having }, async (tenantId) => {
    await raiseLikelyConflicts(hub, tenantId);
    await inStep(hub, tenantId, async ({ tx }) => {
      const waiting = await selectForUpkeep(tx, uncompared(hub), sql`LIMIT 1`);
      if (waiting.length > 0) await compareLater(hub, tx, tenantId);
    });
  });
}

function inStep<T>(hub: Hub, tenantId: string, work: (change: Change) => Promise<T>): Promise<T> {
  return inChange(hub, theHubIn(tenantId), work, "background");
}

/** A memory waits for its vector, unless the hub has no embedder. */
function uncompared(hub: Hub): Sql {
  if (hub.config.embedder.kind === "none") return sql`NOT m.compared`;
  return sql`NOT m.compared AND (m.embedded_in = ${currentSpace(hub)?.space ?? null} OR NOT ${INDEXED})`;
}

/** Links what a large batch left to be embedded later, and what an upgrade or an archive brought. */
export async function compareBacklog(hub: Hub, tenantId: string): Promise<void> {
  const turnEnds = Date.now() + TURN_MS;
  const step = async (change: Change): Promise<boolean> => {
    const memories = await selectForUpkeep(
      change.tx,
      uncompared(hub),
      sql`${LOCKED} LIMIT ${STEP}`,
    );
    for (const memory of memories) await linkStored(change, memory);
    await change.tx.$executeRaw`
      UPDATE memories m SET compared = true WHERE ${withIds(memories.map(({ id }) => id))}`;
    if (memories.length < STEP) return false;
    if (Date.now() < turnEnds && !hub.closing.aborted) return true;
    await compareLater(hub, change.tx, tenantId);
    return false;
  };
  while (await inStep(hub, tenantId, step));
}

/**
 * A guess is worth a person's time only if it is likely and it matters: the whole company reads the
 * doubtful memory, or agents keep being shown both.
 */
export async function raiseLikelyConflicts(
  hub: Hub,
  tenantId: string,
  now: Date = new Date(),
): Promise<void> {
  const inUse = (id: Sql): Sql => sql`${timesShown(id, sql`guess.created_at`)} >= ${IN_USE}`;
  const shared = (id: Sql, more: Sql = sql`TRUE`): Sql => sql`EXISTS (
    SELECT FROM memories m WHERE m.id = ${id} AND m.scope <> 'AGENT' AND ${statusAt(now)} = 'ACTIVE' AND ${more})`;
  const [earlier, later] = [sql`guess.earlier_id`, sql`guess.later_id`];
  const due = (
    tx: Tx,
    only: Sql = sql`TRUE`,
  ): Promise<{ earlierId: string; laterId: string }[]> => tx.$queryRaw`
    SELECT earlier_id AS "earlierId", later_id AS "laterId" FROM likely_updates guess
    WHERE ${only} AND likelihood >= ${UPDATE_THRESHOLDS.reviewed} AND dismissed_at IS NULL
      AND created_at < ${new Date(+now - WRITERS_TURN_MS)} AND ${shared(later)}
      AND ${shared(earlier, sql`(m.scope = 'ORG' OR ${inUse(earlier)} AND ${inUse(later)})`)}
      AND NOT EXISTS (SELECT FROM reviews r WHERE r.rival_id = earlier_id AND r.status = 'OPEN')
    ORDER BY likelihood DESC`;

  for (const { earlierId, laterId } of await inStep(hub, tenantId, ({ tx }) => due(tx))) {
    await inStep(hub, tenantId, async (change) => {
      const pair = await standingsForUpkeep(change.tx, withIds([earlierId, laterId]), LOCKED);
      const [loser, successor] = [earlierId, laterId].map((id) =>
        pair.find((memory) => memory.id === id),
      );
      const still = await due(change.tx, sql`earlier_id = ${earlierId} AND later_id = ${laterId}`);
      if (!loser || !successor || still.length === 0) return;
      const reason =
        "The later memory very likely outdates the earlier, and nobody has settled it.";
      await raiseConflict(change, successor, loser, { basis: "LIKELY", reason });
    });
  }
}
