import { sql } from "@memhub/db";
import { isEqual, isPlainObject, omitBy, partition } from "es-toolkit";
import { omit } from "es-toolkit/compat";
import { HubError } from "../kernel/errors.js";
import type { SqlChange } from "../kernel/hub.js";
import { LIMITS } from "../kernel/limits.js";
import { draftOf, fingerprintOf, type Draft } from "../store/draft.js";
import type { Memory } from "../store/memory.js";
import { memoryColumns, selectForUpkeep, withIds } from "../store/rows.js";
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

/** A memory that the draft repeats, but for these paths in their metadata. */
export async function twinApartFrom(
  { tx }: SqlChange,
  draft: Draft,
  paths: readonly string[],
): Promise<Memory | undefined> {
  if (paths.length === 0) return undefined;
  const without = (given: Draft): string => {
    if (!isPlainObject(given.metadata)) return fingerprintOf(given);
    const metadata = omitBy(omit(given.metadata, paths), (value) => isEqual(value, {}));
    return fingerprintOf({ ...given, metadata });
  };
  // A fingerprint starts with 64 hex digits that metadata has no part in.
  const start = fingerprintOf(draft).slice(0, 64);
  const alike = await selectForUpkeep(
    tx,
    sql`m.fingerprint BETWEEN ${start} AND ${`${start}g`} AND m.status IN ('ACTIVE', 'HELD')`,
    sql`LIMIT ${LIMITS.batch}`,
  );
  return alike.find(
    (memory) => memory.status !== "EXPIRED" && without(draftOf(memory)) === without(draft),
  );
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
