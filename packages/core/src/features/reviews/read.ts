import { allOf, sql } from "@memhub/db";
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

/** Newest first. */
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
  const unseen = window.after ? sql`r.id < ${window.after}::uuid` : sql`TRUE`;
  const rows = await hub.db.inTenant(caller.tenant.id, (tx) =>
    selectReviews(
      tx,
      caller,
      sql`${wanted} AND ${unseen}`,
      sql`ORDER BY r.id DESC LIMIT ${window.take}`,
    ),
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
