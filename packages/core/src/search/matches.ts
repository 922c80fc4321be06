import { allOf, type Sql, type SqlTx } from "@memhub/db";
import { timeAskedIn, type TimeAsked } from "@memhub/text";
import { orderBy, uniqBy } from "es-toolkit";
import type { Caller } from "../kernel/actors.js";
import { comparable } from "../store/sight.js";
import { ARM_DEPTH, asSeen, type Candidate } from "./arm.js";
import { cuesIn, type Cues } from "./cues.js";
import { findEarlierTexts, type EarlierText } from "./earlier-texts.js";
import type { Question } from "./embeddings.js";
import { atLeast, related } from "./floor.js";
import { fuse, type Evidence, type Match } from "./fusion.js";
import { matchKeywords, type KeywordMatch } from "./keyword-arm.js";
import { isFull, planOf, timeOf, type Search } from "./plan.js";
import { anchorsAmong, neighboursOf, withThreads } from "./threads.js";
import { byTimeAlone, matchTime, withDeeds, withTime, type TimeMatch } from "./time-arm.js";
import { INDEX_DEPTH, matchMeaning, type VectorMatch } from "./vector-arm.js";

/** What a question's words lead to, which can be found while it is embedded and searched by meaning. */
export interface Leads extends Pick<Evidence, "keywords"> {
  time: TimeAsked;
  timely: TimeMatch[];
  earlierTexts: EarlierText[];
}

export async function findLeads(
  tx: SqlTx,
  asker: Caller,
  search: Omit<Search, "question">,
): Promise<Leads> {
  const { tenant } = asker;
  const { query, asOf, timeZone } = search;
  const { views, now, sight, indexed, run } = planOf(asker, search);
  const time = await timeAskedIn(query, { now, timeZone });
  const byTime = time.latest || time.during;
  const byWords =
    (words: string) =>
    (eligible: Sql): Promise<KeywordMatch[]> =>
      matchKeywords(tx, asker, words, allOf([eligible, indexed]));
  const [timely, keywords, earlierTexts] = await Promise.all([
    byTime ? run((eligible) => matchTime(tx, asker, time, { now, asOf }, eligible)) : [],
    run(byWords(time.words)),
    asOf && !time.bare
      ? findEarlierTexts(tx, tenant.id, time.words, asOf, views.all.eligible, sight)
      : [],
  ]);
  // A memory of the day asked about lacks nothing for not spelling that day out.
  const undated = time.spelt.reduce((rest, date) => rest.replace(date, " "), time.words);
  const then = isFull(keywords) || time.spelt.length > 0 ? timeOf(time, timely) : null;
  const more = then ? await run(byWords(undated), then) : [];
  const bm25s = new Map(keywords.map(({ id, bm25 }) => [id, bm25]));
  const timed = more.map((match) => ({ ...match, bm25: bm25s.get(match.id) ?? match.bm25 }));
  return {
    time,
    timely: asSeen(sight, timely),
    keywords: asSeen(sight, [...timed, ...keywords]),
    earlierTexts,
  };
}

/** Every memory that the question leads to, and what else the question says. */
export interface Matched {
  matches: readonly Match[];
  cues: Cues;
  time: TimeAsked;
  keywords: readonly KeywordMatch[];
  /** How many memories were compared with the question, or `ARM_DEPTH` if there were more. */
  compared: number;
  /** The reranker's verdict on the best of them, if it was asked. */
  reranked?: ReadonlyMap<string, number> | undefined;
}

export async function findMatches(
  tx: SqlTx,
  asker: Caller,
  search: Search,
  found: Promise<Leads> = findLeads(tx, asker, search),
): Promise<Matched> {
  const { keywordWeight, relevanceFloor } = asker.profile;
  const { query, question } = search;
  const { views, now, limit, sight, indexed, run } = planOf(asker, search);
  const byMeaning = (eligible: Sql): Promise<VectorMatch[]> =>
    matchMeaning(
      tx,
      asker,
      question.probes,
      allOf([eligible, indexed, comparable(sight)]),
      ARM_DEPTH,
      Math.max(INDEX_DEPTH, limit),
    );
  const [leads, vectors] = await Promise.all([found, run(byMeaning)]);
  const { time, timely } = leads;
  if (time.bare) {
    const matches = byTimeAlone(timely, leads.keywords, time, now);
    return { matches, time, keywords: [], compared: 0, cues: cuesIn(query, time.periods, []) };
  }

  const then = isFull(vectors) ? timeOf(time, timely) : null;
  const more = then ? await run(byMeaning, then) : [];
  const evidence = evidenceOf(leads, [...vectors, ...more], question);
  const fused = withTime(fuse(evidence, keywordWeight), timely, time, now);
  const kept = relevanceFloor === undefined ? related(fused) : atLeast(relevanceFloor, fused);
  const direct = withDeeds(kept, timely);
  const cues = cuesIn(query, time.periods, direct);
  const neighbours = await neighboursOf(tx, anchorsAmong(direct, cues), views.current.eligible);
  const matches = atLeast(relevanceFloor ?? 0, withThreads(direct, asSeen(sight, neighbours)));
  const compared = isFull(vectors) ? ARM_DEPTH : vectors.length;
  return { matches, cues, time, keywords: leads.keywords, compared };
}

/** Each arm's matches once, and best first. */
function evidenceOf(
  { keywords, earlierTexts }: Leads,
  vectors: readonly VectorMatch[],
  question: Question,
): Evidence {
  const bestFirst = <Found extends Candidate>(found: Found[], score: keyof Found): Found[] =>
    orderBy(
      uniqBy(found, ({ id }) => id),
      [score],
      ["desc"],
    );
  const byWords = earlierTexts.flatMap(({ candidate, words }) =>
    words.bm25 > 0 ? [{ ...candidate, ...words }] : [],
  );
  const byMeaning = earlierTexts.flatMap(({ candidate, meaning }) =>
    meaning ? [{ ...candidate, ...meaning }] : [],
  );
  return {
    question,
    full: { keywords: isFull(keywords), vectors: isFull(vectors) },
    keywords: bestFirst([...keywords, ...byWords], "bm25"),
    vectors: bestFirst([...vectors, ...byMeaning], "similarity"),
  };
}
