import type { RunningJob } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { digestOf } from "../../kernel/ids.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import { readPolicy } from "../../store/privacy-policy.js";
import { rescanMemory } from "./rescan-memory.js";

const RESCAN = "privacy-rescan";
const STEP = 500;

interface Rescan {
  tenantId: string;
  after?: string | undefined;
}

export async function startRescans(hub: Hub): Promise<void> {
  await hub.db.jobs.declare(RESCAN);
  await hub.db.jobs.work<Rescan>(RESCAN, (rescan, job) => rescanStep(hub, rescan, job));
}

/** Starts a job that applies today's policy to what is stored. Returns how much that is. */
export async function rescanMemories(hub: Hub, caller: Caller): Promise<number> {
  assertRole(caller, "ADMIN");
  return inChange(hub, caller, async (change) => {
    await enqueue(hub, change, { tenantId: caller.tenant.id });
    change.record({ action: "rescan.started", targetId: null });
    return change.tx.memory.count();
  });
}

function enqueue(hub: Hub, { tx }: Change, rescan: Rescan): Promise<void> {
  return hub.db.jobs.add(tx, RESCAN, digestOf(rescan), rescan);
}

async function rescanStep(hub: Hub, { tenantId, after }: Rescan, job: RunningJob): Promise<void> {
  const inStep = <T>(work: (change: Change) => Promise<T>): Promise<T> =>
    inChange(hub, theHubIn(tenantId), work, "background");
  const [policy, step] = await inStep(
    async ({ tx }) =>
      [
        await readPolicy(tx),
        await tx.memory.findMany({
          where: { id: { gt: after } },
          orderBy: { id: "asc" },
          select: { id: true },
          take: STEP,
        }),
      ] as const,
  );
  for (const { id } of step) {
    if (hub.closing.aborted) break;
    await inStep((change) => rescanMemory(change, policy, id));
    after = id;
  }
  if (step.length < STEP && !hub.closing.aborted) {
    for (const feature of hub.features) await feature.rescanning?.(hub, tenantId);
  }
  await inStep(async (change) => {
    await job.finishIn(change.tx);
    if (step.length === STEP || hub.closing.aborted)
      await enqueue(hub, change, { tenantId, after });
    else change.record({ action: "rescan.finished", targetId: null });
  });
}
