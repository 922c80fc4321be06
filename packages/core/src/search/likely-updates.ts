import { sql, type Sql, type SqlTx } from "@memhub/db";
import {
  newerThan,
  UPDATE_THRESHOLDS,
  updatesToLift,
  withRivalsOf,
  type UpdateLink,
} from "@memhub/text";
import { uniqBy } from "es-toolkit";
import { reaches, type Caller } from "../kernel/actors.js";
import { isLater, type Memory } from "../store/memory.js";
import { contestedAmong } from "../store/reviews.js";
import { joinEligible } from "./arm.js";
import type { RecallHit } from "./succession.js";
import type { View } from "./view.js";

/** How many links are followed from a hit. */
const LONGEST_CHAIN = 6;
/** So many of the best hits bring so many links each, doubtful ones too. Other hits bring a probable one. */
const WIDE = { hits: 2, links: 4 };
const PROBABLE = 0.25;

export interface Asking {
  query: string;
  /** Every match, so that the best answer doesn't depend on how many were asked for. */
  ranked: readonly { id: string; score: number }[];
  limit: number;
  asOf: Date | undefined;
  /** False where the question isn't about the present, so that the latest needn't be the best. */
  lift: boolean;
  /** The question asks for an earlier value. */
  past: boolean;
}

/** Gives each hit its `newer`, and puts an update above its hit if the scorer is confident of it. */
export async function withLikelyUpdates(
  tx: SqlTx,
  view: View,
  hits: RecallHit[],
  { query, ranked, limit, asOf, lift, past }: Asking,
): Promise<RecallHit[]> {
  const active = hits
    .filter(({ memory }) => memory.status === "ACTIVE")
    .map(({ memory }) => memory.id);
  const links = await linksFrom(tx, view, active, asOf);
  if (links.length === 0) return hits;

  const known = new Map(hits.map(({ memory }) => [memory.id, memory]));
  const unknown = links.map(({ laterId }) => laterId).filter((id) => !known.has(id));
  if (unknown.length > 0)
    for (const memory of await view.select(tx, unknown)) known.set(memory.id, memory);
  const memoriesOf = (ids: string[]): Memory[] => ids.flatMap((id) => known.get(id) ?? []);

  const contents = new Map([...known].map(([id, { content }]) => [id, content]));
  const follows = (id: string, thanId: string): boolean => {
    const [one, other] = memoriesOf([id, thanId]);
    return one !== undefined && other !== undefined && isLater(one, other);
  };
  const updatesOf = ({ id }: Memory): UpdateLink[] =>
    links.filter(({ earlierId }) => earlierId === id);

  const outcomesOf = (memory: Memory): number =>
    hits.find((hit) => hit.memory === memory)?.explanation.outcomes ?? 1;

  let shown = links;
  const ordered = hits.flatMap((hit, place) => {
    const { memory, score, explanation } = hit;
    // Below the best hit, which the scorer was trained on, only a restatement is sure enough.
    const usable = place === 0 ? links : links.filter(({ restates }) => restates);
    if (!lift || !usable.some(({ earlierId }) => earlierId === memory.id)) return [hit];
    const matches = uniqBy([{ id: memory.id, score }, ...ranked], ({ id }) => id);
    // An author can't push aside by a guess what its tier couldn't supersede.
    const lifted = memoriesOf(updatesToLift({ question: query, matches, links: usable, contents }))
      .filter(({ author }) => reaches(author.trust ?? "ADMIN", memory.author.trust ?? "ADMIN"))
      // Nor does a guess outrank experience: an update that has failed more stays below.
      .filter((update) => outcomesOf(update) >= Math.min(1, explanation.outcomes));
    const laterId = lifted[0]?.id;
    if (laterId && place === 0)
      shown = withRivalsOf({ earlierId: memory.id, laterId }, links, follows);
    const contested = (update: Memory): boolean =>
      hits.some((each) => each.memory === update && each.contested);
    return [
      ...lifted.map((update) => ({
        ...hit,
        memory: update,
        contested: contested(update),
        score: score * (outcomesOf(update) / explanation.outcomes),
        explanation: { ...explanation, outcomes: outcomesOf(update) },
      })),
      hit,
    ];
  });
  return uniqBy(ordered, ({ memory }) => memory.id)
    .slice(0, limit)
    .map((hit) => ({
      ...hit,
      past:
        hit.past ||
        (past &&
          updatesOf(hit.memory).some((link) => link.restates || link.likelihood >= PROBABLE)),
      newer: memoriesOf(newerThan(hit.memory.id, shown)),
    }));
}

/** For a question about the past: puts what the best hit probably updates directly below it. */
export async function withLikelyEarlier(
  tx: SqlTx,
  asker: Caller,
  view: View,
  hits: RecallHit[],
  asOf: Date | undefined,
): Promise<RecallHit[]> {
  const [first, ...rest] = hits;
  if (!first || rest[0]?.past) return hits;
  const links = await tx.$queryRaw<{ id: string }[]>`
    SELECT m.id FROM likely_updates u ${joinEligible(sql`u.earlier_id`, view.eligible)}
    WHERE u.later_id = ${first.memory.id} AND ${probable(asOf)} ORDER BY u.likelihood DESC LIMIT 1`;
  if (links.length === 0) return hits;
  const ids = links.map(({ id }) => id);
  const [memories, contested] = await Promise.all([
    view.select(tx, ids),
    contestedAmong(tx, asker, ids, asOf),
  ]);
  const earlier = memories.map((memory) => ({
    ...(rest.find((hit) => hit.memory.id === memory.id) ?? first),
    memory,
    contested: contested.has(memory.id),
    past: true,
  }));
  return uniqBy([first, ...earlier, ...rest], ({ memory }) => memory.id);
}

/** Whether the link `u` is likely enough to count as a change, and held at that moment or holds now. */
export function probable(moment: Date | undefined): Sql {
  return sql`(u.restates OR u.likelihood >= ${PROBABLE}) AND ${undismissed(moment)}`;
}

function undismissed(moment: Date | undefined): Sql {
  return moment
    ? sql`u.created_at <= ${moment} AND coalesce(u.dismissed_at > ${moment}, true)`
    : sql`u.dismissed_at IS NULL`;
}

/**
 * The links that lead on from these memories, through memories in the view alone. In a repetitive
 * tenant everything is linked, so the walk narrows: past the first steps it takes one strong link at a time.
 */
async function linksFrom(
  tx: SqlTx,
  { eligible }: View,
  ids: string[],
  asOf: Date | undefined,
): Promise<UpdateLink[]> {
  if (ids.length === 0) return [];
  const wide = sql`(chain.steps = 0 AND place <= ${WIDE.hits} OR chain.steps = 1 AND place = 1)`;
  return tx.$queryRaw`
    WITH RECURSIVE chain (earlier_id, later_id, likelihood, restates, place, steps) AS (
      SELECT NULL::uuid, id, 1::float8, false, place, 0 FROM unnest(${ids}::uuid[]) WITH ORDINALITY AS hit (id, place)
      UNION
      SELECT next.*, place, steps + 1 FROM chain, LATERAL (
        SELECT u.earlier_id, u.later_id, u.likelihood, u.restates FROM (
          SELECT * FROM likely_updates u WHERE u.earlier_id = chain.later_id
            AND (${wide} AND u.likelihood >= ${UPDATE_THRESHOLDS.linked} AND ${undismissed(asOf)} OR ${probable(asOf)})
          ORDER BY u.likelihood DESC, u.later_id DESC OFFSET 0
        ) u ${joinEligible(sql`u.later_id`, eligible)}
        LIMIT CASE WHEN ${wide} THEN ${WIDE.links}::int ELSE 1 END
      ) next
      WHERE steps < ${LONGEST_CHAIN} AND (${wide} OR chain.restates OR chain.likelihood >= ${PROBABLE})
    )
    SELECT DISTINCT earlier_id AS "earlierId", later_id AS "laterId", likelihood, restates FROM chain WHERE steps > 0`;
}
