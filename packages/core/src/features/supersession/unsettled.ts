import { sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { isId } from "../../kernel/ids.js";
import { readableBy } from "../../kernel/readable.js";
import { matching } from "../../store/filter.js";
import { WORTH_SETTLING } from "../../store/links.js";

const MOST_EACH_WAY = 5;

/** A probable update that nobody has settled. `id` is the memory asked about. */
export interface Unsettled {
  id: string;
  otherId: string;
  /** Whether the other memory is the update. */
  later: boolean;
}

/** The likeliest first. Both ends must be active, and readable by the caller. */
export function findUnsettled(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
): Promise<Unsettled[]> {
  const ids = memoryIds.filter(isId);
  const current = sql`${matching()} AND ${readableBy(caller)}`;
  return hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw`
      SELECT id, "otherId", later FROM (
        SELECT side.*, row_number() OVER (PARTITION BY side.id, later ORDER BY likelihood DESC, "otherId" DESC) AS place
        FROM likely_updates u,
          LATERAL (VALUES (earlier_id, later_id, true), (later_id, earlier_id, false)) side (id, "otherId", later)
        WHERE (earlier_id = ANY (${ids}::uuid[]) OR later_id = ANY (${ids}::uuid[]))
          AND side.id = ANY (${ids}::uuid[]) AND ${WORTH_SETTLING}
          AND EXISTS (SELECT FROM memories m WHERE m.id = earlier_id AND ${current})
          AND EXISTS (SELECT FROM memories m WHERE m.id = later_id AND ${current})
      ) placed WHERE place <= ${MOST_EACH_WAY} ORDER BY place`,
  );
}
