import type { MemoryEvent, SubscribeOptions } from "@memhub/client";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ACTIONS } from "@/audit/actions";
import { graphql } from "@/generated";
import type { ChangedMemoriesQuery, MemoryFilter, MemoryRowFragment } from "@/generated/graphql";
import { ask, hub } from "@/hub/client";
import { PAGE_SIZE, type Pages } from "@/hub/use-pages";
import { useStream, type Stream } from "@/hub/use-stream";
import { STATUSES } from "@/hub/vocabulary";

const LOOK_BACK = 200;
/** Past this the oldest go, but never any that hasn't yet been on the list. */
const MOST_KEPT = 10_000;
const GATHER_MS = 250;

/** No text is kept with an event, or it would outlast an erasure. */
type Heard = Omit<MemoryEvent, "memory">;

export interface Change extends Heard {
  /** As the event left it. Null if the viewer may not read that now. */
  memory: (MemoryRowFragment & { content: string; source?: string | null }) | null;
}

export interface Feed extends Stream {
  /** Newest first. */
  pages: Pages<Change>;
  /** How many have arrived since the pause, or null if there is no pause. */
  waiting: number | null;
  /** Whether changes are on their way to the list. */
  filling: boolean;
  togglePause: () => void;
}

/** A pause holds the screen still, and so does turning a page. The stream runs on behind it. */
export function useFeed(filter: MemoryFilter, question: string | null): Feed {
  const key = JSON.stringify([filter, question]);
  const fresh = { key, listed: [] as Heard[], waiting: [] as Heard[], paused: false, offset: 0 };
  const [feed, setFeed] = useState(fresh);
  if (feed.key !== key) setFeed(fresh);
  const { listed, waiting, paused, offset } = feed;

  async function* follow(options: SubscribeOptions): AsyncGenerator<MemoryEvent> {
    const after = (waiting[0] ?? listed[0])?.cursor ?? (await beforeLatestChanges());
    yield* hub().subscribe.memoryEvents({ filter, question, after }, options);
  }
  const stream = useStream(key, follow, ({ memory: _memory, ...event }) =>
    setFeed((feed) => ({ ...feed, waiting: [event, ...feed.waiting] })),
  );

  const onPage = listed.slice(offset, offset + PAGE_SIZE);
  const hasNextPage = offset + PAGE_SIZE < listed.length;
  const query = useQuery({
    queryKey: ["live", key, onPage[0]?.cursor],
    queryFn: async () => ({
      nodes: await withMemories(onPage),
      totalCount: listed.length,
      pageInfo: { hasNextPage },
    }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const due = !paused && waiting.length > 0 && !query.isFetching;
  useEffect(() => {
    if (!due) return undefined;
    const timer = setTimeout(() => {
      setFeed((feed) => ({
        ...feed,
        listed: [...feed.waiting, ...feed.listed.slice(0, MOST_KEPT)],
        waiting: [],
      }));
    }, GATHER_MS);
    return () => clearTimeout(timer);
  }, [due]);

  const turnTo = (offset: number) => () => setFeed((feed) => ({ ...feed, offset, paused: true }));
  return {
    ...stream,
    pages: {
      query,
      items: query.data?.nodes ?? [],
      offset,
      previous: offset > 0 ? turnTo(offset - PAGE_SIZE) : undefined,
      next: hasNextPage ? turnTo(offset + PAGE_SIZE) : undefined,
    },
    filling:
      stream.state === "connecting" || query.isPlaceholderData || (!paused && waiting.length > 0),
    waiting: paused ? waiting.length : null,
    togglePause: () => setFeed((feed) => ({ ...feed, paused: !feed.paused, offset: 0 })),
  };
}

const ChangedMemories = graphql(`
  query ChangedMemories($ids: [ID!], $statuses: [MemoryStatus!], $earlier: Boolean!) {
    memories(first: 50, filter: { ids: $ids, statuses: $statuses }) {
      nodes {
        ...MemoryRow
        content
        source
        revisions @include(if: $earlier) {
          revision
          content
          pii
          scope
          minTrust
          fleet {
            name
          }
        }
      }
    }
  }
`);

async function memoriesOf(
  events: Heard[],
  earlier: boolean,
): Promise<ChangedMemoriesQuery["memories"]["nodes"]> {
  const ids = [...new Set(events.map(({ memoryId }) => memoryId))];
  if (ids.length === 0) return [];
  return (await ask(ChangedMemories, { ids, statuses: STATUSES, earlier })).memories.nodes;
}

async function withMemories(events: Heard[]): Promise<Change[]> {
  const present = await memoriesOf(events, false);
  const revisedSince = events.filter(({ memoryId, revision }) =>
    present.some((memory) => memory.id === memoryId && memory.revision !== revision),
  );
  const earlier = (await memoriesOf(revisedSince, true)).flatMap((memory) =>
    (memory.revisions ?? []).map((revision) => ({ ...memory, ...revision })),
  );
  const versions = [...present, ...earlier];
  return events.map((event) => ({
    ...event,
    memory:
      versions.find(({ id, revision }) => id === event.memoryId && revision === event.revision) ??
      null,
  }));
}

const EarlierEvents = graphql(`
  query EarlierEvents($first: Int, $after: String, $actions: [String!]) {
    auditEvents(first: $first, after: $after, newestFirst: true, filter: { actions: $actions }) {
      pageInfo {
        endCursor
      }
    }
  }
`);

/** Feeds and the audit chain share their cursors, so the page can open on the latest changes. */
async function beforeLatestChanges(): Promise<string | null> {
  const back = async (
    first: number,
    from: { after?: string; actions?: string[] },
  ): Promise<string | null> =>
    (await ask(EarlierEvents, { first, ...from })).auditEvents.pageInfo.endCursor ?? null;
  try {
    const actions = ACTIONS.filter((action) => action.startsWith("memory."));
    const earliest = await back(LOOK_BACK, { actions });
    // A feed starts after its cursor, so this takes one more step back.
    return earliest ? ((await back(1, { after: earliest })) ?? earliest) : await back(1, {});
  } catch {
    // The feed then starts from now, and reports the fault if it meets it too.
    return null;
  }
}
