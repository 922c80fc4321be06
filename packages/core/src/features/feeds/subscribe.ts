import type { Caller } from "../../kernel/actors.js";
import { HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { LIMITS } from "../../kernel/limits.js";
import { headOf, positionIn } from "../../ledger/cursors.js";
import { Stream } from "./stream.js";
import { Tail } from "./tail.js";
import type { Feed, FeedEvent } from "./topic.js";

/** A stream that opened after the others were ended would hold up the shutdown. */
const ended = new WeakSet<Hub>();

const tails = new WeakMap<Hub, Map<string, Tail>>();

/** By tenant, for those with a subscriber in this process. */
export function tailsOf(hub: Hub): Map<string, Tail> {
  const own = tails.get(hub) ?? new Map<string, Tail>();
  tails.set(hub, own);
  return own;
}

/** Follows a feed from a cursor or, with none, from now. */
export async function subscribe<Event extends FeedEvent>(
  hub: Hub,
  caller: Caller,
  feed: Feed<Event>,
  after?: string | null,
): Promise<Stream<Event>> {
  const tenantId = caller.tenant.id;
  const head = await hub.db.inTenant(tenantId, headOf);
  const position = after == null ? head : positionIn(after, tenantId, head);
  if (ended.has(hub)) throw closing();
  assertRoomFor(hub, caller);

  const tail =
    tailsOf(hub).get(tenantId) ?? new Tail(hub, tenantId, () => tailsOf(hub).delete(tenantId));
  tailsOf(hub).set(tenantId, tail);
  const stream = new Stream(caller, feed, position, tail);
  tail.add(stream);
  return stream;
}

function assertRoomFor(hub: Hub, { tenant, keyId }: Caller): void {
  if (hub.config.requestsPerMinute === null) return;
  const open = [...(tailsOf(hub).get(tenant.id)?.streams ?? [])];
  if (open.filter(({ caller }) => caller.keyId === keyId).length < LIMITS.subscriptions) return;
  throw new HubError(
    "LIMIT_EXCEEDED",
    `A key may hold ${LIMITS.subscriptions} subscriptions. Close one, or widen its filter instead.`,
  );
}

export function startFeeds(hub: Hub): void {
  hub.wakeUps.listen((tenantId) => tailsOf(hub).get(tenantId)?.wake());
  hub.closing.addEventListener("abort", () => endSubscriptions(hub));
}

/** A server does this before it waits for its requests to finish, since streams never do. */
export function endSubscriptions(hub: Hub): void {
  ended.add(hub);
  for (const { streams } of tailsOf(hub).values()) {
    for (const stream of streams) stream.end(closing());
  }
}

function closing(): HubError {
  return new HubError(
    "UNAVAILABLE",
    "The hub is shutting down. Subscribe again, after the last cursor that you got.",
  );
}
