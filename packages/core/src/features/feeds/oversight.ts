import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { SqlChange } from "../../kernel/hub.js";
import { assertRole } from "../../kernel/rights.js";
import {
  matchingEvents,
  selectEvents,
  type AuditEvent,
  type AuditFilter,
} from "../../ledger/events.js";
import { reviewAsSeenBy, reviewsWithIds, selectReviews, type Review } from "../../store/reviews.js";
import { feedOf, type Feed, type FeedEvent, type Stretch, type Topic } from "./topic.js";

// The feeds for people. They are few, so each is answered by itself.

export interface ReviewEvent extends FeedEvent {
  action: string;
  review: Review;
}

export function auditFeed(caller: Caller, filter?: AuditFilter | null): Feed<AuditEvent> {
  assertRole(caller, "VIEWER");
  return feedOf(auditEvents, matchingEvents(filter));
}

export function reviewFeed(caller: Caller): Feed<ReviewEvent> {
  assertRole(caller, "VIEWER");
  return feedOf(reviewEvents, sql`e.action LIKE 'review.%'`);
}

function eventsIn(
  { tx }: SqlChange,
  caller: Caller,
  wanted: Sql,
  { after, through }: Stretch,
): Promise<AuditEvent[]> {
  const within = sql`e.sequence > ${after} AND e.sequence <= ${through}`;
  return selectEvents(tx, caller, sql`${wanted} AND ${within}`, sql`ORDER BY e.sequence`);
}

const auditEvents: Topic<Sql, AuditEvent> = async (read, followers, stretch) => {
  const answers: AuditEvent[][] = [];
  for (const { caller, wish } of followers) {
    answers.push((await eventsIn(read, caller, wish, stretch)).slice(0, stretch.most));
  }
  return answers;
};

const reviewEvents: Topic<Sql, ReviewEvent> = async (read, followers, stretch) => {
  const answers: ReviewEvent[][] = [];
  for (const { caller, wish } of followers) {
    const events = await eventsIn(read, caller, wish, stretch);
    const ids = events.map(({ targetId }) => targetId ?? "");
    const reviews =
      ids.length === 0 ? [] : await selectReviews(read.tx, caller, reviewsWithIds(ids));
    const visible = events.flatMap(({ sequence, cursor, at, action, targetId }) => {
      const review = reviews.find(({ id }) => id === targetId);
      return review
        ? [{ sequence, cursor, at, action, review: reviewAsSeenBy(caller, review) }]
        : [];
    });
    answers.push(visible.slice(0, stretch.most));
  }
  return answers;
};
