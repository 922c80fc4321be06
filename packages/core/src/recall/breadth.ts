import { sql, type Sql, type Tx } from "@memhub/db";
import { LRUCache } from "lru-cache";
import { ARM_DEPTH } from "./arm.js";

/** So many memories are few, and so many for each one wanted, however small the index is. */
const ALWAYS_FEW = { inAll: 500, forEachWanted: 15 };
/** A step through the vector index costs about as much as comparing this many memories. */
const INDEX_STEP = 4;
/** Counting costs as much as the search. A stale answer makes a search slower, and loses nothing. */
const HOLDS_MS = { many: 60_000, few: 5_000 };
const counted = new LRUCache<string, boolean>({ max: 10_000, ttl: HOLDS_MS.many });

/**
 * Whether so few memories are eligible that going through them all beats walking an index. The
 * vector index holds every tenant's passages, and a walk steps over all that it may not return.
 */
export async function areFew(tx: Tx, eligible: Sql, wanted: number = ARM_DEPTH): Promise<boolean> {
  // The condition names its caller, and also the present moment, which would make every key new.
  const values = eligible.values.filter((value) => !(value instanceof Date));
  const key = JSON.stringify([wanted, eligible.text, values]);
  const known = counted.get(key);
  if (known !== undefined) return known;

  const least = Math.max(ALWAYS_FEW.inAll, ALWAYS_FEW.forEachWanted * wanted);
  const beyond = await tx.$queryRaw<unknown[]>`
    SELECT 1 FROM memories m WHERE ${eligible} LIMIT 1 OFFSET (
      SELECT greatest(${least}::int, sqrt(${INDEX_STEP * wanted}::int * abs(reltuples))::int)
      FROM pg_class WHERE oid = 'passages'::regclass)`;
  const few = beyond.length === 0;
  counted.set(key, few, { ttl: few ? HOLDS_MS.few : HOLDS_MS.many });
  return few;
}

export function idsOf(eligible: Sql): Sql {
  return sql`SELECT m.id FROM memories m WHERE ${eligible}`;
}

/** Tests an id against a hash table of the few. `IS TRUE` keeps the planner from making it a join. */
export function isAmongFew(memoryId: Sql, eligible: Sql): Sql {
  return sql`(${memoryId} IN (${idsOf(eligible)})) IS TRUE`;
}
