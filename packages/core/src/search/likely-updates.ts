import { sql, type Sql, type SqlTx } from "@memhub/db";
import {
  namesOnly,
  newerThan,
  UPDATE_THRESHOLDS,
  updatesToLift,
  withRivalsOf,
  type UpdateLink,
} from "@memhub/text";
import { uniq, uniqBy } from "es-toolkit";
import { reaches, type Caller } from "../kernel/actors.js";
import { isLater, type Memory } from "../store/memory.js";
import { contestedAmong } from "../store/reviews.js";
import { PROVEN } from "../store/trust.js";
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

/** A likely update, or one that waits for a review, that bears on a hit. */
interface Challenge extends UpdateLink {
  /** A review asks whether the later should supersede the earlier. */
  proposed: boolean;
  /** The earlier is proven and the later isn't, so the later may not rank above it. */
  outranked: boolean;
}

/**
 * Gives each hit its `newer`. An update goes above its hit if the scorer is confident of it, and
 * stays below a proven memory however well it matches.
 */
export async function withLikelyUpdates(
  tx: SqlTx,
  view: View,
  hits: RecallHit[],
  asking: Asking,
): Promise<RecallHit[]> {
  const { query, ranked, limit, asOf, lift, past } = asking;
  const known = new Map(hits.map(({ memory }) => [memory.id, memory]));
  const load = async (ids: string[]): Promise<void> => {
    const unknown = ids.filter((id) => !known.has(id));
    if (unknown.length === 0) return;
    for (const memory of await view.select(tx, unknown)) known.set(memory.id, memory);
  };

  const links = await linksFrom(tx, view, activeIn(hits), asOf);
  const updates = links.map(({ laterId }) => laterId);
  // Any update may be lifted among the hits, and asking about all of them saves a round trip.
  const [, open] = await Promise.all([
    load(updates),
    challengesTo(tx, uniq([...activeIn(hits), ...updates]), asOf),
  ]);
  const lifted = lift ? withLifted(hits, links, known, asking) : { hits, links };

  const matched = new Set([...known.keys(), ...ranked.map(({ id }) => id)]);
  const active = new Set(activeIn(lifted.hits));
  const bearing = open.filter(
    ({ earlierId, laterId, proposed }) =>
      matched.has(earlierId) && (active.has(laterId) || (proposed && active.has(earlierId))),
  );
  await load(bearing.flatMap(({ earlierId, laterId }) => [earlierId, laterId]));
  const challenges = bearing.filter(({ earlierId, laterId, proposed }) => {
    const [earlier, later] = [known.get(earlierId), known.get(laterId)];
    if (earlier?.status !== "ACTIVE" || later?.status !== "ACTIVE") return false;
    // A mere guess mustn't put how to drain a service above how to restart it, when that is asked.
    return proposed || !namesOnly(query, later.content, earlier.content);
  });
  const shown = [...challenges, ...lifted.links];

  return (lift ? withProvenFirst(lifted.hits, challenges, links, known) : hits)
    .slice(0, limit)
    .map((hit) => ({
      ...hit,
      past:
        hit.past ||
        (past &&
          links.some(
            ({ earlierId, restates, likelihood }) =>
              earlierId === hit.memory.id && (restates || likelihood >= PROBABLE),
          )),
      newer: newerThan(hit.memory.id, shown).flatMap((id) => known.get(id) ?? []),
    }));
}

function activeIn(hits: RecallHit[]): string[] {
  return hits.flatMap(({ memory }) => (memory.status === "ACTIVE" ? memory.id : []));
}

/** The hits with the confident updates above them, and the links that their `newer` is then drawn from. */
function withLifted(
  hits: RecallHit[],
  links: UpdateLink[],
  known: ReadonlyMap<string, Memory>,
  { query, ranked }: Asking,
): { hits: RecallHit[]; links: UpdateLink[] } {
  const hitOf = new Map(hits.map((hit) => [hit.memory.id, hit]));
  const contents = new Map([...known].map(([id, { content }]) => [id, content]));
  const follows = (id: string, thanId: string): boolean => {
    const [one, other] = [known.get(id), known.get(thanId)];
    return one !== undefined && other !== undefined && isLater(one, other);
  };

  let shown = links;
  const ordered = hits.flatMap((hit, place) => {
    const { memory, score, explanation } = hit;
    // Below the best hit, which the scorer was trained on, only a restatement is sure enough.
    const usable = place === 0 ? links : links.filter(({ restates }) => restates);
    if (!usable.some(({ earlierId }) => earlierId === memory.id)) return [hit];
    const matches = uniqBy([{ id: memory.id, score }, ...ranked], ({ id }) => id);
    const lifted = updatesToLift({ question: query, matches, links: usable, contents }).flatMap(
      (id): RecallHit | [] => {
        const [update, own] = [known.get(id), hitOf.get(id)];
        const outcomes = own?.explanation.outcomes ?? 1;
        // An author can't push aside by a guess what its tier couldn't supersede.
        if (!update || !reaches(update.author.trust ?? "ADMIN", memory.author.trust ?? "ADMIN"))
          return [];
        // Nor does a guess outrank experience: an update that has failed more stays below.
        if (outcomes < Math.min(1, explanation.outcomes)) return [];
        return {
          ...hit,
          memory: update,
          contested: own?.contested ?? false,
          score: score * (outcomes / explanation.outcomes),
          explanation: { ...explanation, outcomes },
        };
      },
    );
    const laterId = lifted[0]?.memory.id;
    if (laterId && place === 0)
      shown = withRivalsOf({ earlierId: memory.id, laterId }, links, follows);
    return [...lifted, hit];
  });
  return { hits: uniqBy(ordered, ({ memory }) => memory.id), links: shown };
}

/** Puts each proven memory above the first of its updates, or of theirs, with that one's score. */
function withProvenFirst(
  hits: RecallHit[],
  challenges: Challenge[],
  links: UpdateLink[],
  known: ReadonlyMap<string, Memory>,
): RecallHit[] {
  const hitOf = new Map(hits.map((hit) => [hit.memory.id, hit]));
  const outranked = challenges.filter((challenge) => challenge.outranked);
  const onward = links.filter(({ restates, likelihood }) => restates || likelihood >= PROBABLE);
  const ordered = hits.flatMap((hit) => {
    const { id } = hit.memory;
    const above = outranked
      .filter(({ laterId }) => laterId === id || newerThan(laterId, onward).includes(id))
      .flatMap(({ earlierId, proposed }) => {
        const memory = known.get(earlierId);
        const contested = hitOf.get(earlierId)?.contested ?? proposed;
        return memory ? { ...hit, memory, contested } : [];
      });
    return [...above, hit];
  });
  return uniqBy(ordered, ({ memory }) => memory.id);
}

/** The proposed updates of these memories, and the proven memories that they are proposed or probable updates of. */
function challengesTo(tx: SqlTx, ids: string[], asOf: Date | undefined): Promise<Challenge[]> {
  if (ids.length === 0) return Promise.resolve([]);
  const proven = (id: Sql): Sql =>
    sql`EXISTS (SELECT FROM memories m WHERE m.id = ${id} AND ${PROVEN})`;
  const open = asOf
    ? sql`r.created_at <= ${asOf} AND coalesce(r.closed_at > ${asOf}, true)`
    : sql`r.status = 'OPEN'`;
  return tx.$queryRaw`
    SELECT * FROM (
      SELECT earlier AS "earlierId", later AS "laterId", likelihood, proposed,
             ${proven(sql`pair.earlier`)} AND NOT ${proven(sql`pair.later`)} AS outranked
      FROM (
        SELECT r.rival_id, r.memory_id, 1::float8, true FROM reviews r
        WHERE (r.memory_id = ANY (${ids}::uuid[]) OR r.rival_id = ANY (${ids}::uuid[])) AND r.kind = 'CONFLICT' AND ${open}
        UNION ALL
        SELECT u.earlier_id, u.later_id, u.likelihood, false FROM likely_updates u
        WHERE u.later_id = ANY (${ids}::uuid[]) AND ${probable(asOf)}
      ) pair (earlier, later, likelihood, proposed) OFFSET 0
    ) judged WHERE proposed OR outranked ORDER BY proposed DESC, likelihood DESC`;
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
