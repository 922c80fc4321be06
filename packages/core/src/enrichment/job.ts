import { sql, type RunningJob } from "@memhub/db";
import { actingAs } from "../access/authenticate.js";
import { inChange, theHubIn, type Change } from "../audit/change.js";
import { addToGraph, removeFromGraph } from "../graph/record.js";
import type { Hub } from "../hub/hub.js";
import { draftOf } from "../memories/draft.js";
import { describe, embed } from "../memories/prepare.js";
import { LOCKED, selectForUpkeep } from "../memories/rows.js";
import { amendRevision } from "../memories/store.js";
import { findPersonal } from "../privacy/personal-data.js";
import { textsOf } from "../privacy/screen.js";
import { takeTurnOnKey } from "../supersession/rivals.js";
import { settle } from "../supersession/settle.js";
import { Unanswered } from "./budget.js";
import { consult } from "./consult.js";
import { ENRICH, enrichLater, type Enrichment } from "./queue.js";

export async function startEnrichment(hub: Hub): Promise<void> {
  await hub.db.jobs.declare(ENRICH);
  if (!hub.languageModel) return;
  await hub.db.jobs.work<Enrichment>(ENRICH, (enrichment, job) => enrich(hub, enrichment, job));
}

/** A failure changes nothing and is thrown, so that the queue tries again later. */
async function enrich(
  hub: Hub,
  { tenantId, memoryId }: Enrichment,
  job: RunningJob,
): Promise<void> {
  const inJob = <T>(work: (change: Change) => Promise<T>): Promise<T> =>
    inChange(hub, theHubIn(tenantId), work, "background");
  const inUse = sql`m.id = ${memoryId} AND m.status IN ('ACTIVE', 'HELD')`;
  const [seen] = await inJob(({ tx }) => selectForUpkeep(tx, inUse));
  if (!seen) return;
  const author = await inJob(({ tx }) => actingAs(tx, seen.author.id));
  const draft = draftOf(seen);
  const local = describe({ draft, personal: findPersonal(textsOf(draft)), held: [] });
  await embed(hub, [local], "background");

  const prepared = await consult(hub, author, local, memoryId).catch((error: unknown) => {
    if (error instanceof Unanswered && error.overBudget) return null;
    throw error;
  });
  await inJob(async (change) => {
    await job.finishIn(change.tx);
    if (!prepared) return enrichLater(hub, change, memoryId, nextMidnight());
    await takeTurnOnKey(change, seen);
    const [memory] = await selectForUpkeep(change.tx, inUse, LOCKED);
    // An edit since has queued a job of its own.
    if (memory?.revision !== seen.revision) return;
    // The text is the same, so this is no new revision: reviews and receipts still hold.
    await amendRevision(change, memoryId, { ...prepared.version, revision: memory.revision });
    await removeFromGraph(change.tx, memoryId);
    addToGraph(change, memoryId, prepared);
    const details = { revision: memory.revision };
    change.record({ action: "memory.enriched", targetId: memoryId, details });
    await settle(change, author, memory, { suspected: prepared.suspected });
  });
}

function nextMidnight(): Date {
  return new Date(new Date().setUTCHours(24, 0, 0, 0));
}
