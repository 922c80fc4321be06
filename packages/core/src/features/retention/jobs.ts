import { sql, type SqlTx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, parse, reason } from "../../kernel/input.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { startSweep, type Sweep } from "../../kernel/sweeps.js";
import { inChange } from "../../ledger/change.js";
import { announceExpiries, applyRetention } from "./apply.js";
import { policyInput, type PolicyInput, type RetentionPolicy } from "./policy.js";

export const EXPIRY_SWEEP = "expiry-sweep";
export const RETENTION_SWEEP = "retention-sweep";
const RETAIN = "retention";

const EXPIRIES: Sweep = {
  name: EXPIRY_SWEEP,
  cron: "* * * * *",
  having: sql`SELECT FROM memories WHERE status = 'ACTIVE' AND expires_at <= now()`,
};
const POLICIES: Sweep = {
  name: RETENTION_SWEEP,
  cron: "41 * * * *",
  having: sql`SELECT FROM retention_policies`,
};

export async function startRetention(hub: Hub): Promise<void> {
  const { jobs } = hub.db;
  await jobs.declare(RETAIN);
  await jobs.work<{ tenantId: string }>(RETAIN, ({ tenantId }) => applyRetention(hub, tenantId));
  await startSweep(hub, EXPIRIES, (tenantId) => announceExpiries(hub, tenantId));
  await startSweep(hub, POLICIES, (tenantId) =>
    hub.db.inRoutine(tenantId, (tx) => retainLater(hub, tx, tenantId), "background"),
  );
}

function retainLater(hub: Hub, tx: SqlTx, tenantId: string): Promise<void> {
  return hub.db.jobs.add(tx, RETAIN, tenantId, { tenantId });
}

const explained = z.object({ reason: optional(reason) });

/** Replaces the whole policy, and starts a job that applies it. */
export async function setRetentionPolicy(
  hub: Hub,
  caller: Caller,
  input: PolicyInput & z.input<typeof explained>,
): Promise<RetentionPolicy> {
  assertRole(caller, "ADMIN");
  const policy = parse(policyInput, input);
  const { reason } = await parseForStoring(explained, input);
  const tenantId = caller.tenant.id;
  return inChange(hub, caller, async ({ tx, record }) => {
    await tx.retentionPolicy.upsert({ where: { tenantId }, create: policy, update: policy });
    await retainLater(hub, tx, tenantId);
    record({ action: "retention_policy.changed", targetId: null, details: policy, reason });
    return policy;
  });
}
