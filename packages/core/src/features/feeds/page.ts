import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub, SqlChange } from "../../kernel/hub.js";
import { optional, parse } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import type { PageRequest } from "../../kernel/paging.js";
import { inRead } from "../../ledger/change.js";
import { cursorAt, headOf, positionIn } from "../../ledger/cursors.js";
import { readFeed, type Feed, type FeedEvent } from "./topic.js";

/** A page may come back short, or empty, rather than search the log without end. */
const STEPS = [100, 400, 1_500];

export interface FeedPage<Event> {
  nodes: Event[];
  /** `endCursor` is how far the log was read, so it moves on even where nothing matched. */
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

const request = z.object({
  first: optional(z.int().min(1).max(LIMITS.page)),
  after: optional(z.string()),
});

/** The same events as a subscription gives, from a cursor or from the start of the log. */
export async function pageFeed<Event extends FeedEvent>(
  hub: Hub,
  caller: Caller,
  feed: Feed<Event>,
  page: PageRequest,
): Promise<FeedPage<Event>> {
  const { first = 50, after } = parse(request, page);
  const tenantId = caller.tenant.id;
  return inRead(hub, caller, async (read) => {
    const head = await headOf(read.tx);
    const start = after === undefined ? 0 : positionIn(after, tenantId, head);
    const { events, position } = await readOn(read, caller, feed, {
      after: start,
      through: head,
      most: first,
    });
    return {
      nodes: events,
      pageInfo: { hasNextPage: position < head, endCursor: cursorAt(tenantId, position) },
    };
  });
}

/** Reads for one follower until it has `most` events, and says how far it came. */
export async function readOn<Event extends FeedEvent>(
  read: SqlChange,
  caller: Caller,
  { topic, wish }: Feed<Event>,
  { after, through: end, most }: { after: number; through: number; most: number },
): Promise<{ events: Event[]; position: number }> {
  const events: Event[] = [];
  for (const step of STEPS) {
    if (after >= end) break;
    const through = Math.min(end, after + step);
    const [found = []] = await readFeed(read, topic, [{ caller, wish }], {
      after,
      through,
      most: most - events.length,
    });
    events.push(...found);
    if (events.length === most) return { events, position: events.at(-1)?.sequence ?? through };
    after = through;
  }
  return { events, position: after };
}
