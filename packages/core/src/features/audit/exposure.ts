import { sql, type Sql } from "@memhub/db";
import type { Actor, Caller } from "../../kernel/actors.js";
import { actorWithId } from "../../kernel/directory.js";
import { notFound } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { isId } from "../../kernel/ids.js";
import type { MemoryStatus } from "../../kernel/kinds.js";
import { actorInSight } from "../../kernel/oversight.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { readableBy } from "../../kernel/readable.js";
import { assertRole, hasRole } from "../../kernel/rights.js";
import { inRead } from "../../ledger/change.js";
import { deliver, type Delivered } from "../../store/deliver.js";
import { REVISION_COLUMNS, type Revision } from "../../store/revisions.js";
import { readableMemory, statusAt } from "../../store/rows.js";
import type { ReceiptItem } from "./receipts.js";

export interface Exposure {
  actor: Actor;
  firstShownAt: Date;
  lastShownAt: Date;
  times: number;
  /** The latest revision that it was shown. */
  revision: number;
  /** Every revision that it was shown, earliest first. */
  revisions: number[];
}

/** Who was shown a memory, and when. An admin can ask this of an erased one too. */
export async function listExposure(
  hub: Hub,
  caller: Caller,
  request: PageRequest & { memoryId: string },
): Promise<Page<Exposure>> {
  assertRole(caller, "VIEWER");
  const { memoryId } = request;
  const window = windowOf("exposure", request);
  if (!isId(memoryId)) throw notFound("memory");
  const shown = sql`FROM showings_of(${memoryId}::uuid) i JOIN receipts r ON r.id = i.receipt_id
    WHERE ${actorInSight(caller, sql`r.actor_id`)}`;
  const query = <Rows>(statement: Sql): Promise<Rows> =>
    hub.db.inTenant(caller.tenant.id, async (tx) => {
      if (!hasRole(caller, "ADMIN")) await readableMemory(tx, caller, memoryId);
      return tx.$queryRaw<Rows>(statement);
    });

  const rows = await query<Exposure[]>(sql`
    SELECT ${actorWithId(sql`r.actor_id`)} AS actor, min(r.at) AS "firstShownAt",
           max(r.at) AS "lastShownAt", count(DISTINCT r.id)::int AS times, max(i.revision) AS revision,
           array_agg(DISTINCT i.revision ORDER BY i.revision) AS revisions
    ${shown} AND ${window.after ? sql`r.actor_id > ${window.after}::uuid` : true}
    GROUP BY r.actor_id ORDER BY r.actor_id LIMIT ${window.take}`);
  return pageOf(
    window,
    rows,
    ({ actor }) => actor.id,
    async () =>
      (await query<[{ count: number }]>(sql`SELECT count(DISTINCT r.actor_id)::int ${shown}`))[0]
        .count,
  );
}

/** Names one revision of one memory. */
export function revisionKey({
  memoryId,
  revision,
}: {
  memoryId: string;
  revision: number;
}): string {
  return `${memoryId}/${revision}`;
}

/** The exact revisions that receipts name, by `revisionKey`. Erased ones are missing. */
export async function replayRevisions(
  hub: Hub,
  caller: Caller,
  keys: readonly string[],
): Promise<{ id: string; shown: Delivered<Revision> }[]> {
  assertRole(caller, "ADMIN");
  const parts = keys.map((key) => key.split("/"));
  return inRead(hub, caller, async (read) => {
    const revisions = await read.tx.$queryRaw<Revision[]>`
      SELECT ${REVISION_COLUMNS} FROM (
        SELECT r.*, m.id, m.author_id, m.addressee_id, m.end_user, m.status, m.supplied
        FROM unnest(${parts.map(([id]) => id)}::uuid[], ${parts.map(([, revision]) => revision)}::int[])
          AS wanted (id, revision)
        JOIN memories m ON m.id = wanted.id
        JOIN memory_revisions r ON r.memory_id = m.id AND r.revision = wanted.revision
      ) m WHERE ${readableBy(caller)}`;
    read.record({
      action: "receipts.replayed",
      targetId: null,
      details: { revisions: keys.length },
    });
    return deliver(read, caller, "LOOKUP", revisions).map((shown) => ({
      id: revisionKey({ memoryId: shown.id, revision: shown.revision }),
      shown,
    }));
  });
}

/** How a memory stood when a receipt showed it, and how it stands now. */
export interface ItemHistory {
  statusThen: MemoryStatus;
  statusNow: MemoryStatus;
  /** When the text that was shown was replaced. A promotion or a new title leaves it as it is. */
  editedAt: Date | null;
}

/** Names one revision of one memory, as shown at one moment. */
export function showingKey(item: ReceiptItem): string {
  return `${revisionKey(item)}/${+item.shownAt}`;
}

/** By `showingKey`, for the memories that the caller may read. It gives no text, so it isn't audited. */
export function findItemHistories(
  hub: Hub,
  caller: Caller,
  keys: readonly string[],
): Promise<(ItemHistory & { id: string })[]> {
  assertRole(caller, "VIEWER");
  const showings = keys.map((key) => {
    const [id, revision, at] = key.split("/");
    return { key, id, revision, at: new Date(Number(at)) };
  });
  return hub.db.readInTenant(
    caller.tenant.id,
    sql`
    SELECT i.key AS id, ${statusAt(new Date())} AS "statusNow",
           CASE WHEN s.status = 'ACTIVE' AND held.expires_at <= i.at THEN 'EXPIRED' ELSE s.status END AS "statusThen",
           CASE WHEN shown.content <> m.content THEN (
             SELECT min(valid_from) FROM memory_revisions
             WHERE memory_id = m.id AND revision > shown.revision AND content <> shown.content
           ) END AS "editedAt"
    FROM jsonb_to_recordset(${JSON.stringify(showings)}::jsonb) AS i (key text, id uuid, revision int, at timestamptz)
    JOIN memories m ON m.id = i.id
    JOIN memory_revisions shown ON shown.memory_id = m.id AND shown.revision = i.revision
    CROSS JOIN LATERAL (
      SELECT status FROM memory_statuses WHERE memory_id = m.id AND (valid_from <= i.at OR ordinal = 1)
      ORDER BY ordinal DESC LIMIT 1) s
    LEFT JOIN LATERAL (
      SELECT expires_at FROM memory_revisions WHERE memory_id = m.id AND valid_from <= i.at
      ORDER BY revision DESC LIMIT 1) held ON true
    WHERE ${readableBy(caller)}`,
  );
}
