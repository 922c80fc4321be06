import { setImmediate } from "node:timers/promises";
import { sql } from "@memhub/db";
import type { Change, Hub } from "../../kernel/hub.js";
import { startSweep } from "../../kernel/sweeps.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import { renewMaskedIndex } from "../../search/indexing.js";
import { LOCKED, selectForUpkeep } from "../../store/rows.js";

export const MASKED_BACKLOG = "masked-backlog";
const STEP = 50;

/** Indexes for viewers the memories that an earlier release stored. */
export function startMaskedBacklog(hub: Hub): Promise<void> {
  const having = sql`SELECT FROM memories WHERE pii <> '{}'`;
  return startSweep(hub, { name: MASKED_BACKLOG, having }, (tenantId) =>
    indexMasked(hub, (step) => inChange(hub, theHubIn(tenantId), step, "background")),
  );
}

type Step = (change: Change) => Promise<string | undefined>;

/** `run` gives each step its transaction. */
export async function indexMasked(hub: Hub, run: (step: Step) => ReturnType<Step>): Promise<void> {
  for (let unseen = sql`TRUE`; !hub.closing.aborted;) {
    const last = await run(async ({ tx }) => {
      const missing = sql`m.pii <> '{}' AND ${unseen}
        AND NOT EXISTS (SELECT FROM masked_labels WHERE memory_id = m.id)`;
      const memories = await selectForUpkeep(tx, missing, sql`${LOCKED} LIMIT ${STEP}`);
      for (const memory of memories) {
        await renewMaskedIndex(tx, memory);
        await setImmediate();
      }
      return memories.at(-1)?.id;
    });
    if (last === undefined) return;
    unseen = sql`m.id > ${last}::uuid`;
  }
}
