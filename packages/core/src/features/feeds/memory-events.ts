import { sql, type SqlTx } from "@memhub/db";
import { browsing, endUserOfMemory, isInViewOf } from "../../kernel/end-users.js";
import type { Hub } from "../../kernel/hub.js";
import { cursorAt } from "../../ledger/cursors.js";
import type { DeliveredMemory } from "../../store/deliver.js";
import type { Movement } from "../../store/memory.js";
import { sightOf, type Sight } from "../../store/sight.js";
import { wishOf, type MemoryWish, type MemoryWishInput } from "./memory-wish.js";
import { showEach } from "./show.js";
import { placesMatching, readersOf, readersToday, sidesOf } from "./sides.js";
import { memoriesAnswering } from "./standing-questions.js";
import {
  actorsOf,
  distinct,
  feedOf,
  type Feed,
  type FeedEvent,
  type Follower,
  type Topic,
} from "./topic.js";

export interface MemoryEvent extends FeedEvent {
  action: string;
  memoryId: string;
  /** The revision that the event left. Null if it took the memory out of the follower's view. */
  revision: number | null;
  /** As it is now. Null if the event took it out of the follower's view, or something later did. */
  memory: DeliveredMemory | null;
}

type Logged = Omit<MemoryEvent, "cursor" | "revision" | "memory"> & {
  moved: Movement;
  endUser: string | null;
};

export async function memoryFeed(hub: Hub, input: MemoryWishInput): Promise<Feed<MemoryEvent>> {
  return feedOf(memoryEvents, await wishOf(hub, input));
}

const memoryEvents: Topic<MemoryWish, MemoryEvent> = async (read, given, stretch) => {
  const followers = given.map(({ caller, wish }) => ({
    caller: browsing(caller, wish.endUser),
    wish,
  }));
  const logged = await read.tx.$queryRaw<Logged[]>`
    SELECT sequence::float8, at, action, target_id AS "memoryId", details AS moved,
           ${endUserOfMemory(sql`e.target_id`)} AS "endUser"
    FROM audit_events e
    WHERE e.sequence > ${stretch.after} AND e.sequence <= ${stretch.through}
      AND action LIKE 'memory.%' AND details ->> 'authorId' IS NOT NULL
    ORDER BY e.sequence`;
  if (logged.length === 0) return followers.map(() => []);

  const dueTo = await sorter(read.tx, logged, followers);
  // Nothing may be dropped after the cut: a short answer says that the stretch holds no more.
  const due = followers.map((follower) => {
    const events = dueTo(follower).slice(0, stretch.most);
    const memoryIds = events.flatMap(({ inView, memoryId }) => (inView ? [memoryId] : []));
    return { caller: follower.caller, events, memoryIds };
  });
  const shown = await showEach(read, due);
  return due.map(({ events }, index) =>
    events.map(({ sequence, at, action, memoryId, moved, inView }) => {
      const revision = (inView && moved.revision) || null;
      const memory = (inView && shown[index]?.get(memoryId)) || null;
      const cursor = cursorAt(read.by.tenant.id, sequence);
      return { sequence, cursor, at, action, memoryId, revision, memory };
    }),
  );
};

interface Matched {
  filtered: Map<string, Set<number>>;
  answering: Map<string, Set<string>>;
}

/** A follower gets an event if it may read the memory as it stood before the event, or after. */
async function sorter(
  tx: SqlTx,
  logged: readonly Logged[],
  followers: readonly Follower<MemoryWish>[],
): Promise<(follower: Follower<MemoryWish>) => (Logged & { inView: boolean })[]> {
  const sides = logged.flatMap((event) => sidesOf(event.sequence, event.memoryId, event.moved));
  const ids = [...new Set(logged.map(({ memoryId }) => memoryId))];
  const byText = followers.filter(({ wish }) => wish.question ?? wish.blindFilter);

  const readers = await readersOf(tx, sides, actorsOf(followers));
  const matchFor = async (sight: Sight): Promise<Matched> => {
    const wishes = followers
      .filter(({ caller }) => sightOf(caller) === sight)
      .map(({ wish }) => wish);
    const filters = distinct(wishes.flatMap((wish) => [wish.filter, wish.blindFilter]));
    const questions = distinct(wishes.map((wish) => wish.question));
    return {
      filtered: await placesMatching(tx, sides, filters, sight),
      answering: await memoriesAnswering(tx, ids, questions, sight),
    };
  };
  const matched = { plain: await matchFor("plain"), masked: await matchFor("masked") };
  // Asked after the matching, so that a memory hidden meanwhile counts as hidden.
  const today = await readersToday(tx, ids, actorsOf(byText));

  return ({ caller, wish: { filter, blindFilter, question } }) =>
    logged.flatMap((event) => {
      if (!isInViewOf(caller, event.endUser)) return [];
      const [before, after] = [2 * event.sequence, 2 * event.sequence + 1];
      const { filtered, answering } = matched[sightOf(caller)];
      const hidden = !today.get(event.memoryId)?.has(caller.id);
      const applied = (hidden && blindFilter) || filter;
      const mayRead = (place: number): boolean => readers.get(place)?.has(caller.id) ?? false;
      const wants = (place: number): boolean =>
        mayRead(place) && (!applied || (filtered.get(applied.digest)?.has(place) ?? false));
      const answers = (digest: string): boolean =>
        !hidden && event.moved.to === "ACTIVE" && !!answering.get(digest)?.has(event.memoryId);
      const due = question
        ? answers(question.digest) && wants(after)
        : wants(before) || wants(after);
      return due ? { ...event, inView: mayRead(after) } : [];
    });
}
