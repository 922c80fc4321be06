import { sql, type Sql, type SqlTx } from "@memhub/db";
import type { TimeAsked } from "@memhub/text";
import { uniq, uniqBy } from "es-toolkit";
import type { Caller } from "../kernel/actors.js";
import { endsOf, headsOf, holding } from "../store/links.js";
import type { Memory } from "../store/memory.js";
import { contestedAmong } from "../store/reviews.js";
import { isInside } from "./cues.js";
import type { Explanation, Ranked } from "./ranking.js";
import type { Moments, View, Views } from "./view.js";

/** So that one long history leaves room for other answers. */
const MOST_EARLIER = 3;
/** For a question about the past, a fact that has changed gains this much, among so many of the best. */
const HAS_CHANGED = { factor: 1.5, among: 10 };

export interface RecallHit<Shown = Memory> {
  memory: Shown;
  score: number;
  explanation: Explanation;
  contested: boolean;
  /** It is an earlier value, and not the one that holds now. */
  past: boolean;
  /** Later memories that probably update it, likeliest first. */
  newer: Shown[];
}

export interface Wanted extends Moments {
  limit: number;
  /** What becomes of a superseded match. `ranked` leaves it where its own score puts it. */
  superseded: "replaced" | "below" | "ranked";
  time: TimeAsked;
}

/** The matches in one chain, best first, and the version of it that is the answer. */
interface Family {
  head: string;
  matches: [Ranked, ...Ranked[]];
}

/** Loads the best matches. A superseded one brings in its current successor, at the better score. */
export async function bestOf(
  tx: SqlTx,
  asker: Caller,
  views: Views,
  ranked: readonly Ranked[],
  wanted: Wanted,
): Promise<RecallHit[]> {
  const { limit, asOf, validAt, time } = wanted;
  const found: RecallHit[] = [];
  const waiting = await familiesOf(tx, ranked, wanted);
  // A family drops out if its successor is hidden or gone, and the next takes its place.
  while (found.length < limit && waiting.length > 0) {
    const next = waiting.splice(
      0,
      Math.max(limit - found.length, time.past ? HAS_CHANGED.among : 0),
    );
    const heads = next.map(({ head }) => head);
    const earlier = await earlierIn(tx, views.all, next, wanted);
    const below = earlier.flat();
    const [current, history, contested] = await Promise.all([
      views.current.select(tx, heads),
      below.length > 0 ? views.all.select(tx, below) : [],
      contestedAmong(tx, asker, [...heads, ...below], asOf),
    ]);
    const begun = history.filter(({ occurredAt }) => !validAt || occurredAt <= validAt);
    const answers = next.map(({ head, matches }, place) => {
      const versions = (earlier[place] ?? []).flatMap((id) =>
        begun.filter((each) => each.id === id),
      );
      const gain = time.past && versions.length > 0 ? HAS_CHANGED.factor : 1;
      const hits = [...current.filter(({ id }) => id === head), ...versions].map((memory) => {
        const own = memory.id === head ? undefined : matches.find(({ id }) => id === memory.id);
        const { score, parts, factors } = own ?? matches[0];
        return {
          memory,
          score: score * gain,
          explanation: { ...parts, ...factors, date: factors.date * gain },
          contested: contested.has(memory.id),
          past: memory.status === "SUPERSEDED" || memory.status === "EXPIRED",
          newer: [],
        };
      });
      return { score: matches[0].score * gain, hits };
    });
    found.push(...answers.toSorted((a, b) => b.score - a.score).flatMap(({ hits }) => hits));
  }
  return uniqBy(found, ({ memory }) => memory.id).slice(0, limit);
}

async function familiesOf(
  tx: SqlTx,
  ranked: readonly Ranked[],
  { superseded, asOf, validAt }: Wanted,
): Promise<Family[]> {
  // Today's status says nothing of a past moment, so there every match is looked up.
  const moving = ranked.filter(
    (match) => superseded !== "ranked" && (asOf ?? validAt ?? match.candidate.superseded),
  );
  const ids = moving.map(({ id }) => id);
  const heads = await (validAt ? endsOf(tx, ids, towards(validAt, asOf)) : headsOf(tx, ids, asOf));
  const families = new Map<string, Family["matches"]>();
  for (const match of ranked) {
    const head = heads.get(match.id) ?? match.id;
    const others = families.get(head);
    families.set(head, others ? [...others, match] : [match]);
  }
  return [...families].map(([head, matches]) => ({ head, matches }));
}

/** For each family, the earlier versions that stand below its head. */
async function earlierIn(
  tx: SqlTx,
  all: View,
  families: readonly Family[],
  { superseded, time, asOf, validAt }: Wanted,
): Promise<string[][]> {
  if (superseded === "ranked") return [];
  const asked = time.past
    ? await earlierValues(tx, all, families, time.past, asOf)
    : time.during && !validAt
      ? await valuesDuring(tx, families, time, asOf)
      : [];
  return families.map(({ head, matches }, place) => {
    const matched = matches.filter((match) => match.candidate.superseded || match.id !== head);
    return uniq([
      ...uniq(asked[place] ?? [])
        .filter((id) => id !== head)
        .slice(0, MOST_EARLIER),
      ...(superseded === "below" ? matched.map(({ id }) => id) : []),
    ]);
  });
}

/** The value before the head, and before the one that the question fits best, which it may name. */
async function earlierValues(
  tx: SqlTx,
  { eligible }: View,
  asked: readonly Family[],
  past: "previous" | "original",
  asOf: Date | undefined,
): Promise<string[][]> {
  const families = asked.map((family): Family => {
    // A question whose words fit a whole history alike names none of its values.
    const { head, matches } = family;
    const alike =
      matches.length > 2 && uniq(matches.flatMap(({ parts }) => parts.coverage ?? [])).length === 1;
    return alike ? { head, matches: [{ ...matches[0], id: head }] } : family;
  });
  const heads = families.map(({ head }) => head);
  const fitting = families.map(
    ({ head, matches }) => matches.find(({ id }) => id !== head)?.id ?? head,
  );
  const step = predecessorOf(asOf, eligible);
  const [rows, originals] = await Promise.all([
    tx.$queryRaw<{ id: string; earlier: string | null; later: string | null }[]>`
      SELECT id, (${step} LIMIT 1) AS earlier, (
        SELECT successor_id FROM supersessions l
        WHERE l.memory_id = walk.id AND l.basis <> 'MERGED' AND ${holding(asOf)} LIMIT 1
      ) AS later FROM unnest(${[...heads, ...fitting]}::uuid[]) AS walk (id)`,
    endsOf(tx, past === "original" ? fitting : [], step),
  ]);
  const links = new Map(rows.map((row) => [row.id, row]));
  return families.map(({ head, matches: [best] }, place) => {
    const fit = links.get(fitting[place] ?? head);
    return [
      past === "original" && fit ? (originals.get(fit.id) ?? (fit.later && fit.id)) : null,
      // Of several memories that the head replaced at once, the question is about the one it fits.
      fit?.later === head ? fit.id : links.get(head)?.earlier,
      fit?.later ? fit.id : null,
      links.get(best.id)?.earlier,
    ].filter((id) => typeof id === "string");
  });
}

/** The versions that began in the periods and, if there is a subject, the one that held as they ended. */
async function valuesDuring(
  tx: SqlTx,
  families: readonly Family[],
  { periods, bare }: TimeAsked,
  asOf: Date | undefined,
): Promise<string[][]> {
  const ended = Math.max(
    ...periods.map(({ until }) => until).filter((until) => until <= Date.now()),
  );
  const heads = bare || ended === -Infinity ? [] : families.map(({ head }) => head);
  const held = await endsOf(tx, heads, towards(new Date(Math.max(0, ended - 1)), asOf));
  return families.map(({ head, matches }) => [
    ...matches.filter(({ candidate }) => isInside(candidate, periods)).map(({ id }) => id),
    held.get(head) ?? head,
  ]);
}

/** Selects what `walk.id` replaced, the latest first. A merged copy says the same, and is no earlier value. */
function predecessorOf(asOf: Date | undefined, condition: Sql): Sql {
  return sql`
    SELECT m.id FROM supersessions l JOIN memories m ON m.id = l.memory_id
    WHERE l.successor_id = walk.id AND ${holding(asOf)} AND l.basis <> 'MERGED' AND ${condition}
    ORDER BY m.occurred_at DESC, m.id DESC`;
}

/** Selects the version beside `walk.id` that is nearer to the one that was true at the moment. */
function towards(moment: Date, asOf: Date | undefined): Sql {
  const cameLater = sql`(SELECT occurred_at FROM memories WHERE id = walk.id) > ${moment}`;
  return sql`
    (SELECT m.id FROM supersessions l JOIN memories m ON m.id = l.successor_id
     WHERE l.memory_id = walk.id AND ${holding(asOf)} AND m.occurred_at <= ${moment})
    UNION ALL (${predecessorOf(asOf, cameLater)})`;
}
