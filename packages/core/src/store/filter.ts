import { allOf, sql, type Sql } from "@memhub/db";
import { PII_KINDS, termsOf, unfinishedWordsOf } from "@memhub/text";
import { z } from "zod";
import { SCOPES } from "../kernel/audience.js";
import { endUserId, ofEndUser } from "../kernel/end-users.js";
import { handleOf, id, line, moment, name, optional } from "../kernel/input.js";
import { MEMORY_STATUSES, MEMORY_TYPES } from "../kernel/kinds.js";
import { LIMITS } from "../kernel/limits.js";
import { fieldsWith, inputsOf } from "./fields.js";
import { statusAt } from "./rows.js";
import { shownColumn, shownHolders, shownInGraph, shownPostings, type Sight } from "./sight.js";

function list<Item extends z.ZodType>(item: Item): ReturnType<typeof optional<z.ZodArray<Item>>> {
  return optional(z.array(item).max(LIMITS.filterValues));
}

const EXACT = fieldsWith({ filter: [true] });

export const memoryFilter = z.object({
  ...inputsOf(EXACT),
  ids: list(id),
  types: list(z.enum(MEMORY_TYPES)),
  statuses: list(z.enum(MEMORY_STATUSES)),
  scopes: list(z.enum(SCOPES)),
  fleets: list(name),
  orOrg: optional(z.boolean()),
  authorIds: list(id),
  authors: list(name),
  entityIds: list(id),
  tags: list(line(LIMITS.tag).transform((value) => value.toLowerCase())),
  minImportance: optional(z.number().min(0).max(1)),
  maxImportance: optional(z.number().min(0).max(1)),
  hasPii: optional(z.boolean()),
  piiKinds: list(z.enum(PII_KINDS)),
  search: optional(line(LIMITS.label)),
  searchPrefixes: optional(line(LIMITS.label)),
  project: optional(line(LIMITS.label)),
  onlyProject: optional(z.boolean()),
  /** `serving` applies it, as a part of the access predicate. */
  endUser: optional(endUserId),
  hasEndUser: optional(z.boolean()),
  sourcePrefix: optional(line(LIMITS.label)),
  createdSince: optional(moment),
  createdBefore: optional(moment),
});
export type MemoryFilterInput = z.input<typeof memoryFilter>;
export type MemoryFilter = z.output<typeof memoryFilter>;

/** A condition on the row `m`. It only ever narrows: join it to the access predicate. */
export function matching(): Sql;
export function matching(filter: MemoryFilter, sight: Sight, moment?: Date): Sql;
export function matching(
  filter: MemoryFilter = {},
  sight: Sight = "plain",
  moment: Date = new Date(),
): Sql {
  const { ids, types, scopes, fleets, authorIds, tags, project, sourcePrefix } = filter;
  const { minImportance, maxImportance } = filter;
  const statuses = filter.statuses?.length ? filter.statuses : ["ACTIVE"];
  const conditions: Sql[] = [sql`${statusAt(moment)} = ANY (${statuses}::text[])`];
  if (ids?.length) conditions.push(sql`m.id = ANY (${ids}::uuid[])`);
  if (types?.length) conditions.push(sql`m.type = ANY (${types}::text[])`);
  if (scopes?.length) conditions.push(sql`m.scope = ANY (${scopes}::text[])`);
  if (authorIds?.length) conditions.push(sql`m.author_id = ANY (${authorIds}::uuid[])`);
  if (filter.authors?.length) {
    const named = sql`SELECT id FROM actors WHERE handle = ANY (${filter.authors.map(handleOf)}::text[])`;
    conditions.push(sql`m.author_id = ANY (ARRAY(${named}))`);
  }
  if (minImportance !== undefined) conditions.push(sql`m.importance >= ${minImportance}`);
  if (maxImportance !== undefined) conditions.push(sql`m.importance <= ${maxImportance}`);
  if (tags?.length) conditions.push(sql`${shownColumn(sight, "tags")} @> ${tags}::text[]`);
  if (fleets?.length) {
    const named = sql`SELECT id FROM fleets WHERE handle = ANY (${fleets.map(handleOf)}::text[])`;
    const fromThem = sql`m.fleet_id = ANY (ARRAY(${named}))`;
    conditions.push(filter.orOrg ? sql`${fromThem} OR m.scope = 'ORG'` : fromThem);
  }
  const itsProject = shownColumn(sight, "project");
  if (filter.onlyProject)
    conditions.push(sql`${itsProject} IS NOT DISTINCT FROM ${project ?? null}`);
  else if (project) conditions.push(sql`${itsProject} = ${project} OR m.project IS NULL`);
  if (filter.hasEndUser === false) conditions.push(ofEndUser(null));
  if (filter.hasEndUser)
    conditions.push(filter.endUser ? ofEndUser(filter.endUser) : sql`m.end_user IS NOT NULL`);
  if (filter.entityIds?.length) {
    conditions.push(
      sql`m.id IN (
        SELECT memory_id FROM mentions e
        WHERE entity_id = ANY (${filter.entityIds}::uuid[]) AND ${shownInGraph(sight, "e")})`,
    );
  }
  if (filter.hasPii !== undefined) conditions.push(sql`(m.pii <> '{}') = ${filter.hasPii}`);
  if (filter.piiKinds?.length) conditions.push(sql`m.pii && ${filter.piiKinds}::text[]`);
  if (filter.search) conditions.push(withAllTerms(termsOf(filter.search), sight, filter.endUser));
  if (filter.searchPrefixes) conditions.push(withAllPrefixes(filter.searchPrefixes, sight));
  for (const field of EXACT) {
    if (filter[field] != null)
      conditions.push(sql`${shownColumn(sight, field)} = ${filter[field]}`);
  }
  if (sourcePrefix)
    conditions.push(sql`starts_with(${shownColumn(sight, "source")}, ${sourcePrefix})`);
  if (filter.createdSince) conditions.push(sql`m.created_at >= ${filter.createdSince}`);
  if (filter.createdBefore) conditions.push(sql`m.created_at < ${filter.createdBefore}`);
  return allOf(conditions);
}

/** One end user's memories are checked one by one, since all the others may have the same words. */
export function withAllTerms(terms: readonly string[], sight: Sight, endUser?: string | null): Sql {
  const held = sql`FROM ${shownPostings(sight)} WHERE term = ANY (${terms}::text[])`;
  const all = sql`GROUP BY memory_id HAVING count(*) = ${new Set(terms).size}`;
  return endUser
    ? sql`EXISTS (SELECT ${held} AND memory_id = m.id ${all})`
    : sql`m.id IN (SELECT memory_id ${held} ${all})`;
}

function withAllPrefixes(text: string, sight: Sight): Sql {
  const words = unfinishedWordsOf(text);
  if (words.length === 0) return sql`FALSE`;
  // As sets, since PostgreSQL can't tell how many terms a prefix has and would join them row by row.
  const holders = (postings: Sql): Sql =>
    words
      .map(
        ({ typed, stems }) => sql`SELECT memory_id FROM ${postings}
          WHERE term >= ${typed} AND term < ${`${typed}\u{10FFFF}`} OR term = ANY (${stems}::text[])`,
      )
      .reduce((one, other) => sql`${one} INTERSECT ${other}`);
  return sql`(m.id IN (${shownHolders(sight, holders)})) IS TRUE`;
}

export const filtered = z.object({ filter: optional(memoryFilter) });
