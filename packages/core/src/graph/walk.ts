import { sql, type Sql } from "@memhub/db";
import { joinEligible } from "../recall/arm.js";
import { merged } from "./entity-ids.js";

export const MOST_HOPS = 2;

export interface Walk {
  from: readonly string[];
  hops: number;
  /** How many of an entity's relations are followed, newest first. */
  fanOut: number;
  /** A condition on the memory `m` that states the relation `r`. */
  eligible: Sql;
  /** A cheaper test of `r`, which every eligible relation passes. */
  likely?: Sql;
}

/**
 * Defines `reached (id, hops, from_id, memory_id, predicate, reversed)`: each entity that the walk
 * starts from or comes to, with the relation that led there.
 */
export function reached({ from, hops, fanOut, eligible, likely = sql`TRUE` }: Walk): Sql {
  return sql`RECURSIVE reached (id, hops, from_id, memory_id, predicate, reversed) AS (
    SELECT ${merged(sql`start.id`)}, 0, NULL::uuid, NULL::uuid, NULL::text, NULL::boolean
    FROM unnest(${from}::uuid[]) AS start (id)
    UNION
    SELECT step.to_id, reached.hops + 1, step.from_id, step.memory_id, step.predicate, step.reversed
    FROM reached, LATERAL (
      SELECT r.* FROM relations r ${joinEligible(sql`r.memory_id`, eligible)}
      WHERE r.from_id = reached.id AND ${likely} ORDER BY r.memory_id DESC LIMIT ${fanOut}
    ) step
    WHERE reached.hops < ${hops}
  )`;
}
