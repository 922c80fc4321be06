import { sql, type Sql, type Tx } from "@memhub/db";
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
import { headsOf, type Basis } from "../../store/links.js";
import type { Memory } from "../../store/memory.js";
import { readPolicy } from "../../store/privacy-policy.js";
import { asItRead, isEdit } from "../../store/revisions.js";
import {
  LOCKED,
  readableMemory,
  selectReadable,
  selectStandings,
  withIds,
  type Placed,
} from "../../store/rows.js";
import {
  awaitsApproval,
  holdIfDue,
  isProposedRule,
  requestRelease,
  rescreen,
} from "../../write/holds.js";
import { describe } from "../../write/prepare.js";
import { catchUp, restore, revive } from "../../write/restore.js";
import { activate, retire, supersede } from "../../write/retire.js";
import { withdrawReviewsWhere } from "../../write/reviews.js";
import { reviseMemory } from "../../write/save.js";
import { otherTwin, refuseLateTwin } from "../../write/twins.js";
import { forgottenIn } from "./restore.js";
import { planRevert, sizeOf, type RevertPlan } from "./revert-plan.js";

const SAMPLE_SIZE = 20;
const MOST_NAMED = 100;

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
  /** Not among `count`: nothing is done about these. */
  skipped: number;
}

/** The first of the skipped memories, for a person to look over. */
export interface Skipped {
  skippedMemories: DeliveredMemory[];
}

export async function previewRevert(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof span>,
): Promise<RevertCounts & Skipped & { sample: DeliveredMemory[] }> {
  assertRole(caller, "ADMIN");
  const wanted = parse(span, input);
  return inRead(hub, caller, async (read) => {
    await assertAgent(read.tx, wanted);
    const plan = await planRevert(read.tx, caller, wanted);
    const newest = withIds(plan.forget.slice(-SAMPLE_SIZE).map(({ id }) => id));
    const sample = await selectReadable(read.tx, caller, newest, sql`ORDER BY m.id DESC`);
    return {
      ...countsOf(plan),
      ...(await skippedIn(read, caller, plan)),
      sample: deliver(read, caller, "LIST", sample),
    };
  });
}

/** Takes back, all at once, what an agent did to memories since a moment. */
export async function revertAgent(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof reversion>,
): Promise<RevertCounts & Skipped & { batchId: string }> {
  assertRole(caller, "ADMIN");
  const { expectedCount, reason, ...wanted } = await parseForStoring(reversion, input);
  return inChange(hub, caller, async (change) => {
    await assertAgent(change.tx, wanted);
    const plan = await planRevert(change.tx, caller, wanted, LOCKED);
    const { count } = countsOf(plan);
    if (count !== expectedCount) {
      throw new HubError(
        "CONFLICT",
        `That would change ${count} memories, not ${expectedCount}. Suspend the agent, and preview it again.`,
        { field: "expectedCount" },
      );
    }
    const { counts, trail } = await applyRevert(change, caller, wanted, plan, reason);
    const { batchId } = trail;
    const details = { since: wanted.since, batchId, ...counts };
    change.record({
      action: "agent.reverted",
      targetId: wanted.agentId.toLowerCase(),
      details,
      reason,
    });
    return { ...counts, ...(await skippedIn(change, caller, plan)), batchId };
  }).catch(refuseLateTwin);
}

async function skippedIn(read: Change, admin: Caller, { skip }: RevertPlan): Promise<Skipped> {
  const first = withIds(skip.slice(0, MOST_NAMED).map(({ id }) => id));
  const memories = await selectReadable(read.tx, admin, first, sql`ORDER BY m.id`);
  return { skippedMemories: deliver(read, admin, "LIST", memories) };
}

/** What a revert changed, as far as undoing it needs to know. */
export interface RevertTrail {
  batchId: string;
  /** With the agent's last revision. */
  rolledBack: { id: string; revision: number }[];
  /** The links that had retired what was revived. */
  linkIds: string[];
  /** With the status that the agent had given each, and its revision. */
  restored: Pick<Placed, "id" | "status" | "revision">[];
}

/** Carries out a plan whose memories are locked. */
export async function applyRevert(
  change: Change,
  admin: Caller,
  wanted: Span,
  plan: RevertPlan,
  reason: string | undefined,
): Promise<{ counts: RevertCounts; trail: RevertTrail }> {
  const { tx } = change;
  const [counts, batchId] = [countsOf(plan), newId()];
  // Those who were shown one that has since expired or been superseded may have acted on it too.
  await retire(change, plan.forget, { ...FORGOTTEN, reason, batchId, corrects: "WITHDRAWN" });
  counts.restored = await restore(change, plan.restore, reason);
  // What the agent archived or superseded before forgetting it shows only now.
  const beneath = await planRevert(tx, admin, wanted, LOCKED);
  await restore(change, beneath.restore, reason);
  const links = await tx.supersession.findMany({
    where: { memoryId: { in: beneath.revive.map(({ id }) => id) }, undoneAt: null },
  });
  counts.revived = await revive(change, beneath.revive, reason);
  const notTheAgents = sql`NOT (m.editor_id = ${wanted.agentId} AND m.valid_from >= ${wanted.since}) AND ${isEdit("m")}`;
  for (const { id } of plan.rollBack) {
    await rollBack(change, await readableMemory(tx, admin, id), notTheAgents, reason);
  }
  await catchUp(change, [...beneath.revive, ...plan.rollBack]);
  await withdrawReviewsWhere(
    change,
    sql`kind = 'EDIT' AND requester_id = ${wanted.agentId} AND created_at >= ${wanted.since}`,
  );
  const trail = {
    batchId,
    rolledBack: plan.rollBack.map(({ id, revision }) => ({ id, revision })),
    linkIds: links.map(({ id }) => id),
    restored: plan.restore.map(({ id, status, revision }) => ({ id, status, revision })),
  };
  return { counts, trail };
}

const FORGOTTEN = { status: "DELETED", action: "memory.forgotten" } as const;

/** Does again what a revert took back, where nothing else has changed since. Returns how many memories changed. */
export async function undoRevert(
  change: Change,
  admin: Caller,
  agentId: string,
  { batchId, rolledBack, linkIds, restored }: RevertTrail,
  reason: string | undefined,
): Promise<number> {
  const { tx } = change;
  // The edits and links are the agent's again, so that another revert finds them.
  const asAgent = { ...change, by: { ...change.by, id: agentId } };
  const links = await tx.supersession.findMany({ where: { id: { in: linkIds } } });
  const ends = links.flatMap(({ memoryId, successorId }) => [memoryId, successorId]);
  const others = withIds([...[...rolledBack, ...restored].map(({ id }) => id), ...ends]);
  await selectStandings(tx, admin, sql`(${forgottenIn(batchId)} OR ${others})`, LOCKED);
  const current = async (id: string): Promise<Memory | undefined> =>
    (await selectReadable(tx, admin, withIds([id])))[0];
  const editedAfter = async (memory: Memory, revision: number): Promise<boolean> =>
    (await asItRead(tx, memory, sql`m.revision > ${revision} AND ${isEdit("m")}`, sql`LIMIT 1`))
      .length > 0;

  const returned = await restore(
    change,
    await selectStandings(tx, admin, forgottenIn(batchId)),
    reason,
  );
  const changed = new Set<string>();
  for (const { id, revision } of rolledBack) {
    const memory = await current(id);
    if (!memory || (await editedAfter(memory, revision + 1))) continue;
    await rollBack(asAgent, memory, sql`m.revision = ${revision}`, reason);
    changed.add(id);
  }
  for (const { memoryId, successorId, basis, reason: why } of links) {
    const head = await current((await headsOf(tx, [successorId])).get(successorId) ?? successorId);
    const memory = await current(memoryId);
    if (memory?.status !== "ACTIVE" || head?.status !== "ACTIVE" || head.id === memoryId) continue;
    await supersede(asAgent, memory, { id: successorId }, { basis: basis as Basis, reason: why });
    changed.add(memoryId);
  }
  for (const { id, status, revision } of restored) {
    const memory = await current(id);
    if (!memory || memory.status === status) continue;
    if (!changed.has(id) && (await editedAfter(memory, revision))) continue;
    const how =
      status === "DELETED"
        ? FORGOTTEN
        : ({ status: "ARCHIVED", action: "memory.archived" } as const);
    await retire(change, [memory], { ...how, reason });
    changed.add(id);
  }
  return returned + changed.size;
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
    skipped: plan.skip.length,
  };
}

/** The last of the revisions `m` that meet the condition becomes the next one. A job embeds it. */
async function rollBack(
  change: Change,
  memory: Memory,
  condition: Sql,
  reason: string | undefined,
): Promise<void> {
  const { tx } = change;
  const [sound] = await asItRead(tx, memory, condition, sql`ORDER BY m.revision DESC LIMIT 1`);
  if (!sound) return;
  const policy = await readPolicy(tx);
  const prepared = describe(rescreen(policy, sound));
  if (await otherTwin(change, memory, prepared)) prepared.fingerprint = memory.id;
  const revised = await reviseMemory(change, memory, prepared, {
    action: "memory.updated",
    reason,
  });
  if (revised.status !== "HELD") {
    // The earlier text may be one that was held, and never approved.
    await holdIfDue(change, policy, revised);
    return;
  }
  const awaited =
    (await isProposedRule(tx, revised.id)) || (await awaitsApproval(change, policy, revised));
  if (awaited) await requestRelease(change, revised);
  else await activate(change, [revised], { action: "memory.released" });
}
