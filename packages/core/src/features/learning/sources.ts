import { sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { covers } from "../../kernel/audience.js";
import type { Hub, SqlChange } from "../../kernel/hub.js";
import { readableBy } from "../../kernel/readable.js";
import { inRead } from "../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import type { Memory } from "../../store/memory.js";
import { LOCKED, selectForUpkeep, selectReadable, withIds } from "../../store/rows.js";
import { retire } from "../../write/retire.js";

/** The readable memories that each was merged or drawn from. `id` is the memory asked about. */
export function findSources(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<{ id: string; source: DeliveredMemory }[]> {
  return inRead(hub, caller, async (read) => {
    const links = await read.tx.$queryRaw<{ id: string; sourceId: string }[]>`
      SELECT m.id, s.source_id AS "sourceId" FROM memories m JOIN memory_sources s ON s.memory_id = m.id
      WHERE ${withIds(ids)} AND ${readableBy(caller)} ORDER BY s.source_id`;
    const found = await selectReadable(
      read.tx,
      caller,
      withIds(links.map((link) => link.sourceId)),
    );
    const shown = new Map(deliver(read, caller, "LOOKUP", found).map((each) => [each.id, each]));
    return links.flatMap(({ id, sourceId }) => {
      const source = shown.get(sourceId);
      return source ? [{ id, source }] : [];
    });
  });
}

/**
 * A rule quotes its sources, so it goes when one of them moves out of its readers' reach. When one is
 * forgotten only a proposal goes: an approved rule may be the very reason why it was.
 */
export async function withdrawRules(
  change: SqlChange,
  sourceIds: readonly string[],
  cause: "moved" | "forgotten",
): Promise<void> {
  const standing = cause === "moved" ? sql`m.status <> 'DELETED'` : sql`m.status = 'HELD'`;
  const derived = sql`m.type = 'RULE' AND ${standing} AND m.id IN (
    SELECT memory_id FROM memory_sources WHERE source_id = ANY (${sourceIds}::uuid[]))`;
  let rules = await selectForUpkeep(change.tx, derived, LOCKED);
  if (rules.length > 0 && cause === "moved") {
    const sources = await selectForUpkeep(change.tx, withIds(sourceIds));
    rules = rules.filter((rule) => !sources.every((source) => mayQuote(rule, source)));
  }
  await retire(change, rules, { status: "DELETED", action: "memory.forgotten" });
}

export function mayQuote(
  rule: Pick<Memory, "scope" | "fleetId" | "minTrust" | "addresseeId">,
  source: Memory,
): boolean {
  return covers(source, { ...rule, author: { id: rule.addresseeId ?? "" } });
}
