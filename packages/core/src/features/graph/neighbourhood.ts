import { sql } from "@memhub/db";
import { MENTIONED_WITH } from "@memhub/text";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { id, line, optional, parse } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import {
  pageByPosition,
  windowByPosition,
  type Page,
  type PageRequest,
} from "../../kernel/paging.js";
import { inRead } from "../../ledger/change.js";
import { joinEligible } from "../../search/arm.js";
import { merged, MOST_HOPS } from "../../search/graph.js";
import { deliver } from "../../store/deliver.js";
import { selectReadable, withIds } from "../../store/rows.js";
import { inGraphOf, isEntityFor, selectEntities, type Entity } from "./entities.js";

/** So many of an entity's relations are followed: those that were stated first, and then the newest. */
const FAN_OUT = 40;
const MOST_RELATIONS = 200;

export interface Relation {
  subject: Entity;
  predicate: string;
  object: Entity;
  /** The memories that state it. */
  memoryIds: string[];
}

export interface Neighbourhood {
  entities: Entity[];
  relations: Relation[];
}

type Stated = Omit<Relation, "subject" | "object"> & { subjectId: string; objectId: string };

const request = z.object({
  id,
  hops: optional(z.int().min(1).max(MOST_HOPS)),
  project: optional(line(LIMITS.label)),
  first: optional(z.int().min(0).max(MOST_RELATIONS)),
});

/** The entities related to one, itself included, nearest first. */
export async function neighbourhoodOf(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof request>,
): Promise<Neighbourhood> {
  const { id: centre, hops = 1, project, first = MOST_RELATIONS } = parse(request, input);
  const eligible = inGraphOf(caller, "r", project);
  return inRead(hub, caller, async (read) => {
    const stated = await read.tx.$queryRaw<Stated[]>`
      WITH RECURSIVE reached (id, hops, from_id, memory_id, predicate, reversed) AS (
        SELECT ${merged(sql`${centre}::uuid`)}, 0, NULL::uuid, NULL::uuid, NULL::text, NULL::boolean
        UNION
        SELECT step.to_id, reached.hops + 1, step.from_id, step.memory_id, step.predicate, step.reversed
        FROM reached, LATERAL (
          SELECT r.* FROM (
            SELECT * FROM relations WHERE from_id = reached.id
            ORDER BY predicate = ${MENTIONED_WITH}, memory_id DESC OFFSET 0
          ) r ${joinEligible(sql`r.memory_id`, eligible)} LIMIT ${FAN_OUT}
        ) step
        WHERE reached.hops < ${hops}
      )
      SELECT CASE WHEN reversed THEN id ELSE from_id END AS "subjectId", predicate,
             CASE WHEN reversed THEN from_id ELSE id END AS "objectId",
             array_agg(DISTINCT memory_id) AS "memoryIds"
      FROM reached WHERE hops > 0
      GROUP BY 1, 2, 3 ORDER BY min(hops), predicate = ${MENTIONED_WITH}, 4 DESC LIMIT ${first}`;
    return delivered(read, caller, centre, stated);
  });
}

/** All of one entity's relations: those that were stated first, and then the newest. */
export async function listRelations(
  hub: Hub,
  caller: Caller,
  entityId: string,
  page: PageRequest,
): Promise<Page<Relation>> {
  const window = windowByPosition("relations", page);
  const all = sql`
    SELECT CASE WHEN r.reversed THEN r.to_id ELSE r.from_id END AS "subjectId", r.predicate,
           CASE WHEN r.reversed THEN r.from_id ELSE r.to_id END AS "objectId",
           array_agg(DISTINCT r.memory_id) AS "memoryIds"
    FROM relations r JOIN memories m ON m.id = r.memory_id
    WHERE r.from_id = ${merged(sql`${entityId}::uuid`)} AND ${inGraphOf(caller, "r")}
      AND ${isEntityFor(caller, sql`r.to_id`)}
    GROUP BY 1, 2, 3`;
  return inRead(hub, caller, async (read) => {
    const stated = await read.tx.$queryRaw<Stated[]>`
      ${all} ORDER BY r.predicate = ${MENTIONED_WITH}, max(r.memory_id::text) DESC, 1, 2, 3
      OFFSET ${window.skipped} LIMIT ${window.take}`;
    const cut = pageByPosition(window, stated, async () => {
      const counted = sql`SELECT count(*)::int FROM (${all}) relation`;
      return (
        (await hub.db.readInTenant<{ count: number }>(caller.tenant.id, counted))[0]?.count ?? 0
      );
    });
    return { ...cut, nodes: (await delivered(read, caller, entityId, cut.nodes)).relations };
  });
}

async function delivered(
  read: Change,
  caller: Caller,
  centre: string,
  stated: readonly Stated[],
): Promise<Neighbourhood> {
  const ids = [centre, ...stated.flatMap(({ subjectId, objectId }) => [subjectId, objectId])];
  const entities = await selectEntities(read.tx, caller, ids);
  const byId = new Map<string, Entity>(entities.map((entity) => [entity.id, entity]));
  const relations = stated.flatMap(({ subjectId, objectId, ...relation }) => {
    const [subject, object] = [byId.get(subjectId), byId.get(objectId)];
    return subject && object ? [{ subject, object, ...relation }] : [];
  });
  // A relation is what a memory says, so its reader gets a receipt and, later, any correction.
  const stating = withIds(relations.flatMap(({ memoryIds }) => memoryIds));
  deliver(read, caller, "LOOKUP", await selectReadable(read.tx, caller, stating));
  return {
    entities: entities.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)),
    relations,
  };
}
