import { raw, sql, type Sql, type SqlTx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { shownInGraph, sightOf } from "../store/sight.js";
import { asSeen, CANDIDATE_COLUMNS, joinEligible, type Candidate } from "./arm.js";
import { countEligible, idsOf, isAmong } from "./breadth.js";
import { NO_PARTS, type Match } from "./fusion.js";
import { MOST_HOPS } from "./graph.js";
import type { Ranked } from "./ranking.js";

/** The walk starts from the first hits, and what it finds stands below the first few. */
const PLACES = { seeds: 3, kept: 5, all: 10 };
/** How many of a memory's names are followed, and from how many memories the second hop starts. */
const FAN_OUT = { names: 12, onward: 2 };
/** A name that more memories have than this says little about any one of them. */
const MOST_HOLDERS = 16;
/** The share of a link's strength that passes over a second hop. */
const ONWARD = 0.7;
/** In terms. A longer memory is about more than any one of its names, so its links count for less. */
const NOTE_LENGTH = 40;
/** A weaker link would only shuffle hits that are nearly tied. */
const LEAST_STRENGTH = 0.1;

export interface Linking {
  /** A condition on the row `m`, which every memory on the way has to meet. */
  eligible: Sql;
  /** Ranks memories that no other arm found, as the others were ranked. */
  rank: (matches: Match[]) => Ranked[];
}

/**
 * Lifts the memories that share a rare name with the best hits. "Who owns the service that signs
 * webhooks?" finds the service, and the memory about its owner needn't resemble the question at all.
 */
export async function withLinked(
  tx: SqlTx,
  asker: Caller,
  ranked: Ranked[],
  { eligible, rank }: Linking,
): Promise<Ranked[]> {
  const { hops = MOST_HOPS, relevanceFloor } = asker.profile;
  const first = ranked.filter(({ candidate }) => !candidate.superseded).slice(0, PLACES.all);
  // What is of the time asked about keeps its place too.
  const kept = first.filter(({ parts }, place) => place < PLACES.kept || parts.time > 0);
  const [best = 0, ceiling = 0] = [kept[0]?.score, kept.at(-1)?.score];
  const isSpoken = spokenAmong(ranked.map(({ candidate }) => candidate));
  const seeds = kept
    .slice(0, PLACES.seeds)
    .filter(({ candidate }) => !isSpoken(candidate))
    .map(({ id, score }) => ({ id, strength: (score / best) ** 3 }));
  if (hops === 0 || best <= 0 || seeds.length === 0) return ranked;

  const found = asSeen(sightOf(asker), await findLinked(tx, asker, seeds, eligible, hops));
  const links = new Map(
    found
      .filter((each) => each.strength >= LEAST_STRENGTH && !isSpoken(each))
      .map((each) => [each.id, each]),
  );
  const known = new Set(ranked.map(({ id }) => id));
  // A profile's floor holds for each hit, and these have met none.
  const others = relevanceFloor ? [] : [...links.values()].filter(({ id }) => !known.has(id));

  return [...ranked, ...rank(others.map((candidate) => ({ candidate, parts: NO_PARTS })))]
    .map((hit) => {
      const link = links.get(hit.id);
      if (!link || hit.score >= ceiling) return { hit, wanted: Infinity };
      const factor = Object.values(hit.factors).reduce((all: number, each) => all * each, 1);
      const wanted = hit.score + best * link.strength * Math.min(1, factor);
      const score = Math.min(wanted, ceiling);
      const parts = { ...hit.parts, graph: (score - hit.score) / factor, hops: link.hops };
      return { hit: { ...hit, score, parts }, wanted };
    })
    .toSorted((a, b) => b.hit.score - a.hit.score || b.wanted - a.wanted || 0)
    .map(({ hit }) => hit);
}

/** Tells the turns of conversations. Those repeat the same few names, which links nothing. */
function spokenAmong(matches: readonly Candidate[]): (candidate: Candidate) => boolean {
  const hasSpeaker = ({ speaker, assistant }: Candidate): boolean => speaker !== null || assistant;
  const threads = new Set(matches.filter(hasSpeaker).map(({ thread }) => thread));
  return (each) => hasSpeaker(each) || (each.thread !== null && threads.has(each.thread));
}

export interface Linked extends Candidate {
  /** From 0 to 1: higher for a stronger seed, a rarer name and fewer hops. */
  strength: number;
  /** How many shared names lie between it and a seed. */
  hops: number;
}

/** The memories that share a name with a seed, or with the strongest of those. Only eligible ones count. */
export async function findLinked(
  tx: SqlTx,
  caller: Caller,
  seeds: readonly { id: string; strength: number }[],
  eligible: Sql,
  hops: number = MOST_HOPS,
): Promise<Linked[]> {
  const ids = seeds.map(({ id }) => id);
  const sight = sightOf(caller);
  // Most mentions of a common name may be in memories that the caller can't read. They are looked
  // up one by one until gathering all that it can would have been quicker.
  const count = await countEligible(tx, caller, eligible);
  const likely = Number.isFinite(count)
    ? sql`step <= ${Math.floor(count / (2 * FAN_OUT.names))}::int OR ${isAmong(sql`memory_id`, sql`TABLE eligible`)}`
    : sql`TRUE`;
  const focus = sql`least(1, ${NOTE_LENGTH}::float8 / greatest(m.term_count, 1))`;

  const namesIn = (from: Sql): Sql => sql`
    SELECT entity_id, max(start.strength * ${focus}) AS strength
    FROM ${from} ${joinEligible(sql`start.id`, eligible)}, LATERAL (
      SELECT entity_id FROM mentions e WHERE e.memory_id = m.id AND ${shownInGraph(sight, "e")}
      ORDER BY rank LIMIT ${raw(`${FAN_OUT.names}`)}) named
    GROUP BY entity_id`;
  const holdersOf = (names: Sql): Sql => sql`
    SELECT id, max(name.strength * focus / sqrt(holders - 1)) AS strength
    FROM ${names} name, LATERAL (
      SELECT *, count(*) OVER () AS holders FROM (
        SELECT m.id, ${focus} AS focus FROM (
          SELECT memory_id, row_number() OVER () AS step FROM mentions e
          WHERE entity_id = name.entity_id AND ${shownInGraph(sight, "e")}
        ) e ${joinEligible(sql`e.memory_id`, eligible)}
        WHERE ${likely}
        LIMIT ${raw(`${MOST_HOLDERS + 1}`)}) some_of_them) holding
    WHERE holders BETWEEN 2 AND ${MOST_HOLDERS} AND id <> ALL (${ids}::uuid[])
    GROUP BY id`;
  const seeded = sql`unnest(${ids}::uuid[], ${seeds.map(({ strength }) => strength)}::float8[])
    AS start (id, strength)`;
  const onward = sql`(
    SELECT id, strength * ${ONWARD}::float8 AS strength FROM near WHERE ${hops > 1}::boolean
    ORDER BY strength DESC, id DESC LIMIT ${raw(`${FAN_OUT.onward}`)}) start`;

  return tx.$queryRaw`
    WITH eligible AS (${idsOf(eligible)}),
    names AS MATERIALIZED (${namesIn(seeded)}),
    near AS MATERIALIZED (${holdersOf(sql`names`)}),
    further_names AS MATERIALIZED (
      ${namesIn(onward)} HAVING entity_id NOT IN (SELECT entity_id FROM names)),
    far AS (${holdersOf(sql`further_names`)})
    SELECT ${CANDIDATE_COLUMNS}, link.strength, link.hops FROM (
      SELECT *, 1 AS hops FROM near
      UNION ALL SELECT *, 2 FROM far WHERE id NOT IN (SELECT id FROM near)
    ) link ${joinEligible(sql`link.id`, sql`TRUE`)}`;
}
