import { allOf, sql, type Sql } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { id, optional, parse } from "../../kernel/input.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { assertRole } from "../../kernel/rights.js";
import { feedCursor } from "../../ledger/cursors.js";
import {
  REVIEW_KINDS,
  REVIEW_STATUSES,
  reviewAsSeenBy,
  reviewsWithIds,
  reviewVisibleTo,
  selectReviews,
  timesShown,
  type Review,
} from "../../store/reviews.js";

export async function findReviews(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<Review[]> {
  const reviews = await hub.db.inTenant(caller.tenant.id, (tx) =>
    selectReviews(tx, caller, reviewsWithIds(ids)),
  );
  return reviews.map((review) => reviewAsSeenBy(caller, review));
}

const reviewFilter = z.object({
  kind: optional(z.enum(REVIEW_KINDS)),
  status: optional(z.enum(REVIEW_STATUSES)),
  memoryId: optional(id),
});

const SHOWN_DAYS = 7;
/** Above any count of showings, so that what keeps an agent waiting comes before every conflict. */
const BLOCKING = 2 ** 31 - 1;

/** How often the memory that a conflict `r` would retire was in an answer lately. Null for other reviews. */
function doubtShown(): Sql {
  // From midnight, so that the order holds still while someone pages through it.
  const since = sql`current_date - ${SHOWN_DAYS}::int`;
  return sql`CASE WHEN r.rival_id IS NOT NULL THEN ${timesShown(sql`r.rival_id`, since)} END`;
}

export function findTimesShown(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<{ id: string; times: number | null }[]> {
  assertRole(caller, "VIEWER");
  return hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw`
      SELECT id, ${doubtShown()} AS times FROM reviews r WHERE ${reviewsWithIds(ids)} AND ${reviewVisibleTo(caller)}`,
  );
}

/** Newest first. Among open reviews, conflicts come last, the most shown first. */
export async function listReviews(
  hub: Hub,
  caller: Caller,
  request: PageRequest & z.input<typeof reviewFilter>,
): Promise<Page<Review> & { feedCursor: string }> {
  assertRole(caller, "VIEWER");
  const window = windowOf("reviews", request);
  const { kind, status, memoryId } = parse(reviewFilter, request);
  const wanted = allOf([
    kind ? sql`r.kind = ${kind}` : sql`TRUE`,
    status ? sql`r.status = ${status}` : sql`TRUE`,
    memoryId ? sql`r.memory_id = ${memoryId} OR r.rival_id = ${memoryId}` : sql`TRUE`,
  ]);
  const start = await feedCursor(hub, caller);
  const place = status === "OPEN" ? sql`coalesce(${doubtShown()}, ${BLOCKING}), r.id` : sql`r.id`;
  const last = sql`SELECT ${window.after}::uuid AS id, (SELECT rival_id FROM reviews WHERE id = ${window.after}::uuid)`;
  const unseen = window.after ? sql`(${place}) < (SELECT ${place} FROM (${last}) r)` : sql`TRUE`;
  const rest = sql`ORDER BY (${place}) DESC LIMIT ${window.take}`;
  const rows = await hub.db.inTenant(caller.tenant.id, (tx) =>
    selectReviews(tx, caller, sql`${wanted} AND ${unseen}`, rest),
  );
  const page = pageOf(
    window,
    rows.map((review) => reviewAsSeenBy(caller, review)),
    (review) => review.id,
    () =>
      hub.db.inTenant(caller.tenant.id, async (tx) => {
        const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
          SELECT count(*)::int FROM reviews r WHERE ${wanted} AND ${reviewVisibleTo(caller)}`;
        return count;
      }),
  );
  return { ...page, feedCursor: start };
}
