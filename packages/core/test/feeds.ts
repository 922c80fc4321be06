import { onTestFinished } from "vitest";
import * as core from "./core.js";

type Wish = Parameters<typeof core.memoryFeed>[1];

/** Subscribes until the test ends. */
export async function follow<Event extends core.FeedEvent>(
  hub: core.Hub,
  caller: core.Caller,
  feed: core.Feed<Event>,
  after?: string,
) {
  const stream = await core.subscribe(hub, caller, feed, after);
  onTestFinished(() => stream.end(null));
  return stream;
}

export async function followMemories(
  hub: core.Hub,
  caller: core.Caller,
  { after, ...wish }: Wish & { after?: string } = {},
) {
  return follow(hub, caller, await core.memoryFeed(hub, wish), after);
}

export async function take<Event>(stream: AsyncIterator<Event>, count = 1) {
  const events: Event[] = [];
  while (events.length < count) {
    const { done, value } = await stream.next();
    if (done) throw new Error(`The stream ended after ${events.length} of ${count} events.`);
    events.push(value);
  }
  return events;
}

/** Every page of the caller's memory events. */
export async function pagedEvents(
  hub: core.Hub,
  caller: core.Caller,
  { first, after, ...wish }: Wish & { first?: number; after?: string } = {},
) {
  const feed = await core.memoryFeed(hub, wish);
  const events: core.MemoryEvent[] = [];
  for (;;) {
    const { nodes, pageInfo } = await core.pageFeed(hub, caller, feed, { first, after });
    events.push(...nodes);
    if (!pageInfo.hasNextPage) return events;
    after = pageInfo.endCursor;
  }
}

export function told(events: readonly core.MemoryEvent[]) {
  return events.map(({ action, memory }) => [
    action.replace("memory.", ""),
    memory?.content ?? null,
  ]);
}
