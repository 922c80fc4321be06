import { allOf, literal, raw, sql, type Sql, type SqlTx } from "@memhub/db";
import { median } from "es-toolkit";
import type { Caller } from "../kernel/actors.js";
import { ARM_DEPTH, CANDIDATE_COLUMNS, joinEligible, type Candidate } from "./arm.js";
import { partsOf, type Part } from "./breadth.js";
import { onCommonScale } from "./calibration.js";
import type { Probe } from "./embeddings.js";

/** A walk of the index costs more the further it goes, and past this it found no more answers. */
export const INDEX_DEPTH: number = ARM_DEPTH / 2;

/** In passages, as by default. A walk also ends where comparing all that is eligible would have been done. */
const LONGEST_WALK = 20_000;

/** The passages of a walk that is stuck are this much closer to each other than to the question. */
const STUCK = 1 / 3;

export interface VectorMatch extends Candidate {
  /** The cosine between the question and the memory's closest passage, on the common scale. */
  similarity: number;
  /** The cosine with its first passage, which mostly says what the whole is about. */
  openingSimilarity: number;
  /** The index found it, so there are more memories than the arm brought. */
  indexed?: true;
}

const AMONG: Record<Probe["among"], Sql[]> = {
  all: [],
  english: [sql`coalesce(m.language, 'english') = 'english'`],
  foreign: [sql`m.language <> 'english'`],
};

/** The closest memories by any of the probes, best first. */
export async function matchMeaning(
  tx: SqlTx,
  caller: Caller,
  probes: readonly Probe[],
  eligible: Sql,
  depth: number = ARM_DEPTH,
  indexDepth: number = Math.min(depth, INDEX_DEPTH),
): Promise<VectorMatch[]> {
  const matches: VectorMatch[] = [];
  for (const probe of probes) {
    for (const part of await partsOf(tx, caller, allOf([eligible, ...AMONG[probe.among]]), depth)) {
      for (const match of await closestTo(tx, probe, part, depth, indexDepth)) {
        match.similarity = onCommonScale(probe.space, match.similarity);
        match.openingSimilarity = onCommonScale(probe.space, match.openingSimilarity);
        matches.push(match);
      }
    }
  }
  const most = matches.some(({ indexed }) => indexed) ? indexDepth : depth;
  return matches.toSorted((a, b) => b.similarity - a.similarity).slice(0, most);
}

async function closestTo(
  tx: SqlTx,
  question: Probe,
  { eligible, count, walk }: Part,
  depth: number,
  indexDepth: number,
): Promise<VectorMatch[]> {
  // The cast and the literal must read as in the partial index, or PostgreSQL won't use it.
  const type = raw(`vector(${question.dimensions})`);
  const distance = sql`p.embedding::${type} <#> ${question.vector}::${type}`;
  const inSpace = sql`p.space = ${literal(question.space)}`;

  const columns = sql`
    ${CANDIDATE_COLUMNS}, -(${distance}) AS similarity,
    -CASE WHEN p.ordinal = 1 THEN ${distance} ELSE (
      SELECT ${distance} FROM passages p WHERE p.memory_id = m.id AND p.ordinal = 1 AND p.space = ${question.space}
    ) END AS "openingSimilarity"`;
  const ofEligible = joinEligible(sql`p.memory_id`, eligible);

  // The index finds passages, so where long memories take most places it is asked for more.
  for (let wanted = indexDepth; walk; wanted *= 4) {
    const walked = await inIndexOrder<Step>(
      tx,
      Math.min(count, LONGEST_WALK),
      sql`
      SELECT ${columns}, -(p.embedding <#> lag(p.embedding) OVER ()) AS "toLast"
      FROM passages p ${ofEligible} WHERE ${inSpace} ORDER BY ${distance} LIMIT ${raw(`${wanted}`)}`,
    );
    // It gives up after a while when few of the rows near the question are eligible.
    if (walked.length < wanted) break;
    // Adding zero keeps the index out of it.
    const nearest = isStuck(walked, question.space)
      ? await tx.$queryRaw<VectorMatch[]>`
        SELECT ${columns} FROM (
          SELECT * FROM passages p
          WHERE ${inSpace} AND ${distance} <= ${-Math.min(...walked.map(({ similarity }) => similarity))}::float8
          ORDER BY (${distance}) + 0 OFFSET 0
        ) p ${ofEligible} LIMIT ${raw(`${wanted}`)}`
      : walked;
    const memories = bestOfEach(nearest);
    if (memories.length < indexDepth / 2) continue;
    return memories.slice(0, depth).map((match) => Object.assign(match, { indexed: true }));
  }
  return tx.$queryRaw`
    SELECT ${CANDIDATE_COLUMNS}, closest.*
    FROM memories m, LATERAL (
      SELECT max(cosine) AS similarity, max(cosine) FILTER (WHERE ordinal = 1) AS "openingSimilarity"
      FROM (
        SELECT ordinal, -(${distance}) AS cosine FROM passages p
        WHERE p.memory_id = m.id AND ${inSpace} OFFSET 0
      ) passage
    ) closest
    WHERE ${eligible} AND similarity IS NOT NULL
    ORDER BY similarity DESC, m.id DESC LIMIT ${depth}`;
}

/** A passage that the index found, and its cosine with the one before. */
type Step = VectorMatch & { toLast: number | null };

/**
 * Whether the walk ended among look-alikes, such as the lines of a log, that the question isn't about.
 * They link only to each other, so the index can't reach a distinct memory beside them, however close.
 */
function isStuck(steps: readonly Step[], space: string): boolean {
  const usual = (cosines: number[]): number => onCommonScale(space, median(cosines));
  const toEachOther = usual(steps.flatMap(({ toLast }) => toLast ?? []));
  return toEachOther - usual(steps.map(({ similarity }) => similarity)) > STUCK;
}

/** Until its statistics have caught up with a tenant, the planner would sort all its passages instead. */
function inIndexOrder<Row>(tx: SqlTx, mostSteps: number, query: Sql): Promise<Row[]> {
  tx.$post(sql`
    SELECT set_config('enable_sort', 'off', true), set_config('hnsw.max_scan_tuples', ${mostSteps}, true)`);
  const rows = tx.$queryRaw<Row[]>(query);
  tx.$post(sql`SET LOCAL enable_sort = on`);
  return rows;
}

function bestOfEach(passages: VectorMatch[]): VectorMatch[] {
  const worstFirst = passages.toSorted((a, b) => a.similarity - b.similarity);
  const best = new Map(worstFirst.map((passage) => [passage.id, passage]));
  return [...best.values()].toSorted((a, b) => b.similarity - a.similarity);
}
