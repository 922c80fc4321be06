import { hashKey, keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { parseAsArrayOf, parseAsString, useQueryState } from "nuqs";
import { useEffect, useEffectEvent, useRef } from "react";

export const PAGE_SIZE = 50;

export interface Connection<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
  totalCount: number;
}

/** For the list of a record that is gone. */
export const NOTHING: Connection<never> = {
  nodes: [],
  pageInfo: { hasNextPage: false },
  totalCount: 0,
};

export interface Pages<Item> {
  query: UseQueryResult<Connection<Item>>;
  items: Item[];
  /** How many items the earlier pages hold. */
  offset: number;
  previous?: () => void;
  next?: () => void;
}

type Load<Item> = (page: { first: number; after?: string }) => Promise<Connection<Item>>;

/** Where each list's pages begin. These stay out of the URL, as a cursor may hold personal data. */
const cursors = new Map<string, (string | undefined)[]>();

/** One page of a list at a time, kept in the URL. A new key starts from the first page again. */
export function usePages<Item>(
  key: unknown[],
  load: Load<Item>,
  size: number = PAGE_SIZE,
): Pages<Item> {
  const list = hashKey(key);
  const [asked, turnTo] = usePageNumber(list);
  const query = useQuery({
    queryKey: [...key, asked],
    queryFn: () => loadPage(list, asked, (after) => load({ first: size, after })),
    placeholderData: keepPreviousData,
  });

  const { number = asked, nodes = [], pageInfo } = query.data ?? {};
  const fresh = !query.isPlaceholderData;
  const fellBack = fresh && number !== asked && !query.isFetching;
  const follow = useEffectEvent(() => turnTo(number, "replace"));
  useEffect(() => {
    if (fellBack) follow();
  }, [fellBack]);

  return {
    query,
    items: nodes,
    offset: (number - 1) * size,
    previous: fresh && number > 1 ? () => turnTo(number - 1, "push") : undefined,
    next: fresh && pageInfo?.hasNextPage ? () => turnTo(number + 1, "push") : undefined,
  };
}

/** Walks to a page whose cursor isn't known, and back from one that has emptied. */
async function loadPage<Item>(
  list: string,
  wanted: number,
  load: (after?: string) => Promise<Connection<Item>>,
): Promise<Connection<Item> & { number: number }> {
  const starts = cursors.get(list) ?? [undefined];
  cursors.set(list, starts);
  let number = Math.min(wanted, starts.length);
  for (;;) {
    const page = await load(starts[number - 1]);
    const { hasNextPage, endCursor } = page.pageInfo;
    starts.length = number;
    if (hasNextPage && endCursor) starts.push(endCursor);
    if (page.nodes.length === 0 && !hasNextPage && number > 1) wanted = --number;
    else if (number < Math.min(wanted, starts.length)) number++;
    else return { ...page, number };
  }
}

/** Each list past its first page has an entry such as `3-1x9k2`: the number, then the list's mark. */
function usePageNumber(list: string): [number, (to: number, history: "push" | "replace") => void] {
  const [entries, setEntries] = useQueryState(
    "page",
    parseAsArrayOf(parseAsString).withDefault([]),
  );
  const mark = markOf(list);
  const without = (mark: string): string[] => entries.filter((entry) => !entry.endsWith(mark));

  const lastMark = useRef(mark);
  const leave = useEffectEvent((left: string) => {
    if (without(left).length < entries.length) void setEntries(without(left));
  });
  useEffect(() => {
    if (lastMark.current !== mark) leave(lastMark.current);
    lastMark.current = mark;
  }, [mark]);

  const number = Number.parseInt(entries.find((entry) => entry.endsWith(mark)) ?? "");
  return [
    number > 1 ? number : 1,
    (to, history) =>
      void setEntries([...without(mark), ...(to > 1 ? [to + mark] : [])], { history }),
  ];
}

function markOf(list: string): string {
  let hash = 0;
  for (const character of list) hash = (hash * 31 + character.charCodeAt(0)) % 36 ** 5;
  return `-${hash.toString(36)}`;
}
