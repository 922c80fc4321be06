import { partition } from "es-toolkit";
import { HubError } from "../kernel/errors.js";
import type { SqlChange } from "../kernel/hub.js";
import type { Memory } from "../store/memory.js";
import { memoryColumns, withIds } from "../store/rows.js";
import { expireIfDue } from "./retire.js";

/**
 * The active or held memories with these fingerprints, by fingerprint. One whose time is up gives
 * way. A twin has the author and audience of the memory being written, so whoever may write that
 * one may read this one.
 */
export async function findTwins(
  change: SqlChange,
  fingerprints: readonly string[],
): Promise<Map<string, Memory>> {
  const found = await change.tx.$queryRaw<(Memory & { fingerprint: string })[]>`
    SELECT ${memoryColumns()}, m.fingerprint FROM memories m
    WHERE m.fingerprint = ANY (${fingerprints}::text[]) AND m.status IN ('ACTIVE', 'HELD')`;
  const [expired, twins] = partition(found, ({ status }) => status === "EXPIRED");
  // Only these are locked: two edits into each other's text would otherwise deadlock.
  if (expired.length > 0) await expireIfDue(change, withIds(expired.map(({ id }) => id)));
  return new Map(twins.map(({ fingerprint, ...memory }) => [fingerprint, memory]));
}

/** The memory, if any, that this one would read the same as once it has that fingerprint. */
export async function otherTwin(
  change: SqlChange,
  { id }: { id: string },
  { fingerprint }: { fingerprint: string },
): Promise<Memory | null> {
  const twin = (await findTwins(change, [fingerprint])).get(fingerprint);
  return twin && twin.id !== id ? twin : null;
}

export function wouldDuplicate(twin?: Memory): HubError {
  const other = twin ? `Memory ${twin.id}` : "Another memory";
  return new HubError("CONFLICT", `${other} already says this. Use that one, or forget it first.`);
}

/** A twin that commits between the check and the write is caught by the unique index. */
export function refuseLateTwin(error: unknown): never {
  const late = error instanceof Error && error.message.includes("memories_one_of_each");
  throw late ? wouldDuplicate() : error;
}
