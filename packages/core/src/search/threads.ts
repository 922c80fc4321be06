import { sql, type Sql, type SqlTx } from "@memhub/db";
import { CANDIDATE_COLUMNS, type Candidate } from "./arm.js";
import { dateFactor, type Cues } from "./cues.js";
import { NO_PARTS, relevanceOf, type Match } from "./fusion.js";

/** How many of the best matches have their neighbours looked up. */
const ANCHORS = 30;
/** The share of a match's relevance that passes to the memory so many places after it. */
const SHARE_AT: Record<number, number> = { [-2]: 0.1, [-1]: 0.4, 1: 0.3, 2: 0.3 };
/** The turn after a question gets this much more, and all of a thread this much of its best. */
const SHARE = { reply: 0.3, thread: 0.3 };
/** Support closes part of a memory's gap to the best match, so it never lifts one past the best. */
const MOST_SUPPORT = 0.9;

export interface ThreadNeighbour extends Candidate {
  anchorId: string;
  /** From -2 to 2: how many places after the anchor it stands. */
  place: number;
}

/** The matches whose neighbours are worth a look. */
export function anchorsAmong(matches: readonly Match[], cues: Cues): Candidate[] {
  return matches
    .filter(({ candidate }) => !candidate.superseded)
    .map(({ candidate, parts }) => ({
      candidate,
      promise: relevanceOf(parts) * dateFactor(candidate, cues),
    }))
    .toSorted((a, b) => b.promise - a.promise)
    .slice(0, ANCHORS)
    .flatMap(({ candidate }) => (candidate.thread === null ? [] : [candidate]));
}

/** Places are counted among eligible memories: a stored position would betray the hidden ones. */
export async function neighboursOf(
  tx: SqlTx,
  anchors: readonly Candidate[],
  eligible: Sql,
): Promise<ThreadNeighbour[]> {
  if (anchors.length === 0) return [];
  const side = (beyond: Sql, outwards: Sql, step: number): Sql => sql`
    SELECT *, ${step}::int * row_number() OVER (ORDER BY id ${outwards})::int AS place FROM (
      SELECT ${CANDIDATE_COLUMNS} FROM memories m
      WHERE m.thread = anchor.thread AND m.id ${beyond} anchor.id AND ${eligible}
      ORDER BY m.id ${outwards} LIMIT 2
    ) nearest`;
  return tx.$queryRaw`
    SELECT anchor.id AS "anchorId", neighbour.*
    FROM unnest(${anchors.map(({ id }) => id)}::uuid[], ${anchors.map(({ thread }) => thread)}::text[])
      AS anchor (id, thread),
    LATERAL (${side(sql`<`, sql`DESC`, -1)} UNION ALL ${side(sql`>`, sql`ASC`, 1)}) neighbour`;
}

/** An answer often has none of the question's words, but stands beside a memory that does. */
export function withThreads(
  matches: readonly Match[],
  neighbours: readonly ThreadNeighbour[],
): readonly Match[] {
  if (matches.every(({ candidate }) => candidate.thread === null)) return matches;
  const byId = new Map(matches.map((match) => [match.candidate.id, match]));
  const passed = new Map<string, number>();
  for (const { anchorId, place, ...candidate } of neighbours) {
    const anchor = byId.get(anchorId);
    if (!anchor) continue;
    const share = (SHARE_AT[place] ?? 0) + (place === 1 && anchor.candidate.asks ? SHARE.reply : 0);
    passed.set(candidate.id, (passed.get(candidate.id) ?? 0) + share * relevanceOf(anchor.parts));
    if (!byId.has(candidate.id)) byId.set(candidate.id, { candidate, parts: NO_PARTS });
  }

  const bestIn = new Map<string | null, number>();
  for (const { candidate, parts } of matches) {
    bestIn.set(candidate.thread, Math.max(bestIn.get(candidate.thread) ?? 0, relevanceOf(parts)));
  }
  const best = Math.max(...bestIn.values());

  return [...byId.values()].map(({ candidate, parts }) => {
    if (candidate.thread === null || best === 0) return { candidate, parts };
    const fromThread = SHARE.thread * (bestIn.get(candidate.thread) ?? 0);
    const support = Math.min(MOST_SUPPORT, ((passed.get(candidate.id) ?? 0) + fromThread) / best);
    return { candidate, parts: { ...parts, thread: support * (best - relevanceOf(parts)) } };
  });
}
