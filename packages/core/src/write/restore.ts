import { sql, type SqlTx } from "@memhub/db";
import type { SqlChange } from "../kernel/hub.js";
import { MEMORY_STATUSES, type MemoryStatus } from "../kernel/kinds.js";
import { readPolicy } from "../store/privacy-policy.js";
import { selectForUpkeep, withIds, type Placed } from "../store/rows.js";
import { holdIfDue, requestRelease } from "./holds.js";
import { activate, retire } from "./retire.js";
import { takeTurnOnKey } from "./rivals.js";
import { settleAsAuthor } from "./settle.js";
import { findTwins } from "./twins.js";

/**
 * Returns how many came back. A forgotten memory returns to the status that it had, so a held one
 * doesn't slip its review.
 */
export async function restore(
  change: SqlChange,
  memories: Placed[],
  reason?: string,
): Promise<number> {
  const previous = await previousStatuses(
    change.tx,
    memories.map(({ id }) => id),
  );
  const twins = await findTwins(
    change,
    memories.map(({ fingerprint }) => fingerprint),
  );
  const target = (memory: Placed): MemoryStatus | undefined =>
    memory.status === "ARCHIVED" ? "ACTIVE" : previous.get(memory.id);
  const event = { action: "memory.restored", reason };

  let count = 0;
  for (const status of MEMORY_STATUSES) {
    const unique = status === "ACTIVE" || status === "HELD";
    const returning = memories.filter(
      (memory) => target(memory) === status && !(unique && twins.has(memory.fingerprint)),
    );
    if (status === "ACTIVE") await activate(change, returning, event);
    else await retire(change, returning, { ...event, status });
    count += returning.length;
    if (status === "HELD") for (const memory of returning) await requestRelease(change, memory);
  }
  await catchUp(change, memories);
  return count;
}

/** For superseded memories. Returns how many came back: one that was written again since stays retired. */
export async function revive(
  change: SqlChange,
  memories: Placed[],
  reason?: string,
): Promise<number> {
  const twins = await findTwins(
    change,
    memories.map(({ fingerprint }) => fingerprint),
  );
  const latest = new Map(memories.map((memory) => [memory.fingerprint, memory]));
  const returning = [...latest.values()].filter(({ fingerprint }) => !twins.has(fingerprint));
  await activate(change, returning, { action: "memory.revived", reason });
  return returning.length;
}

/** While locked memories were away, the policy may have tightened and their keys got new values. */
export async function catchUp(
  change: SqlChange,
  returned: readonly { id: string }[],
): Promise<void> {
  const { tx } = change;
  const concerned = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM memories m
    WHERE ${withIds(returned.map(({ id }) => id))} AND (key IS NOT NULL OR pii <> '{}') ORDER BY id`;
  if (concerned.length === 0) return;
  const policy = await readPolicy(tx);
  for (const { id } of concerned) {
    // Read in its turn: settling an earlier one may have retired it.
    const [active] = await selectForUpkeep(tx, sql`m.id = ${id} AND m.status = 'ACTIVE'`);
    if (!active) continue;
    await takeTurnOnKey(change, active);
    await settleAsAuthor(change, await holdIfDue(change, policy, active));
  }
}

/** The status that each memory had before its present one. */
async function previousStatuses(
  tx: SqlTx,
  ids: readonly string[],
): Promise<Map<string, MemoryStatus>> {
  const rows = await tx.$queryRaw<{ id: string; status: MemoryStatus }[]>`
    SELECT earlier.memory_id AS id, earlier.status
    FROM memory_statuses latest
    JOIN memory_statuses earlier
      ON earlier.memory_id = latest.memory_id AND earlier.ordinal = latest.ordinal - 1
    WHERE latest.memory_id = ANY (${ids}::uuid[]) AND latest.valid_to IS NULL`;
  return new Map(rows.map(({ id, status }) => [id, status]));
}
