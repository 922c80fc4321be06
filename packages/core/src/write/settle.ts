import type { Caller } from "../kernel/actors.js";
import { covers, widenedFor } from "../kernel/audience.js";
import { actingAs } from "../kernel/callers.js";
import type { SqlChange } from "../kernel/hub.js";
import { isCallerType } from "../kernel/kinds.js";
import { canSupersede } from "../kernel/rights.js";
import { deliver, deliverOne, type DeliveredMemory } from "../store/deliver.js";
import type { Memory } from "../store/memory.js";
import { supersede } from "./retire.js";
import { openReview } from "./reviews.js";
import { isLater, lockRivals, type Leads, type Rival } from "./rivals.js";

export interface Settled<Shown = Memory> {
  /** Superseded itself, if the hub already had a later value. */
  memory: Shown;
  superseded: Shown[];
  /** Still active, each with a review open. */
  possibleConflicts: Shown[];
}

/**
 * Settles a locked memory with its rivals. One retires at once only if the case is certain, the
 * writer has the right, and none of its readers is left without the successor. The rest go to a person.
 */
export async function settle(
  change: SqlChange,
  writer: Caller,
  memory: Memory,
  leads: Leads,
): Promise<Settled> {
  const settled: Settled = { memory, superseded: [], possibleConflicts: [] };
  if (memory.status !== "ACTIVE" || !isCallerType(memory.type)) return settled;
  const found = await lockRivals(change, writer, memory, leads);
  if (found.length === 0) return settled;
  const { keptApart, inReview } = await pastRulings(change, memory);

  const doubts: Rival[] = [];
  const rivals = found.filter((rival) => isNamed(rival) || !keptApart.has(rival.memory.id));
  const wins = (rival: Rival): boolean => !isNamed(rival) && isLater(rival.memory, memory);
  const winner = await firstEntitled(change, rivals.filter(wins), memory);
  for (const rival of winner ? rivals.filter(isNamed) : rivals) {
    const other = rival.memory;
    if (rival.certain && !wins(rival) && canSupersede(writer, other) && covers(memory, other)) {
      await supersede(change, other, memory, rival);
      settled.superseded.push({ ...other, status: "SUPERSEDED" });
    } else doubts.push(rival);
  }
  if (winner) {
    await supersede(change, memory, winner.memory, winner);
    return { ...settled, memory: { ...memory, status: "SUPERSEDED" } };
  }

  for (const rival of doubts) {
    settled.possibleConflicts.push(rival.memory);
    if (inReview.has(rival.memory.id)) continue;
    const [successor, loser] = wins(rival) ? [rival.memory, memory] : [memory, rival.memory];
    await openReview(change, {
      kind: "CONFLICT",
      memory: successor,
      rivalId: loser.id,
      audience: widenedFor(successor, loser),
      basis: rival.basis,
      reason: rival.reason,
    });
  }
  return settled;
}

/** Whoever edits, restores or releases a memory, it supersedes with its author's rights alone. */
export async function settleAsAuthor(
  change: SqlChange,
  memory: Memory,
  leads: Leads = {},
): Promise<Memory> {
  const author = await actingAs(change.tx, memory.author.id);
  return (await settle(change, author, memory, leads)).memory;
}

/** A later value retires the memory only if it would have, had it been the one written second. */
async function firstEntitled(
  { tx }: SqlChange,
  later: Rival[],
  memory: Memory,
): Promise<Rival | null> {
  for (const rival of later) {
    if (!rival.certain || !covers(rival.memory, memory)) continue;
    if (canSupersede(await actingAs(tx, rival.memory.author.id), memory)) return rival;
  }
  return null;
}

/** A writer who names a memory knows that its own is the newer, whatever dates the two carry. */
function isNamed({ basis }: Rival): boolean {
  return basis === "EXPLICIT";
}

/** Once someone has ruled that two memories both stand, detection doesn't raise them again. */
async function pastRulings(
  { tx }: SqlChange,
  { id }: Memory,
): Promise<{ keptApart: Set<string>; inReview: Set<string> }> {
  const pairs = await tx.$queryRaw<{ ids: string[]; open: boolean }[]>`
    SELECT ARRAY[memory_id, rival_id] AS ids, status = 'OPEN' AS open FROM reviews
    WHERE (memory_id = ${id} OR rival_id = ${id}) AND kind = 'CONFLICT' AND status IN ('OPEN', 'REJECTED')
    UNION ALL
    SELECT ARRAY[memory_id, successor_id], false FROM supersessions
    WHERE (memory_id = ${id} OR successor_id = ${id}) AND undone_at IS NOT NULL`;
  const others = (open: boolean): Set<string> =>
    new Set(pairs.filter((pair) => pair.open === open).flatMap(({ ids }) => ids));
  return { keptApart: others(false), inReview: others(true) };
}

/** A writer knows its own memory, but is shown those that it supersedes or may conflict with. */
export function deliverSettled(
  change: SqlChange,
  caller: Caller,
  settled: Settled,
): Settled<DeliveredMemory> {
  return {
    memory: deliverOne(change, caller, settled.memory, "OWN"),
    superseded: deliver(change, caller, "LOOKUP", settled.superseded),
    possibleConflicts: deliver(change, caller, "LOOKUP", settled.possibleConflicts),
  };
}
