import { sql } from "@memhub/db";
import { intersection, uniq } from "es-toolkit";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { forbidden, HubError } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { optional, reason } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import {
  assertCanWrite,
  assertWithinBinding,
  canSupersede,
  canWrite,
} from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { deliverOne, type DeliveredMemory } from "../../store/deliver.js";
import { afterMerges } from "../../store/links.js";
import { isLater, type Memory } from "../../store/memory.js";
import { readPolicy } from "../../store/privacy-policy.js";
import {
  LOCKED,
  readableMemory,
  selectReadable,
  selectStandings,
  withIds,
} from "../../store/rows.js";
import { holdIfDue } from "../../write/holds.js";
import { oneMemory, type OneMemory } from "../../write/inputs.js";
import { dismissLikelyUpdate, noteJudge } from "../../write/likely-updates.js";
import { revive } from "../../write/restore.js";
import { withdrawReviewsWhere } from "../../write/reviews.js";
import { assertCanBeLinked, lockNamed, takeTurnOnKey } from "../../write/rivals.js";
import { deliverSettled, maySupersede, settle, type Settled } from "../../write/settle.js";
import { refuseSteering } from "../../write/steering.js";
import { refuseLateTwin, wouldDuplicate } from "../../write/twins.js";

const ids = optional(z.array(z.string().toLowerCase()).max(LIMITS.supersedes));
const settlement = z.object({
  id: z.string(),
  supersedes: ids,
  keeps: ids,
  reason: optional(reason),
});

/** Says which stored memories one replaces, and which hold beside it. Its writer or any reader may. */
export async function settleMemory(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof settlement>,
): Promise<Settled<DeliveredMemory>> {
  const { id, supersedes = [], keeps = [], reason } = await parseForStoring(settlement, input);
  refuseSteering(hub, { reason });
  if (supersedes.length + keeps.length === 0 || intersection(supersedes, keeps).length > 0) {
    throw new HubError("BAD_USER_INPUT", "Name memories in supersedes or keeps, and none in both.");
  }
  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    const named = await afterMerges(tx, supersedes);
    await takeTurnOnKey(change, await readableMemory(tx, caller, id));
    const locked = await selectReadable(tx, caller, withIds([id, ...named, ...keeps]), LOCKED);
    const successor = await readableMemory(tx, caller, id);
    // Whoever may write beside any of them may at least ask for a review.
    if (!locked.some((memory) => canWrite(caller, memory))) assertCanWrite(caller, successor);
    assertWithinBinding(caller, successor.endUser);
    assertCanBeLinked(successor);
    if (successor.status !== "ACTIVE" || [...named, ...keeps].includes(successor.id)) {
      throw new HubError("CONFLICT", "The successor must be another, active memory.", {
        field: "successorId",
      });
    }
    for (const keptId of uniq(keeps)) {
      await keepBoth(change, caller, successor, await readableMemory(tx, caller, keptId), reason);
    }
    await lockNamed(change, caller, named, successor);
    if (caller.id === successor.author.id && successor.scope !== "AGENT") noteJudge(change, caller);
    const why =
      reason ??
      (caller.id === successor.author.id ? undefined : "A reader found that it was replaced.");
    return deliverSettled(
      change,
      caller,
      await settle(change, caller, successor, { named, reason: why }),
    );
  });
}

export function supersedeMemory(
  hub: Hub,
  caller: Caller,
  { id, successorId, reason }: { id: string; successorId: string; reason?: string | null },
): Promise<Settled<DeliveredMemory>> {
  return settleMemory(hub, caller, { id: successorId, supersedes: [id], reason });
}

/** The later memory's author knows what it meant. Anyone else needs the right to undo a supersession. */
async function keepBoth(
  change: Change,
  caller: Caller,
  one: Memory,
  other: Memory,
  reason: string | undefined,
): Promise<void> {
  // They never competed, and a record that both hold would be a link between them.
  if (one.endUser !== other.endUser) return;
  const later = isLater(one, other) ? one : other;
  if (
    later.author.id !== caller.id &&
    !(canSupersede(caller, one) && canSupersede(caller, other))
  ) {
    throw forbidden(
      `Keeping ${other.id} beside it needs the right to supersede both. Leave it out.`,
    );
  }
  await dismissLikelyUpdate(change, one, other);
  change.record({
    action: "update.dismissed",
    targetId: one.id,
    details: { otherId: other.id },
    reason,
  });
  // A conflict that a writer raised, by name or by key, is still for a person to decide.
  const pair = [one.id, other.id];
  await withdrawReviewsWhere(
    change,
    sql`memory_id = ANY (${pair}::uuid[]) AND rival_id = ANY (${pair}::uuid[]) AND basis IN ('LIKELY', 'MODEL', 'DETECTED')`,
  );
}

/** Makes a superseded memory active again, beside its successor. */
export async function undoSupersession(
  hub: Hub,
  caller: Caller,
  input: OneMemory,
): Promise<DeliveredMemory> {
  const { id, reason } = await parseForStoring(oneMemory, input);
  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    const memory = await readableMemory(tx, caller, id, LOCKED);
    if (memory.status !== "SUPERSEDED") {
      throw new HubError("CONFLICT", `This memory is ${memory.status}; there is nothing to undo.`);
    }
    const held = await tx.supersession.findFirst({
      where: { memoryId: memory.id, undoneAt: null },
    });
    const [successor] = await selectReadable(tx, caller, withIds([held?.successorId ?? ""]));
    if (
      !canSupersede(caller, memory) ||
      (successor && !(await maySupersede(tx, caller, successor)))
    ) {
      throw forbidden("Undoing this needs the right to supersede both memories. Ask an admin.");
    }
    const placed = await selectStandings(tx, caller, withIds([memory.id]));
    if ((await revive(change, placed, reason)) === 0) throw wouldDuplicate();
    const revived = await readableMemory(tx, caller, id);
    return deliverOne(change, caller, await holdIfDue(change, await readPolicy(tx), revived));
  }).catch(refuseLateTwin);
}
