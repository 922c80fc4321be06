import { sql, type SqlTx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { isInViewOf } from "../../kernel/end-users.js";
import type { SqlChange } from "../../kernel/hub.js";
import { readableByActor } from "../../kernel/readable.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import type { Memory } from "../../store/memory.js";
import { memoryColumns, withIds } from "../../store/rows.js";
import { actorsOf } from "./topic.js";

export interface Wanted {
  caller: Caller;
  memoryIds: readonly string[];
}

/** For each caller, those of its memories that it may read now, delivered. One query serves all. */
export function showEach(
  read: SqlChange,
  wanted: readonly Wanted[],
): Promise<Map<string, DeliveredMemory>[]> {
  return readEach(read, wanted, (caller, readable) => deliver(read, caller, "FEED", readable));
}

/** The same, where `take` chooses among a caller's memories and decides whether to deliver them. */
export async function readEach<Shown extends Memory>(
  read: SqlChange,
  wanted: readonly Wanted[],
  take: (caller: Caller, readable: Memory[]) => Shown[],
): Promise<Map<string, Shown>[]> {
  const ids = [...new Set(wanted.flatMap(({ memoryIds }) => memoryIds))];
  const found = ids.length === 0 ? [] : await withReaders(read.tx, ids, actorsOf(wanted));
  const byId = new Map(
    found.map(({ readers, ...memory }) => [memory.id, { memory, readers: new Set(readers) }]),
  );

  return wanted.map(({ caller, memoryIds }) => {
    const readable = [...new Set(memoryIds)].flatMap((id) => {
      const entry = byId.get(id);
      return entry?.readers.has(caller.id) && isInViewOf(caller, entry.memory.endUser)
        ? [entry.memory]
        : [];
    });
    return new Map(take(caller, readable).map((memory) => [memory.id, memory]));
  });
}

function withReaders(
  tx: SqlTx,
  ids: readonly string[],
  actorIds: readonly string[],
): Promise<(Memory & { readers: string[] })[]> {
  const readers = sql`
    SELECT a.id FROM actors a WHERE a.id = ANY (${actorIds}::uuid[]) AND ${readableByActor("a", "m")}`;
  return tx.$queryRaw`
    SELECT ${memoryColumns()}, ARRAY(${readers}) AS readers FROM memories m WHERE ${withIds(ids)}`;
}
