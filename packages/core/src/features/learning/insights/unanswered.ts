import type { SqlTx } from "@memhub/db";
import { termsOf } from "@memhub/text";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub, SqlChange } from "../../../kernel/hub.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../../kernel/paging.js";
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
function shownTo(admin: Caller, { record }: SqlChange, groups: Misses[]): UnansweredQuestion[] {
  if (groups.length > 0) {
    const details = { receiptIds: groups.map(([{ id }]) => id) };
    record({ action: "questions.read", targetId: null, details });
  }
  return groups.map((group) => ({
    question: textFor(admin, group[0].question),
    agents: new Set(group.map(({ actorId }) => actorId)).size,
    times: group.length,
  }));
}

/** Those of the last week, even if they were asked only once. */
export async function listUnanswered(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<UnansweredQuestion>> {
  assertRole(caller, "ADMIN");
  const window = windowOf("unanswered", request, (key) => /^\d{1,9}$/.test(key));
  const start = Number(window.after ?? 0);
  return inRead(hub, caller, async (read) => {
    const groups = await missedSince(read.tx, weekStart());
    const page = pageOf(
      window,
      groups.slice(start, start + window.take),
      (group) => `${groups.indexOf(group) + 1}`,
      () => Promise.resolve(groups.length),
    );
    return { ...page, nodes: shownTo(caller, read, page.nodes) };
  });
}

/** Those of the last month that were asked more than once. */
export const findUnanswered: Finder = async (hub, caller, most) => {
  assertRole(caller, "ADMIN");
  return inRead(hub, caller, async (read) => {
    const groups = await missedSince(read.tx, new Date(Date.now() - MONTH_MS));
    const repeated = groups.filter((group) => group.length > 1).slice(0, most);
    return shownTo(caller, read, repeated).map(({ question, agents, times }) => ({
      memoryIds: [],
      question,
      summary: `Asked ${times} times by ${agents} ${agents === 1 ? "agent" : "agents"}, and nothing was found.`,
    }));
  });
};
