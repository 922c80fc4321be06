import type { Caller } from "../../kernel/actors.js";
import { HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertCanChange, assertRole } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { deliverOne, type DeliveredMemory } from "../../store/deliver.js";
import { lockReadableMemory } from "../../store/rows.js";
import { erase } from "../../write/erase.js";
import { oneMemory, type OneMemory } from "../../write/inputs.js";
import { retire } from "../../write/retire.js";

/** Hides a memory from everyone but admins, who can restore it. Returns its id. */
export async function forgetMemory(hub: Hub, caller: Caller, input: OneMemory): Promise<string> {
  const { id, reason } = await parseForStoring(oneMemory, input);
  return inChange(hub, caller, async (change) => {
    const memory = await lockReadableMemory(change.tx, caller, id);
    assertCanChange(caller, memory);
    if (memory.status !== "DELETED") {
      await retire(change, [memory], { status: "DELETED", action: "memory.forgotten", reason });
    }
    return memory.id;
  });
}

/** Takes a memory out of recall and lists, and leaves it readable on request. */
export async function archiveMemory(
  hub: Hub,
  caller: Caller,
  input: OneMemory,
): Promise<DeliveredMemory> {
  const { id, reason } = await parseForStoring(oneMemory, input);
  return inChange(hub, caller, async (change) => {
    const memory = await lockReadableMemory(change.tx, caller, id);
    assertCanChange(caller, memory);
    if (memory.status === "ACTIVE") {
      await retire(change, [memory], { status: "ARCHIVED", action: "memory.archived", reason });
    } else if (memory.status !== "ARCHIVED") {
      throw new HubError(
        "CONFLICT",
        `This memory is ${memory.status}; only active ones are archived.`,
      );
    }
    return deliverOne(change, caller, { ...memory, status: "ARCHIVED" });
  });
}

/** Destroys a memory's text everywhere. Only ids stay, in receipts, corrections and the audit chain. */
export async function eraseMemory(hub: Hub, caller: Caller, id: string): Promise<string> {
  assertRole(caller, "ADMIN");
  return inChange(hub, caller, async (change) => {
    const memory = await lockReadableMemory(change.tx, caller, id);
    await erase(change, [memory.id]);
    return memory.id;
  });
}
