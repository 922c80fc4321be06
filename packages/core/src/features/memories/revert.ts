import { sql, type Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { findMember } from "../../kernel/directory.js";
import { HubError, notFound } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { newId } from "../../kernel/ids.js";
import { moment, optional, parse, reason } from "../../kernel/input.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange, inRead } from "../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import type { Memory } from "../../store/memory.js";
import { readPolicy } from "../../store/privacy-policy.js";
import { asItRead } from "../../store/revisions.js";
import { LOCKED, readableMemory, selectReadable, withIds } from "../../store/rows.js";
import { awaitsApproval, isProposedRule, requestRelease, rescreen } from "../../write/holds.js";
import { describe } from "../../write/prepare.js";
import { catchUp, restore, revive } from "../../write/restore.js";
import { activate, retire } from "../../write/retire.js";
import { reviseMemory } from "../../write/save.js";
import { otherTwin, refuseLateTwin } from "../../write/twins.js";
import { planRevert, sizeOf, type RevertPlan } from "./revert-plan.js";

const SAMPLE_SIZE = 20;

const span = z.object({ agentId: z.string(), since: moment });
type Span = z.output<typeof span>;
const reversion = span.extend({ expectedCount: z.int().min(0), reason: optional(reason) });

export interface RevertCounts {
  /** How many memories change in all. */
  count: number;
  forgotten: number;
  rolledBack: number;
  revived: number;
  restored: number;
}

export async function previewRevert(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof span>,
): Promise<RevertCounts & { sample: DeliveredMemory[] }> {
  assertRole(caller, "ADMIN");
  const wanted = parse(span, input);
  return inRead(hub, caller, async (read) => {
    await assertAgent(read.tx, wanted);
    const plan = await planRevert(read.tx, caller, wanted);
    const newest = withIds(plan.forget.slice(-SAMPLE_SIZE).map(({ id }) => id));
    const sample = await selectReadable(read.tx, caller, newest, sql`ORDER BY m.id DESC`);
    return { ...countsOf(plan), sample: deliver(read, caller, "LIST", sample) };
  });
}

/** Takes back, all at once, what an agent did to memories since a moment. */
export async function revertAgent(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof reversion>,
): Promise<RevertCounts & { batchId: string }> {
  assertRole(caller, "ADMIN");
  const { expectedCount, reason, ...wanted } = await parseForStoring(reversion, input);
  return inChange(hub, caller, async (change) => {
    await assertAgent(change.tx, wanted);
    const plan = await planRevert(change.tx, caller, wanted, LOCKED);
    const counts = countsOf(plan);
    if (counts.count !== expectedCount) {
      throw new HubError(
        "CONFLICT",
        `That would change ${counts.count} memories, not ${expectedCount}. Suspend the agent, and preview it again.`,
        { field: "expectedCount" },
      );
    }
    const batchId = newId();
    await retire(change, plan.forget, {
      status: "DELETED",
      action: "memory.forgotten",
      reason,
      batchId,
    });
    counts.restored = await restore(change, plan.restore, reason);
    // What the agent archived or superseded before forgetting it shows only now.
    const beneath = await planRevert(change.tx, caller, wanted, LOCKED);
    await restore(change, beneath.restore, reason);
    counts.revived = await revive(change, beneath.revive, reason);
    for (const { id } of plan.rollBack) {
      await rollBack(change, await readableMemory(change.tx, caller, id), wanted, reason);
    }
    await catchUp(change, [...beneath.revive, ...plan.rollBack]);
    const details = { since: wanted.since, batchId, ...counts };
    change.record({
      action: "agent.reverted",
      targetId: wanted.agentId.toLowerCase(),
      details,
      reason,
    });
    return { ...counts, batchId };
  }).catch(refuseLateTwin);
}

async function assertAgent(tx: Tx, { agentId }: Span): Promise<void> {
  if (!(await findMember(tx, "AGENT", { id: agentId }))) throw notFound("agent");
}

function countsOf(plan: RevertPlan): RevertCounts {
  return {
    count: sizeOf(plan),
    forgotten: plan.forget.length,
    rolledBack: plan.rollBack.length,
    revived: plan.revive.length,
    restored: plan.restore.length,
  };
}

/** The last revision that isn't the agent's becomes the next one. A job embeds it. */
async function rollBack(
  change: Change,
  memory: Memory,
  { agentId, since }: { agentId: string; since: Date },
  reason: string | undefined,
): Promise<void> {
  const { tx } = change;
  const [sound] = await asItRead(
    tx,
    memory,
    sql`NOT (m.editor_id = ${agentId} AND m.valid_from >= ${since})`,
    sql`ORDER BY m.revision DESC LIMIT 1`,
  );
  if (!sound) return;
  const policy = await readPolicy(tx);
  const prepared = describe(rescreen(policy, sound));
  if (await otherTwin(change, memory, prepared)) prepared.fingerprint = memory.id;
  const revised = await reviseMemory(change, memory, prepared, {
    action: "memory.updated",
    reason,
  });
  if (revised.status !== "HELD") return;
  const awaited =
    (await isProposedRule(tx, revised.id)) || (await awaitsApproval(tx, policy, revised));
  if (awaited) await requestRelease(change, revised);
  else await activate(change, [revised], { action: "memory.released" });
}
