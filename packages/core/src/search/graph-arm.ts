import { sql, type Sql, type SqlTx } from "@memhub/db";
import { mentionedKeys } from "@memhub/text";
import { shownInGraph, type Sight } from "../store/sight.js";
import { ARM_DEPTH, CANDIDATE_COLUMNS, joinEligible, type Candidate } from "./arm.js";
import { countEligible, idsOf, isAmong, VERY_FEW } from "./breadth.js";
import { entityIdOf, MOST_HOPS, reached } from "./graph.js";

const FAN_OUT = 8;
const MOST_ENTITIES = 32;
/** An entity that more memories mention than this says little about any one of them. */
const MOST_MENTIONS = 24;
/** Up to this many memories can share an entity at its full strength. */
const FEW_MENTIONS = 3;
const HOP_DECAY = 0.85;

export interface GraphMatch extends Candidate {
  /** From 0 to 1: higher for fewer hops, and for an entity that few memories mention. */
  closeness: number;
  /** How many relations lie between an entity in the question and one in the memory. */
  hops: number;
}

/** Memories about the entities that a question names, and about those up to two relations away. */
export async function matchEntities(
  tx: SqlTx,
  tenantId: string,
  question: string,
  eligible: Sql,
  sight: Sight,
  hops: number = MOST_HOPS,
): Promise<GraphMatch[]> {
  const from = mentionedKeys(question).map((key) => entityIdOf(tenantId, key));
  if (from.length === 0) return [];
  const few = (await countEligible(tx, eligible)) <= VERY_FEW;
  const likely = (memoryId: Sql): Sql => (few ? isAmong(memoryId, idsOf(eligible)) : sql`TRUE`);
  const followed = sql`${likely(sql`r.memory_id`)} AND ${shownInGraph(sight, "r")}`;
  return tx.$queryRaw`
    WITH ${reached({ from, hops, fanOut: FAN_OUT, eligible, likely: followed })},
    about AS (
      SELECT mentioning.*, entity.hops, count(*) OVER (PARTITION BY entity.id)::int AS mentions
      FROM (
        SELECT id, min(hops) AS hops FROM reached
        GROUP BY id ORDER BY 2 LIMIT ${from.length + MOST_ENTITIES}
      ) entity, LATERAL (
        SELECT ${CANDIDATE_COLUMNS} FROM mentions ${joinEligible(sql`mentions.memory_id`, eligible)}
        WHERE mentions.entity_id = entity.id AND ${likely(sql`mentions.memory_id`)}
          AND ${shownInGraph(sight, "mentions")}
        LIMIT ${MOST_MENTIONS + 1}
      ) mentioning
    )
    SELECT * FROM (
      SELECT DISTINCT ON (id) *,
             ${HOP_DECAY}::float8 ^ hops * least(1, sqrt(${FEW_MENTIONS}::float8 / mentions)) AS closeness
      FROM about WHERE mentions <= ${MOST_MENTIONS} ORDER BY id, closeness DESC
    ) closest
    ORDER BY closeness DESC, id DESC LIMIT ${ARM_DEPTH}`;
}
