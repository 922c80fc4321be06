import { allOf, sql, type Sql, type SqlTx } from "@memhub/db";
import { sumBy } from "es-toolkit";
import { LRUCache } from "lru-cache";
import type { Caller } from "../kernel/actors.js";
import { endUserOf, ofEndUser } from "../kernel/end-users.js";
import { ARM_DEPTH } from "./arm.js";

/** So many memories are few, and so many for each one wanted, however small the index is. */
const ALWAYS_FEW = { inAll: 500, forEachWanted: 15 };
/** A step through the vector index costs about as much as comparing this many memories. */
const INDEX_STEP = 4;
/** End users' memories are counted no further, which also bounds a search through all that is eligible. */
const LARGEST_CROWD = 400_000;
/** Counting costs as much as the search. The count only picks the way, and never who sees what. */
const HOLDS_MS = { large: 60_000, small: 5_000 };

/** So many ids take no time to gather. */
export const VERY_FEW: number = ALWAYS_FEW.forEachWanted * ARM_DEPTH;

export interface Breadth {
  /** About how many memories there are. Infinity if there are too many ever to go through them all. */
  count: number;
  /** Walking the vector index, which holds every tenant's passages, should beat comparing them all. */
  walk: boolean;
}

/** Memories that are best searched in one way. */
export interface Part extends Breadth {
  eligible: Sql;
}

const breadths = new LRUCache<string, Breadth>({ max: 10_000, ttl: HOLDS_MS.large });
const crowds = new LRUCache<string, number>({ max: 10_000, ttl: HOLDS_MS.large });

export async function countEligible(tx: SqlTx, caller: Caller, eligible: Sql): Promise<number> {
  return sumBy(await partsOf(tx, caller, eligible, ARM_DEPTH), ({ count }) => count);
}

/**
 * What is eligible, in one part or in two. An end user's own memories are apart where the index is
 * walked, since it could miss them among other end users' that say much the same.
 */
export async function partsOf(
  tx: SqlTx,
  caller: Caller,
  eligible: Sql,
  wanted: number,
): Promise<Part[]> {
  const endUser = endUserOf(caller);
  const partFor = async (condition: Sql, sameFor?: string): Promise<Part> => {
    // The condition names its caller, and also the present moment, which would make every key new.
    const values = condition.values.map((value) =>
      value instanceof Date ? Math.floor(+value / HOLDS_MS.large) : value !== sameFor && value,
    );
    const key = JSON.stringify([caller.tenant.id, wanted, condition.text, values]);
    let breadth = breadths.get(key);
    if (!breadth) {
      breadth = await measure(tx, caller.tenant.id, condition, wanted);
      breadths.set(key, breadth, { ttl: breadth.walk ? HOLDS_MS.large : HOLDS_MS.small });
    }
    return { ...breadth, eligible: condition };
  };
  if (!endUser) return [await partFor(eligible)];

  const parts = await Promise.all([
    partFor(allOf([eligible, ofEndUser(null)]), endUser),
    partFor(allOf([eligible, ofEndUser(endUser)])),
  ]);
  if (parts.some(({ walk }) => walk)) return parts;
  return [{ eligible, walk: false, count: sumBy(parts, ({ count }) => count) }];
}

async function measure(
  tx: SqlTx,
  tenantId: string,
  eligible: Sql,
  wanted: number,
): Promise<Breadth> {
  const least = Math.max(ALWAYS_FEW.inAll, ALWAYS_FEW.forEachWanted * wanted);
  // A walk of any index may have to step over all the end users' memories.
  const crowd = Math.floor((await countOfEndUsers(tx, tenantId)) / INDEX_STEP);
  const [{ found, few }] = await tx.$queryRaw<[{ found: number; few: number }]>`
    SELECT few, (
      SELECT count(*)::int FROM (${idsOf(eligible)} LIMIT greatest(few, ${crowd}::int) + 1) some_of_them) AS found
    FROM pg_class, greatest(${least}::int, sqrt(${INDEX_STEP * wanted}::int * abs(reltuples))::int) few
    WHERE oid = 'passages'::regclass`;
  return { count: found > Math.max(few, crowd) ? Infinity : found, walk: found > few };
}

/** How many of the tenant's memories are some end user's. */
async function countOfEndUsers(tx: SqlTx, tenantId: string): Promise<number> {
  const known = crowds.get(tenantId);
  if (known !== undefined) return known;
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM (SELECT FROM memories WHERE end_user > '' LIMIT ${LARGEST_CROWD}) theirs`;
  crowds.set(tenantId, count);
  return count;
}

export function idsOf(eligible: Sql): Sql {
  return sql`SELECT m.id FROM memories m WHERE ${eligible}`;
}

/** Tests an id against a hash table of `ids`. `IS TRUE` keeps the planner from making it a join. */
export function isAmong(memoryId: Sql, ids: Sql): Sql {
  return sql`(${memoryId} IN (${ids})) IS TRUE`;
}
