import { sql, type Sql } from "@memhub/db";
import { audienceOf, type Audience } from "../kernel/audience.js";
import type { SqlChange } from "../kernel/hub.js";
import { newId } from "../kernel/ids.js";
import type { Review } from "../store/reviews.js";

// A review changes only while its memory is locked, which is what makes a decision happen once.

export interface NewReview
  extends
    Pick<Review, "kind">,
    Partial<Pick<Review, "rivalId" | "basis" | "supersedes" | "reason" | "requesterId">> {
  memory: { id: string; revision: number };
  audience: Audience;
  edit?: object;
}

export async function openReview(
  change: SqlChange,
  { memory, audience, edit, ...request }: NewReview,
): Promise<Review> {
  const review: Review = {
    id: newId(),
    status: "OPEN",
    memoryId: memory.id,
    skillVersionId: null,
    revision: memory.revision,
    ...audienceOf(audience),
    rivalId: null,
    basis: null,
    supersedes: [],
    reason: null,
    requesterId: change.by.id,
    ...request,
    createdAt: change.now(),
    deciderId: null,
    decisionReason: null,
    closedAt: null,
  };
  const { kind, memoryId, revision, rivalId } = review;
  await change.tx.$executeRaw`
    INSERT INTO reviews (id, kind, status, memory_id, revision, rival_id, basis, scope, fleet_id,
                         min_trust, supersedes, requester_id, created_at, reason, edit)
    VALUES (${review.id}, ${kind}, ${review.status}, ${memoryId}, ${revision}, ${rivalId}, ${review.basis},
            ${review.scope}, ${review.fleetId}, ${review.minTrust}, ${review.supersedes},
            ${review.requesterId}, ${review.createdAt}, ${review.reason}, ${edit ? JSON.stringify(edit) : null}::jsonb)`;
  const details = { kind, memoryId, revision, rivalId };
  change.record({ action: "review.opened", targetId: review.id, details });
  return review;
}

export async function closeReview(
  change: SqlChange,
  review: Review,
  status: "APPROVED" | "REJECTED" | "WITHDRAWN",
  reason?: string,
): Promise<Review> {
  const decision = {
    status,
    deciderId: change.by.id,
    decisionReason: reason ?? null,
    closedAt: change.now(),
  };
  await change.tx.$executeRaw`
    UPDATE reviews SET status = ${status}, decider_id = ${decision.deciderId},
      decision_reason = ${decision.decisionReason}, closed_at = ${decision.closedAt}, edit = NULL
    WHERE id = ${review.id}`;
  const details = { kind: review.kind, memoryId: review.memoryId, revision: review.revision };
  change.record({ action: `review.${status.toLowerCase()}`, targetId: review.id, details, reason });
  return { ...review, ...decision };
}

/** A decision applies to the exact revision reviewed, so any change to a memory ends its reviews. */
export function withdrawReviews(change: SqlChange, memoryIds: readonly string[]): Promise<void> {
  return withdrawReviewsWhere(
    change,
    sql`memory_id = ANY (${memoryIds}::uuid[]) OR rival_id = ANY (${memoryIds}::uuid[])`,
  );
}

/** Masking changes nothing that a reviewer is shown, so open reviews go on to the revision that it makes. */
export async function carryReviews({ tx }: SqlChange, memoryId: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE reviews SET revision = revision + 1 WHERE memory_id = ${memoryId} AND status = 'OPEN'`;
}

export async function withdrawReviewsWhere(change: SqlChange, condition: Sql): Promise<void> {
  const withdrawn = await change.tx.$queryRaw<Pick<Review, "id" | "kind" | "memoryId">[]>`
    UPDATE reviews SET status = 'WITHDRAWN', closed_at = ${change.now()}, edit = NULL
    WHERE status = 'OPEN' AND (${condition}) RETURNING id, kind, memory_id AS "memoryId"`;
  for (const { id, ...details } of withdrawn) {
    change.record({ action: "review.withdrawn", targetId: id, details });
  }
}
