import { allOf, sql, type Sql, type Tx } from "@memhub/db";
import { ENTITY_KINDS, entityKey, keyOfName, singularOf, type EntityKind } from "@memhub/text";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { serving } from "../../kernel/end-users.js";
import { HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { isId } from "../../kernel/ids.js";
import { line, optional, parse } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import {
  pageByPosition,
  windowByPosition,
  type Page,
  type PageRequest,
} from "../../kernel/paging.js";
import { readableBy } from "../../kernel/readable.js";
import { entityIdOf, merged } from "../../search/graph.js";
import { deliverable, type DeliveredMemory } from "../../store/deliver.js";
import { matching } from "../../store/filter.js";
import { pageOfMemories } from "../../store/pages.js";
import { withIds } from "../../store/rows.js";
import { sightOf } from "../../store/sight.js";

export interface Entity {
  id: string;
  name: string;
  kind: EntityKind;
}

/**
 * Whether the mention or relation `row`, from the memory `m`, is in the graph that this caller sees.
 * Others' private memories are left out even for admins, whose reading of them must be audited.
 */
export function inGraphOf(caller: Caller, row: string, project?: string): Sql {
  return sql`${matching({ project }, sightOf(caller))} AND ${readableBy(serving(caller))} AND ${deliverable(caller, row)}
    AND (m.scope <> 'AGENT' OR m.author_id = ${caller.id})`;
}

/**
 * Each entity is named as the caller's own view most often spells it, never from a hidden memory.
 * A word that may be a name counts once some memory in that view is sure of it.
 */
function entities(caller: Caller, where: Sql, having: Sql = sql`TRUE`): Sql {
  return sql`
    SELECT e.entity_id AS id, count(*)::int AS "memoryCount",
           coalesce(mode() WITHIN GROUP (ORDER BY e.name) FILTER (WHERE e.sure AND NOT e.alias),
                    min(e.name) FILTER (WHERE e.sure)) AS name,
           coalesce(mode() WITHIN GROUP (ORDER BY e.kind) FILTER (WHERE e.kind <> 'CONCEPT'), 'CONCEPT') AS kind
    FROM mentions e JOIN memories m ON m.id = e.memory_id
    WHERE ${where} AND ${inGraphOf(caller, "e")}
    GROUP BY e.entity_id HAVING bool_or(e.sure) AND ${having}`;
}

/** Whether the caller's view has this entity. */
export function isEntityFor(caller: Caller, id: Sql): Sql {
  return sql`EXISTS (
    SELECT FROM mentions e JOIN memories m ON m.id = e.memory_id
    WHERE e.entity_id = ${id} AND e.sure AND ${inGraphOf(caller, "e")})`;
}

export function selectEntities(
  tx: Tx,
  caller: Caller,
  ids: readonly string[],
): Promise<(Entity & { memoryCount: number })[]> {
  const today = sql`SELECT ${merged(sql`given.id`)} FROM unnest(${ids.filter(isId)}::uuid[]) AS given (id)`;
  return tx.$queryRaw(entities(caller, sql`e.entity_id = ANY (ARRAY(${today}))`));
}

export function findEntities(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<(Entity & { memoryCount: number })[]> {
  return hub.db.inTenant(caller.tenant.id, (tx) => selectEntities(tx, caller, ids));
}

/** The memories that an entity's count stands for, newest first. */
export function listMentioning(
  hub: Hub,
  caller: Caller,
  id: string,
  request: PageRequest,
): Promise<Page<DeliveredMemory>> {
  const mentioning = sql`EXISTS (
    SELECT FROM mentions e WHERE e.memory_id = m.id AND e.entity_id = ${id} AND ${inGraphOf(caller, "e")})`;
  return pageOfMemories(hub, caller, mentioning, request);
}

const lookup = z.object({ id: optional(z.string()), name: optional(line(LIMITS.label)) });

/** By id, or by any spelling of its name. */
export async function findEntity(
  hub: Hub,
  caller: Caller,
  request: z.input<typeof lookup>,
): Promise<Entity | null> {
  const { id, name } = parse(lookup, request);
  if ((id === undefined) === (name === undefined)) {
    throw new HubError("BAD_USER_INPUT", "Give either id or name.");
  }
  const key = entityKey(name ?? "");
  const keys = new Set([keyOfName(name ?? ""), key, singularOf(key)]);
  for (const wanted of id === undefined
    ? [...keys].map((each) => entityIdOf(caller.tenant.id, each))
    : [id]) {
    const [found] = await findEntities(hub, caller, [wanted]);
    if (found) return found;
  }
  return null;
}

const search = z.object({
  search: optional(line(LIMITS.label)),
  kind: optional(z.enum(ENTITY_KINDS)),
  project: optional(line(LIMITS.label)),
});

/** Most mentioned first. */
export async function listEntities(
  hub: Hub,
  caller: Caller,
  request: PageRequest & z.input<typeof search>,
): Promise<Page<Entity>> {
  const window = windowByPosition("entities", request);
  const wanted = parse(search, request);
  const named = wanted.search
    ? [sql`bool_or(strpos(lower(e.name), lower(${wanted.search})) > 0)`]
    : [];
  const found = sql`FROM (${entities(caller, matching({ project: wanted.project }, sightOf(caller)), allOf(named))}) entity
    WHERE ${wanted.kind ? sql`kind = ${wanted.kind}` : true}`;
  const rows = await hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw<Entity[]>`
      SELECT * ${found} ORDER BY "memoryCount" DESC, name, id OFFSET ${window.skipped} LIMIT ${window.take}`,
  );
  return pageByPosition(window, rows, () =>
    hub.db.inTenant(caller.tenant.id, async (tx) => {
      const [{ count }] = await tx.$queryRaw<[{ count: number }]>`SELECT count(*)::int ${found}`;
      return count;
    }),
  );
}

/** What each memory mentions, in its own spelling and most salient first. `id` is the memory's. */
export function findMentions(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
): Promise<{ id: string; entity: Entity }[]> {
  return hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw`
      SELECT m.id, jsonb_build_object('id', e.entity_id, 'name', e.name, 'kind', e.kind) AS entity
      FROM memories m JOIN mentions e ON e.memory_id = m.id
      WHERE ${withIds(memoryIds)} AND e.sure AND ${readableBy(caller)} AND ${deliverable(caller, "e")}
      ORDER BY e.rank`,
  );
}
