import type { SqlTx } from "@memhub/db";
import { termsOf } from "@memhub/text";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub, SqlChange } from "../../../kernel/hub.js";
import {
  pageByPosition,
  windowByPosition,
  type Page,
  type PageRequest,
} from "../../../kernel/paging.js";
import { textFor } from "../../../kernel/personal-data.js";
import { assertRole } from "../../../kernel/rights.js";
import { inRead } from "../../../ledger/change.js";
import { weekStart } from "./doubts.js";
import type { Finder } from "./finding.js";

const MONTH_MS = 30 * 24 * 3600 * 1000;
const MOST_READ = 5_000;

interface Asked {
  id: string;
  actorId: string;
  endUser: string | null;
  question: string;
  answered: boolean;
}

/** One question's askings, the latest first. */
type Misses = [Asked, ...Asked[]];

export interface UnansweredQuestion {
  question: string;
  agents: number;
  times: number;
}

/** Questions in the same words, in any order, that found nothing and have ever since. The most asked first. */
async function missedSince(tx: SqlTx, since: Date): Promise<Misses[]> {
  const latest = await tx.$queryRaw<Asked[]>`
    SELECT r.id, r.actor_id AS "actorId", r.end_user AS "endUser", r.question,
           (SELECT true FROM receipt_lists i WHERE i.receipt_id = r.id LIMIT 1) IS TRUE AS answered
    FROM receipts r JOIN actors a ON a.id = r.actor_id AND a.kind = 'AGENT'
    WHERE r.kind = 'RECALL' AND r.question IS NOT NULL AND r.at >= ${since}
    ORDER BY r.id DESC LIMIT ${MOST_READ}`;
  const misses = new Map<string, Asked[]>();
  for (const asked of latest.toReversed()) {
    const words = [...new Set(termsOf(asked.question))].toSorted().join(" ");
    // An answer settles the question only for the agent and end user that got it: others may not read it.
    const earlier = misses.get(words) ?? [];
    misses.set(
      words,
      asked.answered
        ? earlier.filter(
            ({ actorId, endUser }) => actorId !== asked.actorId || endUser !== asked.endUser,
          )
        : [asked, ...earlier],
    );
  }
  return [...misses.values()]
    .filter((group): group is Misses => group.length > 0)
    .toSorted((a, b) => b.length - a.length);
}

/** Reading what agents asked enters the audit chain. */
export function recordQuestionsRead({ record }: SqlChange, receiptIds: string[]): void {
  if (receiptIds.length === 0) return;
  record({ action: "questions.read", targetId: null, details: { receiptIds } });
}

function shownTo(admin: Caller, group: Misses): UnansweredQuestion {
  return {
    question: textFor(admin, group[0].question),
    agents: new Set(group.map(({ actorId }) => actorId)).size,
    times: group.length,
  };
}

/** Those of the last week, even if they were asked only once. */
export async function listUnanswered(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<UnansweredQuestion>> {
  assertRole(caller, "ADMIN");
  const window = windowByPosition("unanswered", request);
  return inRead(hub, caller, async (read) => {
    const groups = await missedSince(read.tx, weekStart());
    const onward = groups.slice(window.skipped);
    const page = pageByPosition(window, onward, () => Promise.resolve(groups.length));
    recordQuestionsRead(
      read,
      page.nodes.map(([{ id }]) => id),
    );
    return { ...page, nodes: page.nodes.map((group) => shownTo(caller, group)) };
  });
}

/** Those of the last month that were asked more than once. Whoever shows them records that. */
export const findUnanswered: Finder = async (hub, caller, most) => {
  assertRole(caller, "ADMIN");
  const since = new Date(Date.now() - MONTH_MS);
  const groups = await hub.db.inTenant(caller.tenant.id, (tx) => missedSince(tx, since));
  const repeated = groups.filter((group) => group.length > 1).slice(0, most);
  return repeated.map((group) => {
    const { question, agents, times } = shownTo(caller, group);
    return {
      memoryIds: [],
      receiptId: group[0].id,
      question,
      summary: `Asked ${times} times by ${agents} ${agents === 1 ? "agent" : "agents"}, and nothing was found.`,
    };
  });
};
