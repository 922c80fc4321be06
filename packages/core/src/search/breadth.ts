import { sql, type Sql, type SqlTx } from "@memhub/db";
import { LRUCache } from "lru-cache";
import { ARM_DEPTH } from "./arm.js";

/** So many memories are few, and so many for each one wanted, however small the index is. */
const ALWAYS_FEW = { inAll: 500, forEachWanted: 15 };
/** A step through the vector index costs about as much as comparing this many memories. */
const INDEX_STEP = 4;
/** Counting costs as much as the search. The count only picks the way, and never who sees what. */
const HOLDS_MS = { many: 60_000, few: 5_000 };
const counted = new LRUCache<string, number>({ max: 10_000, ttl: HOLDS_MS.many });

export const MANY: number = Infinity;
/** So many ids take no time to gather. */
export const VERY_FEW: number = ALWAYS_FEW.forEachWanted * ARM_DEPTH;

/**
 * About how many memories are eligible, or `MANY` if walking an index beats going through them all.
 * The vector index holds every tenant's passages, and a walk steps over all that it may not return.
 */
export async function countEligible(
  tx: SqlTx,
  eligible: Sql,
  wanted: number = ARM_DEPTH,
): Promise<number> {
  // The condition names its caller, and also the present moment, which would make every key new.
  const values = eligible.values.map((value) =>
    value instanceof Date ? Math.floor(+value / HOLDS_MS.many) : value,
  );
  const key = JSON.stringify([wanted, eligible.text, values]);
  const known = counted.get(key);
  if (known !== undefined) return known;

  const least = Math.max(ALWAYS_FEW.inAll, ALWAYS_FEW.forEachWanted * wanted);
  const [{ found, most }] = await tx.$queryRaw<[{ found: number; most: number }]>`
    SELECT most, (SELECT count(*)::int FROM (${idsOf(eligible)} LIMIT most + 1) some_of_them) AS found
    FROM pg_class, greatest(${least}::int, sqrt(${INDEX_STEP * wanted}::int * abs(reltuples))::int) most
    WHERE oid = 'passages'::regclass`;
  const count = found > most ? MANY : found;
  counted.set(key, count, { ttl: count === MANY ? HOLDS_MS.many : HOLDS_MS.few });
  return count;
}

export function idsOf(eligible: Sql): Sql {
  return sql`SELECT m.id FROM memories m WHERE ${eligible}`;
}

/** Tests an id against a hash table of `ids`. `IS TRUE` keeps the planner from making it a join. */
export function isAmong(memoryId: Sql, ids: Sql): Sql {
  return sql`(${memoryId} IN (${ids})) IS TRUE`;
}
