import { isNil, omitBy } from "es-toolkit";
import type { Caller } from "../kernel/actors.js";
import { HubError } from "../kernel/errors.js";
import type { Change } from "../kernel/hub.js";
import { digestOf } from "../kernel/ids.js";
import { takeTurn } from "../ledger/change.js";
import type { Memory } from "../store/memory.js";
import { selectReadable, withIds } from "../store/rows.js";

/** A write that its caller may repeat. */
export interface Attempt {
  keyDigest: string;
  inputDigest: string;
}

export function attemptOf(input: { idempotencyKey?: string | undefined }): Attempt | null {
  if (input.idempotencyKey === undefined) return null;
  return { keyDigest: digestOf(input.idempotencyKey), inputDigest: digestOf(omitBy(input, isNil)) };
}

/** The memory that an earlier attempt stored. Attempts with one key take turns from here on. */
export async function earlierResult(
  change: Change,
  caller: Caller,
  { keyDigest, inputDigest }: Attempt,
): Promise<Memory | null> {
  await takeTurn(change, "idempotency", caller.id, keyDigest);
  const earlier = await change.tx.idempotencyKey.findFirst({
    where: { actorId: caller.id, keyDigest },
  });
  if (!earlier) return null;
  if (earlier.inputDigest !== inputDigest) throw reused("was used with other input");
  const [memory] = await selectReadable(change.tx, caller, withIds([earlier.memoryId]));
  if (!memory) throw reused("belongs to a write whose memory has since been withdrawn");
  return memory;
}

export async function keepResult(change: Change, attempt: Attempt, memory: Memory): Promise<void> {
  await change.tx.idempotencyKey.createMany({
    data: { ...attempt, actorId: change.by.id, memoryId: memory.id },
  });
}

function reused(how: string): HubError {
  return new HubError("CONFLICT", `idempotencyKey ${how}. Use a new key for a new write.`, {
    field: "idempotencyKey",
  });
}
