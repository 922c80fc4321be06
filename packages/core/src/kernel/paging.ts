import type { Tx } from "@memhub/db";
import { z } from "zod";
import { HubError } from "./errors.js";
import type { Hub } from "./hub.js";
import { isId } from "./ids.js";
import { optional, parse } from "./input.js";
import { LIMITS } from "./limits.js";

const DEFAULT_SIZE = 50;

const pageRequest = z.object({
  first: optional(z.int().min(0).max(LIMITS.page)),
  after: optional(z.string()),
});
export type PageRequest = z.input<typeof pageRequest>;

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  /** Counts on demand, because counting costs more than a page. */
  totalCount(): Promise<number>;
}

export interface Window {
  /** How many rows to fetch: one more than the page holds, to learn whether another follows. */
  take: number;
  /** The key of the last row already seen. */
  after: string | undefined;
  list: string;
}

/** `list` names what is paged, so that one list's cursor is refused by another. */
export function windowOf(
  list: string,
  request: PageRequest,
  isKey: (key: string) => boolean = isId,
): Window {
  const { first = DEFAULT_SIZE, after } = parse(pageRequest, request);
  return { take: first + 1, after: after === undefined ? after : keyIn(after, list, isKey), list };
}

export function pageOf<Node>(
  window: Window,
  rows: Node[],
  keyOf: (node: Node) => string,
  totalCount: () => Promise<number>,
): Page<Node> {
  const nodes = rows.slice(0, window.take - 1);
  const last = nodes.at(-1);
  const endCursor = last === undefined ? null : cursorOf(window.list, keyOf(last));
  return { nodes, pageInfo: { hasNextPage: rows.length > nodes.length, endCursor }, totalCount };
}

/** For a list in an order that no key follows, whose cursors count the rows before them. */
export function windowByPosition(list: string, request: PageRequest): Window & { skipped: number } {
  const window = windowOf(list, request, (key) => /^\d{1,9}$/.test(key));
  return { ...window, skipped: Number(window.after ?? 0) };
}

export function pageByPosition<Node>(
  window: Window & { skipped: number },
  rows: Node[],
  totalCount: () => Promise<number>,
): Page<Node> {
  return pageOf(window, rows, (row) => `${window.skipped + rows.indexOf(row) + 1}`, totalCount);
}

export function cursorOf(list: string, key: string): string {
  return Buffer.from(`${list}:${key}`).toString("base64url");
}

export function keyIn(cursor: string, list: string, isKey: (key: string) => boolean): string {
  const key = Buffer.from(cursor, "base64url")
    .toString()
    .slice(list.length + 1);
  if (isKey(key) && cursorOf(list, key) === cursor) return key;
  throw new HubError(
    "BAD_USER_INPUT",
    "after is not a cursor of this list. Pass one that it returned, unchanged.",
    { field: "after" },
  );
}

/** Prisma arguments that select one page; add the list's own conditions to `where`. */
export interface Slice {
  where: { id?: { gt: string } | { lt: string } };
  orderBy: { id: "asc" | "desc" };
  take: number;
}

export interface Listing<Node> {
  name: string;
  newestFirst?: boolean;
  find(tx: Tx, slice: Slice): Promise<Node[]>;
  count(tx: Tx): Promise<number>;
}

/** Pages a table in the order of its ids, which is the order in which its rows were made. */
export async function pageById<Node extends { id: string }>(
  hub: Hub,
  tenantId: string,
  request: PageRequest,
  listing: Listing<Node>,
): Promise<Page<Node>> {
  const window = windowOf(listing.name, request);
  const { after, take } = window;
  const slice: Slice = listing.newestFirst
    ? { where: after ? { id: { lt: after } } : {}, orderBy: { id: "desc" }, take }
    : { where: after ? { id: { gt: after } } : {}, orderBy: { id: "asc" }, take };
  const rows = await hub.db.inTenant(tenantId, (tx) => listing.find(tx, slice));
  return pageOf(
    window,
    rows,
    (node) => node.id,
    () => hub.db.inTenant(tenantId, (tx) => listing.count(tx)),
  );
}
