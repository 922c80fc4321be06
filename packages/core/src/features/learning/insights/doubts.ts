import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { idAfter, isId } from "../../../kernel/ids.js";
import { actorInSight } from "../../../kernel/oversight.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../../kernel/paging.js";
import { assertRole } from "../../../kernel/rights.js";
import { inRead } from "../../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../../store/deliver.js";
import { WORTH_SETTLING } from "../../../store/links.js";
import { reviewVisibleTo } from "../../../store/reviews.js";
import { selectReadable, withIds } from "../../../store/rows.js";
import { inSight, select } from "./finding.js";
import { FAILING } from "./memories.js";

const DAY_MS = 24 * 3600 * 1000;

export type DoubtKind = "CONTESTED" | "UPDATED" | "FAILING";

/** A memory that agents are still told, though there is a reason to think that it is wrong. */
export interface Doubt {
  kind: DoubtKind;
  memory: DeliveredMemory;
  /** Its likeliest update, or the other side of its conflict. */
  other: DeliveredMemory | null;
  reviewId: string | null;
  agents: number;
  times: number;
}

type Row = Omit<Doubt, "memory" | "other"> & { id: string; otherId: string | null; total: number };

/** From a midnight, so that the order holds still while someone pages through it. */
export function weekStart(): Date {
  return new Date((Math.floor(Date.now() / DAY_MS) - 7) * DAY_MS);
}

/** Whether the receipt `r` is of the last week, and of an agent that the caller oversees. */
function ofTheWeek(caller: Caller): Sql {
  const since = weekStart();
  // `IS TRUE` keeps it a lookup in a set. As a join, it leads PostgreSQL to fetch receipts one by one.
  return sql`r.id > ${idAfter(since)}::uuid AND r.at >= ${since}
    AND (r.actor_id IN (SELECT a.id FROM actors a WHERE a.kind = 'AGENT' AND ${actorInSight(caller, sql`a.id`)})) IS TRUE`;
}

/** Each memory with its most pressing doubt. A doubt counts only if the caller may read both sides. */
function doubted(caller: Caller): Sql {
  const both = (other: Sql): Sql =>
    sql`EXISTS (SELECT FROM memories m WHERE m.id = ${other} AND ${inSight(caller)})`;
  return sql`
    SELECT DISTINCT ON (m.id) m.id, kind, other_id, review_id, urgency FROM (
      SELECT side.id, 'CONTESTED', side.other_id, r.id, side.urgency, 1::float8 FROM reviews r,
        LATERAL (VALUES (r.rival_id, r.memory_id, 1), (r.memory_id, r.rival_id, 2)) side (id, other_id, urgency)
      WHERE r.kind = 'CONFLICT' AND r.status = 'OPEN' AND ${reviewVisibleTo(caller)} AND ${both(sql`side.other_id`)}
      UNION ALL
      SELECT u.earlier_id, 'UPDATED', u.later_id, NULL, 3, u.likelihood FROM likely_updates u
      WHERE ${WORTH_SETTLING} AND ${both(sql`u.later_id`)}
      UNION ALL
      SELECT m.id, 'FAILING', NULL, NULL, 4, 1 FROM memories m WHERE ${FAILING}
    ) doubt (id, kind, other_id, review_id, urgency, likelihood)
    JOIN memories m ON m.id = doubt.id WHERE ${inSight(caller)}
    ORDER BY m.id, urgency, likelihood DESC, other_id DESC`;
}

/** Those that reached the most agents in the last week come first. A conflict is listed once. */
export async function listDoubts(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<Doubt>> {
  assertRole(caller, "VIEWER");
  const window = windowOf("doubts", request, (key) =>
    isId(/^\d{1,9} \d{1,9} (.+)$/.exec(key)?.[1] ?? ""),
  );
  const [agents, times, id] = window.after?.split(" ") ?? [];
  const unseen = id
    ? sql`(agents, times, id) < (${Number(agents)}::int, ${Number(times)}::int, ${id}::uuid)`
    : sql`TRUE`;
  // The week's receipts are read once for all memories, so older ones cost nothing.
  const ranked = sql`
    WITH doubt AS MATERIALIZED (${doubted(caller)}),
    answer AS MATERIALIZED (
      SELECT r.actor_id, l.memory_ids FROM receipts r JOIN receipt_lists l ON l.receipt_id = r.id
      WHERE EXISTS (SELECT FROM doubt) AND r.kind IN ('RECALL', 'BOOTSTRAP') AND ${ofTheWeek(caller)}
        AND l.receipt_id > ${idAfter(weekStart())}::uuid
    ), told AS (
      SELECT memory_id AS id, count(*)::int AS agents, sum(times)::int AS times FROM (
        SELECT memory_id, actor_id, count(*) AS times
        FROM (SELECT actor_id, unnest(memory_ids) AS memory_id FROM answer) shown
        WHERE (memory_id IN (SELECT id FROM doubt)) IS TRUE GROUP BY 1, 2
      ) by_agent GROUP BY 1
    )
    SELECT *, count(*) OVER ()::int AS total FROM (
      SELECT DISTINCT ON (coalesce(review_id, id))
             id, kind, other_id AS "otherId", review_id AS "reviewId", agents, times
      FROM doubt JOIN told USING (id) ORDER BY coalesce(review_id, id), agents DESC, urgency
    ) once`;

  return inRead(hub, caller, async (read) => {
    const rows = await read.tx.$queryRaw<Row[]>`
      SELECT * FROM (${ranked}) ranked WHERE ${unseen}
      ORDER BY agents DESC, times DESC, id DESC LIMIT ${window.take}`;
    const page = pageOf(
      window,
      rows,
      (row) => `${row.agents} ${row.times} ${row.id}`,
      async () =>
        (rows[0] ?? (await select<Row>(hub, caller, sql`${ranked} LIMIT 1`))[0])?.total ?? 0,
    );
    const ids = page.nodes.flatMap(({ id, otherId }) => (otherId ? [id, otherId] : id));
    const found = await selectReadable(read.tx, caller, withIds(ids));
    const shown = new Map(deliver(read, caller, "LIST", found).map((each) => [each.id, each]));
    const nodes = page.nodes.flatMap(({ id, otherId, kind, reviewId, agents, times }) => {
      const [memory, other = null] = [shown.get(id), shown.get(otherId ?? "")];
      return memory ? { kind, memory, other, reviewId, agents, times } : [];
    });
    return { ...page, nodes };
  });
}

export interface RecallCounts {
  asked: number;
  unanswered: number;
}

/** How many questions agents asked in the last week, and how many of them found nothing. */
export async function countRecalls(hub: Hub, caller: Caller): Promise<RecallCounts> {
  assertRole(caller, "VIEWER");
  const [counts] = await select<RecallCounts>(
    hub,
    caller,
    sql`
    SELECT count(*)::int AS asked, (count(*) - count(l.receipt_id))::int AS unanswered
    FROM receipts r LEFT JOIN receipt_lists l
      ON l.receipt_id = r.id AND l.first_rank = 1 AND l.receipt_id > ${idAfter(weekStart())}::uuid
    WHERE r.kind = 'RECALL' AND ${ofTheWeek(caller)}`,
  );
  return counts ?? { asked: 0, unanswered: 0 };
}
