import { sql, type Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { parse } from "../../../kernel/input.js";
import { assertRole } from "../../../kernel/rights.js";
import { startSweep } from "../../../kernel/sweeps.js";
import { inChange, theHubIn } from "../../../ledger/change.js";
import { IS_MERGED } from "../../../store/links.js";
import { mergeEach } from "./crystallise.js";
import { findDuplicates } from "./duplicates.js";
import { followSources } from "./follow.js";

export const NIGHTLY = "crystallise-nightly";
const CRYSTALLISE = "crystallise";
/** A job then hands over to a new one, well before the queue would take it for lost. */
const GROUPS_A_JOB = 1_000;

const policy = z.object({ crystalliseNightly: z.boolean() });
export type LearningPolicy = z.output<typeof policy>;

export async function startCrystallisation(hub: Hub): Promise<void> {
  const { jobs } = hub.db;
  await jobs.declare(CRYSTALLISE);
  await jobs.work<{ tenantId: string }>(CRYSTALLISE, ({ tenantId }) =>
    crystalliseTenant(hub, tenantId),
  );
  const nightly = { name: NIGHTLY, cron: "17 3 * * *", having: sql`SELECT FROM memories` };
  await startSweep(hub, nightly, (tenantId) => enqueue(hub, tenantId));
}

function enqueue(hub: Hub, tenantId: string): Promise<void> {
  return hub.db.inTenant(
    tenantId,
    async (tx) => {
      const { crystalliseNightly } = await readPolicy(tx);
      if (crystalliseNightly) await hub.db.jobs.add(tx, CRYSTALLISE, tenantId, { tenantId });
    },
    "background",
  );
}

async function crystalliseTenant(hub: Hub, tenantId: string): Promise<void> {
  // Release 0.1.0 left a merged memory in place when its sources were forgotten.
  await inChange(
    hub,
    theHubIn(tenantId),
    (change) => followSources(change, IS_MERGED),
    "background",
  );
  const groups = await findDuplicates(hub, tenantId);
  const merged = await mergeEach(hub, theHubIn(tenantId), groups.slice(0, GROUPS_A_JOB));
  if (groups.length > merged.length && merged.some(Boolean)) await enqueue(hub, tenantId);
}

export async function learningPolicy(hub: Hub, caller: Caller): Promise<LearningPolicy> {
  assertRole(caller, "VIEWER");
  return hub.db.inTenant(caller.tenant.id, readPolicy);
}

export async function setLearningPolicy(
  hub: Hub,
  caller: Caller,
  input: LearningPolicy,
): Promise<LearningPolicy> {
  assertRole(caller, "ADMIN");
  const wanted = parse(policy, input);
  return inChange(hub, caller, async ({ tx, record }) => {
    await tx.learningPolicy.upsert({
      where: { tenantId: caller.tenant.id },
      create: wanted,
      update: wanted,
    });
    record({ action: "learning_policy.changed", targetId: null, details: wanted });
    return wanted;
  });
}

async function readPolicy(tx: Tx): Promise<LearningPolicy> {
  return (
    (await tx.learningPolicy.findFirst({ omit: { tenantId: true } })) ?? {
      crystalliseNightly: true,
    }
  );
}
