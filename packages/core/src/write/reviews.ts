import { audienceOf, type Audience } from "../kernel/audience.js";
import type { Change } from "../kernel/hub.js";
import { newId } from "../kernel/ids.js";
import type { Review } from "../store/reviews.js";

// A review changes only while its memory is locked, which is what makes a decision happen once.

export interface NewReview
  extends
    Pick<Review, "kind">,
    Partial<Pick<Review, "rivalId" | "basis" | "supersedes" | "reason">> {
  memory: { id: string; revision: number };
  audience: Audience;
}

export async function openReview(
  change: Change,
  { memory, audience, ...request }: NewReview,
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
    ...request,
    requesterId: change.by.id,
    createdAt: change.now(),
    deciderId: null,
    decisionReason: null,
    closedAt: null,
  };
  await change.tx.review.createMany({ data: review });
  const { kind, memoryId, revision, rivalId } = review;
  const details = { kind, memoryId, revision, rivalId };
  change.record({ action: "review.opened", targetId: review.id, details });
  return review;
}

export async function closeReview(
  change: Change,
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
  await change.tx.review.updateMany({ where: { id: review.id }, data: decision });
  const details = { kind: review.kind, memoryId: review.memoryId, revision: review.revision };
  change.record({ action: `review.${status.toLowerCase()}`, targetId: review.id, details, reason });
  return { ...review, ...decision };
}

/** A decision applies to the exact revision reviewed, so any change to a memory ends its reviews. */
export async function withdrawReviews(change: Change, memoryIds: readonly string[]): Promise<void> {
  const withdrawn = await change.tx.$queryRaw<Pick<Review, "id" | "kind" | "memoryId">[]>`
    UPDATE reviews SET status = 'WITHDRAWN', closed_at = ${change.now()}
    WHERE status = 'OPEN'
      AND (memory_id = ANY (${memoryIds}::uuid[]) OR rival_id = ANY (${memoryIds}::uuid[]))
    RETURNING id, kind, memory_id AS "memoryId"`;
  for (const { id, ...details } of withdrawn) {
    change.record({ action: "review.withdrawn", targetId: id, details });
  }
}
