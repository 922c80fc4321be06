import { allOf, sql, type Sql, type SqlTx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import type { Audience } from "../kernel/audience.js";
import { isId } from "../kernel/ids.js";
import { overseenBy } from "../kernel/oversight.js";
import { textFor } from "../kernel/personal-data.js";
import { versionReadableBy } from "../kernel/readable-derived.js";
import { readableBy } from "../kernel/readable.js";
import type { Basis } from "./links.js";
import { statusAt } from "./rows.js";

export const REVIEW_KINDS = [
  "PROMOTION",
  "CONFLICT",
  "REVIVAL",
  "HELD_WRITE",
  "RULE",
  "SKILL",
  "PREFERENCE",
  "EDIT",
] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

export const REVIEW_STATUSES = ["OPEN", "APPROVED", "REJECTED", "WITHDRAWN"] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

export const REVIEW_DECISIONS = ["APPROVE", "REJECT", "QUARANTINE"] as const;
export type ReviewDecision = (typeof REVIEW_DECISIONS)[number];

/** Something that needs a person. Its audience is the one that the memory has once approved. */
export interface Review extends Audience {
  id: string;
  kind: ReviewKind;
  status: ReviewStatus;
  /** A review is of a memory at one revision (for an edit, the one it would make), or of a skill's version with that number. */
  memoryId: string | null;
  skillVersionId: string | null;
  revision: number;
  /** In a conflict, the memory that an approval supersedes. */
  rivalId: string | null;
  basis: Basis | null;
  /** What a held write named, to be superseded once it is released. */
  supersedes: string[];
  requesterId: string;
  reason: string | null;
  createdAt: Date;
  deciderId: string | null;
  decisionReason: string | null;
  closedAt: Date | null;
}

/**
 * People see a review if they may read all its memories, and agents only those that they caused.
 * A rejected write is forgotten, yet those who could read it still see what was decided.
 */
export function reviewVisibleTo(caller: Caller): Sql {
  const readable = (memoryId: Sql): Sql => sql`EXISTS (
    SELECT FROM (
      SELECT id, author_id, addressee_id, end_user, scope, fleet_id, min_trust,
             CASE WHEN r.status = 'REJECTED' AND r.kind IN ('HELD_WRITE', 'RULE') THEN 'HELD' ELSE status END AS status
      FROM memories
    ) m WHERE m.id = ${memoryId} AND ${readableBy(caller)})`;
  return allOf([
    caller.kind === "AGENT" ? sql`r.requester_id = ${caller.id}` : sql`TRUE`,
    overseenBy(caller, "r"),
    // Like a held write, a held edit is for its writer and for those who decide on it.
    caller.role === "VIEWER" ? sql`r.kind <> 'EDIT'` : sql`TRUE`,
    sql`r.memory_id IS NULL OR ${readable(sql`r.memory_id`)}`,
    sql`r.skill_version_id IS NULL OR EXISTS (
      SELECT FROM skill_versions v WHERE v.id = r.skill_version_id AND ${versionReadableBy(caller)})`,
    sql`r.rival_id IS NULL OR ${readable(sql`r.rival_id`)}`,
  ]);
}

export function selectReviews(
  tx: SqlTx,
  caller: Caller,
  condition: Sql,
  rest: Sql = sql``,
): Promise<Review[]> {
  return tx.$queryRaw`
    SELECT id, kind, status, memory_id AS "memoryId", revision, rival_id AS "rivalId", basis, scope,
           fleet_id AS "fleetId", min_trust AS "minTrust", supersedes, requester_id AS "requesterId",
           reason, created_at AS "createdAt", decider_id AS "deciderId",
           decision_reason AS "decisionReason", closed_at AS "closedAt",
           skill_version_id AS "skillVersionId"
    FROM reviews r WHERE ${condition} AND ${reviewVisibleTo(caller)} ${rest}`;
}

export function reviewsWithIds(ids: readonly string[]): Sql {
  return sql`r.id = ANY (${ids.filter(isId)}::uuid[])`;
}

export function reviewAsSeenBy(caller: Caller, review: Review): Review {
  const { reason, decisionReason } = review;
  return {
    ...review,
    reason: textFor(caller, reason),
    decisionReason: textFor(caller, decisionReason),
  };
}

/** Those of the memories that have an open conflict with one that the caller may read too. */
export async function contestedAmong(
  tx: SqlTx,
  caller: Caller,
  ids: readonly string[],
  moment?: Date,
): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const open = moment
    ? sql`r.created_at <= ${moment} AND (r.closed_at IS NULL OR r.closed_at > ${moment})`
    : sql`r.status = 'OPEN'`;
  const rows = await tx.$queryRaw<{ id: string }[]>`
    SELECT side.id FROM reviews r,
    LATERAL (VALUES (r.memory_id, r.rival_id), (r.rival_id, r.memory_id)) AS side (id, other_id)
    JOIN memories m ON m.id = side.other_id
    WHERE (r.memory_id = ANY (${ids}::uuid[]) OR r.rival_id = ANY (${ids}::uuid[]))
      AND r.kind = 'CONFLICT' AND ${open}
      AND ${readableBy(caller)} AND ${statusAt(moment ?? new Date())} <> 'EXPIRED'`;
  return new Set(rows.map(({ id }) => id));
}

export interface Decision {
  id: string;
  decision: ReviewDecision;
  reason?: string | undefined;
}

/** How often the memory with this id was among the answers to a recall or a bootstrap, since a moment. */
export function timesShown(memoryId: Sql, since: Sql): Sql {
  return sql`(
    SELECT count(*)::int FROM showings_of(${memoryId}) i JOIN receipts shown ON shown.id = i.receipt_id
    WHERE shown.kind IN ('RECALL', 'BOOTSTRAP') AND shown.at >= ${since})`;
}
