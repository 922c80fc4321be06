import { Prisma, sql, type Sql, type SqlTx } from "@memhub/db";
import { difference } from "es-toolkit";
import type { Audience } from "../../kernel/audience.js";
import { MEMORY_STATUSES, type MemoryStatus } from "../../kernel/kinds.js";
import { readableByActor } from "../../kernel/readable.js";
import { columnsOf, FIXED_FIELDS, REVISED_FIELDS, type FieldName } from "../../store/fields.js";
import { matching, type MemoryFilter } from "../../store/filter.js";
import type { Movement } from "../../store/memory.js";
import { withIds } from "../../store/rows.js";
import type { Sight } from "../../store/sight.js";

/** So many filters go into one statement. */
const FILTERS_AT_ONCE = 50;
/** An event holds these itself, so that they outlast an erasure. */
const IN_THE_EVENT: FieldName[] = ["scope", "fleetId", "minTrust", "addresseeId"];

/** A memory as it stood just before an event, or just after. */
export interface Side extends Audience {
  /** `2 × sequence`, and one more for the side after. */
  place: number;
  id: string;
  authorId: string;
  addresseeId: string | undefined;
  status: MemoryStatus | undefined;
  revision: number | undefined;
}

export function sidesOf(sequence: number, id: string, moved: Movement): Side[] {
  const { authorId, addresseeId, before, from, fromRevision, after, to, revision } = moved;
  const same = { id, authorId, addresseeId };
  return [
    ...(before
      ? [{ ...before, ...same, place: 2 * sequence, status: from, revision: fromRevision }]
      : []),
    ...(after ? [{ ...after, ...same, place: 2 * sequence + 1, status: to, revision }] : []),
  ];
}

function asRows(sides: readonly Side[]): Sql {
  return sql`(
    SELECT place, id, "authorId" AS author_id, scope, "fleetId" AS fleet_id, "minTrust" AS min_trust,
           status, revision, "addresseeId" AS addressee_id
    FROM jsonb_to_recordset(${JSON.stringify(sides)}::jsonb) AS given (
      place float8, id uuid, "authorId" uuid, scope text, "fleetId" uuid, "minTrust" text,
      status text, revision int, "addresseeId" uuid)) side`;
}

/** By place, those of the actors whose permissions of today admit the memory as it then stood. */
export async function readersOf(
  tx: SqlTx,
  sides: readonly Side[],
  actorIds: readonly string[],
): Promise<Map<number, Set<string>>> {
  const rows = await tx.$queryRaw<{ place: number; readers: string[] }[]>`
    SELECT place, array_agg(a.id) AS readers FROM ${asRows(sides)}
    JOIN actors a ON a.id = ANY (${actorIds}::uuid[]) AND ${readableByActor("a", "side")}
    GROUP BY place`;
  return new Map(rows.map(({ place, readers }) => [place, new Set(readers)]));
}

/** By memory, those of the actors who may read it as it stands now. */
export async function readersToday(
  tx: SqlTx,
  memoryIds: readonly string[],
  actorIds: readonly string[],
): Promise<Map<string, Set<string>>> {
  if (actorIds.length === 0) return new Map();
  const rows = await tx.$queryRaw<{ id: string; readers: string[] }[]>`
    SELECT m.id, array_agg(a.id) AS readers FROM memories m
    JOIN actors a ON a.id = ANY (${actorIds}::uuid[]) AND ${readableByActor("a", "m")}
    WHERE ${withIds(memoryIds)} GROUP BY m.id`;
  return new Map(rows.map(({ id, readers }) => [id, new Set(readers)]));
}

export interface WishedFilter {
  digest: string;
  filter: MemoryFilter;
}

/** By digest, the places that each filter lets through. An erased memory passes every filter. */
export async function placesMatching(
  tx: SqlTx,
  sides: readonly Side[],
  filters: readonly WishedFilter[],
  sight: Sight,
): Promise<Map<string, Set<number>>> {
  const matched = new Map<string, Set<number>>();
  for (let start = 0; start < filters.length; start += FILTERS_AT_ONCE) {
    const asked = filters.slice(start, start + FILTERS_AT_ONCE).map(({ digest, filter }) => {
      const statuses = filter.statuses?.length ? filter.statuses : [...MEMORY_STATUSES];
      return sql`SELECT ${digest}::text AS digest, ARRAY(
        SELECT place FROM m WHERE m.erased OR ${matching({ ...filter, statuses }, sight)}) AS places`;
    });
    const rows = await tx.$queryRaw<{ digest: string; places: number[] }[]>`
      WITH m AS MATERIALIZED (
        SELECT side.*, ${columnsOf(difference(REVISED_FIELDS, IN_THE_EVENT), "r")},
               ${columnsOf(difference(FIXED_FIELDS, IN_THE_EVENT), "kept")}, kept.created_at, kept.id IS NULL AS erased
        FROM ${asRows(sides)}
        LEFT JOIN memories kept ON kept.id = side.id
        LEFT JOIN memory_revisions r ON r.memory_id = side.id AND r.revision = side.revision
      ) ${Prisma.join(asked, " UNION ALL ")}`;
    for (const { digest, places } of rows) matched.set(digest, new Set(places));
  }
  return matched;
}
