import { sql, type Sql } from "@memhub/db";
import type { Actor, Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { readableByActor } from "../../kernel/readable.js";
import { assertRole } from "../../kernel/rights.js";
import { reviewsWithIds, reviewVisibleTo } from "../../store/reviews.js";

/** The agents and people who can't read the memory or the version now and can once the review is approved. */
export async function listNewReaders(
  hub: Hub,
  caller: Caller,
  reviewId: string,
  request: PageRequest,
): Promise<Page<Actor>> {
  assertRole(caller, "VIEWER");
  const window = windowOf("readers", request);
  const gaining = sql`
    FROM reviews r, LATERAL (
      SELECT author_id, addressee_id, scope, fleet_id, min_trust, status FROM memories WHERE id = r.memory_id
      UNION ALL
      SELECT author_id, NULL, scope, fleet_id, min_trust, 'HELD' FROM skill_versions WHERE id = r.skill_version_id
    ) m,
    LATERAL (SELECT m.author_id, m.addressee_id, r.scope, r.fleet_id, r.min_trust, 'ACTIVE' AS status) approved,
    actors a
    WHERE ${reviewsWithIds([reviewId])} AND r.status = 'OPEN' AND ${reviewVisibleTo(caller)}
      AND a.suspended_at IS NULL AND ${readableByActor("a", "approved")} AND ${readableByActor("a", "m")} IS NOT TRUE`;
  const query = <Row>(statement: Sql): Promise<Row> =>
    hub.db.inTenant(caller.tenant.id, (tx) => tx.$queryRaw<Row>(statement));
  const rows = await query<Actor[]>(sql`
    SELECT a.id, a.kind, a.name, a.trust, a.role ${gaining}
      AND ${window.after ? sql`a.id > ${window.after}::uuid` : true}
    ORDER BY a.id LIMIT ${window.take}`);
  return pageOf(
    window,
    rows,
    (actor) => actor.id,
    async () => (await query<[{ count: number }]>(sql`SELECT count(*)::int ${gaining}`))[0].count,
  );
}
