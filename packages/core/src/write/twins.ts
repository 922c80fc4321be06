import { sql, type Sql } from "@memhub/db";
import { HubError } from "../kernel/errors.js";
import type { Change, SqlChange } from "../kernel/hub.js";
import type { Memory } from "../store/memory.js";
import { LOCKED, memoryColumns, statusAt } from "../store/rows.js";
import { retire } from "./retire.js";

/**
 * The active or held memories with these fingerprints, by fingerprint. One whose time is up gives
 * way. A twin has the author and audience of the memory being written, so whoever may write that
 * one may read this one.
 */
export async function findTwins(
  change: SqlChange,
  fingerprints: readonly string[],
): Promise<Map<string, Memory>> {
  const select = (rest: Sql): Promise<(Memory & { fingerprint: string })[]> => change.tx.$queryRaw`
    SELECT ${memoryColumns()}, m.fingerprint FROM memories m
    WHERE m.fingerprint = ANY (${fingerprints}::text[]) AND m.status IN ('ACTIVE', 'HELD') ${rest}`;
  const found = await select(sql``);
  if (found.some(({ status }) => status === "EXPIRED")) {
    // Only these are locked: two edits into each other's text would otherwise deadlock.
    const expired = await select(sql`AND ${statusAt(new Date())} = 'EXPIRED' ${LOCKED}`);
    const asStored = expired.map((memory): Memory => ({ ...memory, status: "ACTIVE" }));
    await retire(change, asStored, { status: "EXPIRED", action: "memory.expired" });
  }
  const twins = found.filter(({ status }) => status !== "EXPIRED");
  return new Map(twins.map(({ fingerprint, ...memory }) => [fingerprint, memory]));
}

/** The memory, if any, that this one would read the same as once it has that fingerprint. */
export async function otherTwin(
  change: Change,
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
