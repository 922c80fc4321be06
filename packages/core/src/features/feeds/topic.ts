import type { Caller } from "../../kernel/actors.js";
import type { SqlChange } from "../../kernel/hub.js";

/** How many events of the log are read at a time. */
export const STEP = 100;

export interface FeedEvent {
  sequence: number;
  cursor: string;
  at: Date;
}

export interface Follower<Wish> {
  caller: Caller;
  wish: Wish;
}

/** A stretch of the log, and the most events that a follower takes from it. */
export interface Stretch {
  after: number;
  through: number;
  most: number;
}

/**
 * One view of the log. It answers for many followers at once, in their order, and leaves the
 * receipts for what it returns. Streams, pages and webhooks all read through it.
 */
export type Topic<Wish, Event extends FeedEvent> = (
  read: SqlChange,
  followers: readonly Follower<Wish>[],
  stretch: Stretch,
) => Promise<Event[][]>;

/** A topic, and what one caller wants of it. */
export interface Feed<Event extends FeedEvent> {
  topic: Topic<never, Event>;
  wish: unknown;
}

export function feedOf<Wish, Event extends FeedEvent>(
  topic: Topic<Wish, Event>,
  wish: Wish,
): Feed<Event> {
  return { topic, wish };
}

export function readFeed<Event extends FeedEvent>(
  read: SqlChange,
  topic: Feed<Event>["topic"],
  followers: readonly Follower<unknown>[],
  stretch: Stretch,
): Promise<Event[][]> {
  return topic(read, followers as Follower<never>[], stretch);
}

export function actorsOf(followers: readonly { caller: Caller }[]): string[] {
  return [...new Set(followers.map(({ caller }) => caller.id))];
}

/** Wishes by their digest, so that followers who want the same are answered once. */
export function distinct<Wish extends { digest: string }>(
  wishes: readonly (Wish | null)[],
): Wish[] {
  return [...new Map(wishes.flatMap((wish) => (wish ? [[wish.digest, wish]] : []))).values()];
}
