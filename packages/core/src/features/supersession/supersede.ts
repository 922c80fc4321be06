import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { forbidden, HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, reason } from "../../kernel/input.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertCanChange, canSupersede } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { deliverOne, type DeliveredMemory } from "../../store/deliver.js";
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
import { revive } from "../../write/restore.js";
import { assertCanBeLinked, lockNamed, takeTurnOnKey } from "../../write/rivals.js";
import { deliverSettled, settle, type Settled } from "../../write/settle.js";
import { refuseLateTwin, wouldDuplicate } from "../../write/twins.js";

const supersession = z.object({
  id: z.string().toLowerCase(),
  successorId: z.string(),
  reason: optional(reason),
});

/** Links two stored memories, as a writer does to settle a possible conflict. */
export async function supersedeMemory(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof supersession>,
): Promise<Settled<DeliveredMemory>> {
  const { id, successorId, reason } = await parseForStoring(supersession, input);
  return inChange(hub, caller, async (change) => {
    await takeTurnOnKey(change, await readableMemory(change.tx, caller, successorId));
    await selectReadable(change.tx, caller, withIds([id, successorId]), LOCKED);
    const successor = await readableMemory(change.tx, caller, successorId);
    assertCanChange(caller, successor);
    assertCanBeLinked(successor);
    if (successor.status !== "ACTIVE" || successor.id === id) {
      throw new HubError("CONFLICT", "The successor must be another, active memory.", {
        field: "successorId",
      });
    }
    await lockNamed(change, caller, [id], successor.id);
    const settled = await settle(change, caller, successor, { named: [id], reason });
    return deliverSettled(change, caller, settled);
  });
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
    if (!canSupersede(caller, memory) || (successor && !canSupersede(caller, successor))) {
      throw forbidden("Undoing this needs the right to supersede both memories. Ask an admin.");
    }
    const placed = await selectStandings(tx, caller, withIds([memory.id]));
    if ((await revive(change, placed, reason)) === 0) throw wouldDuplicate();
    const revived = await readableMemory(tx, caller, id);
    return deliverOne(change, caller, await holdIfDue(change, await readPolicy(tx), revived));
  }).catch(refuseLateTwin);
}
