import { raw, sql, type Sql, type SqlTx } from "@memhub/db";
import type { Keywords } from "@memhub/text";
import { sumBy, uniqBy } from "es-toolkit";
import type { Caller } from "../kernel/actors.js";
import { shownPostings, sightOf, type Sight } from "../store/sight.js";
import { ARM_DEPTH, CANDIDATE_COLUMNS, joinEligible, type Candidate } from "./arm.js";
import { countEligible, idsOf, isAmong, VERY_FEW } from "./breadth.js";
import { weighTerms, type Corpus, type WeighedTerm } from "./corpus.js";

/** Low, because having a word at all says more of a memory than repeating it does. */
const K1 = 0.4;
const B = 0.6;
/** The rarest terms find the matches: so many of them, and more for as long as their postings fit. */
const LEADING = { terms: 2, postings: 3_000 };
/** The commoner terms then add to the scores of so many matches. */
const SHORTLIST = 3 * ARM_DEPTH;

export interface KeywordMatch extends Candidate {
  /** About 1 for a memory of average length that has each of the question's words once. */
  bm25: number;
  /** The share of the question's words that the memory has, each weighed by its rarity. */
  coverage: number;
  /** The question's terms that it has. */
  terms?: WeighedTerm[];
}

/** A sum of doubles is exact up to so many bits, each of which stands for a term. */
const BITS = 52;

type SeenCorpus = Corpus & { sight: Sight; bitOf: (term: WeighedTerm) => number };

/** BM25. Its term statistics span the tenant, whoever asks; the matches are the caller's own. */
export async function matchKeywords(
  tx: SqlTx,
  caller: Caller,
  question: string,
  eligible: Sql,
  mostPostings: number = LEADING.postings,
): Promise<KeywordMatch[]> {
  const sight = sightOf(caller);
  const { terms, corpus: sized } = await weighTerms(tx, caller.tenant.id, question, sight);
  const held = terms.filter(({ holders }) => holders > 0);
  if (held.length === 0) return [];
  const marked = held.slice(0, BITS);
  const bitOf = (term: WeighedTerm): number =>
    marked.includes(term) ? 2 ** marked.indexOf(term) : 0;
  const corpus = { ...sized, sight, bitOf };

  const best = async (scored: Sql): Promise<KeywordMatch[]> => {
    const rows = await tx.$queryRaw<(KeywordMatch & { bits: number })[]>`
      SELECT ${CANDIDATE_COLUMNS}, bm25, coverage, bits
      FROM (${scored} ORDER BY bm25 DESC, memory_id DESC OFFSET 0) scored
      ${joinEligible(sql`scored.memory_id`, eligible)}
      ORDER BY bm25 DESC, memory_id DESC LIMIT ${raw(`${ARM_DEPTH}`)}`;
    for (const row of rows)
      row.terms = marked.filter((_, at) => Math.floor(row.bits / 2 ** at) % 2);
    return rows;
  };

  let postings = 0;
  const leading = held.filter(
    ({ holders }, place) => (postings += holders) <= mostPostings || place < LEADING.terms,
  );
  // Most postings may be of memories that the caller can't read, and aren't worth adding up.
  const readable = await countEligible(tx, caller, eligible);
  if (postings > readable) {
    return best(scores(weighed(held, corpus, onlyOf(idsOf(eligible), readable))));
  }
  if (leading.length < held.length) {
    const matches = await best(shortlisted(leading, held.slice(leading.length), corpus, eligible));
    if (matches.length === ARM_DEPTH) return matches;
  }
  return best(scores(weighed(held, corpus)));
}

/** The share of the question's words that the matches have between them. */
export function jointCoverage(matches: readonly KeywordMatch[]): number {
  const terms = uniqBy(
    matches.flatMap(({ terms = [] }) => terms),
    ({ term }) => term,
  );
  return Math.min(
    1,
    sumBy(terms, ({ share }) => share),
  );
}

/** The same scores for texts that aren't in the index. */
export async function scoreKeywords(
  tx: SqlTx,
  tenantId: string,
  question: string,
  texts: readonly Keywords[],
  sight: Sight,
): Promise<Pick<KeywordMatch, "bm25" | "coverage">[]> {
  const { terms, corpus } = await weighTerms(tx, tenantId, question, sight);
  return texts.map(({ frequencies, termCount }) => {
    const damping = K1 * (1 - B + (B * termCount) / corpus.meanLength);
    const held = terms.flatMap(({ term, share }) => {
      const times = frequencies.get(term);
      return times ? [{ share, times }] : [];
    });
    return {
      bm25: sumBy(held, ({ share, times }) => (share * times * (K1 + 1)) / (times + damping)),
      coverage: sumBy(held, ({ share }) => share),
    };
  });
}

/** A row for each posting of the terms, with its part of the memory's score. */
function weighed(terms: readonly WeighedTerm[], corpus: SeenCorpus, where: Sql = sql`TRUE`): Sql {
  return sql`
    SELECT memory_id, share AS coverage, bits, share * frequency * ${K1 + 1}::float8
      / (frequency + ${K1 * (1 - B)}::float8 + ${(K1 * B) / corpus.meanLength}::float8 * term_count) AS bm25
    FROM unnest(${terms.map(({ term }) => term)}::text[], ${terms.map(({ share }) => share)}::float8[],
      ${terms.map(corpus.bitOf)}::float8[]) AS asked (word, share, bits),
    LATERAL (
      SELECT memory_id, frequency, term_count FROM ${shownPostings(corpus.sight)}
      WHERE term = asked.word AND ${where} OFFSET 0) posting`;
}

/**
 * Keeps the terms' postings to `count` memories. An array is tested inside the index, which skips
 * what lies between its ids; but PostgreSQL 16 searches once for each id.
 */
function onlyOf(ids: Sql, count: number): Sql {
  return count <= VERY_FEW ? sql`memory_id = ANY (ARRAY(${ids}))` : isAmong(sql`memory_id`, ids);
}

function scores(parts: Sql): Sql {
  return sql`
    SELECT memory_id, sum(coverage) AS coverage, sum(bits) AS bits, sum(bm25) AS bm25
    FROM (${parts}) part GROUP BY memory_id`;
}

function shortlisted(
  leading: readonly WeighedTerm[],
  others: readonly WeighedTerm[],
  corpus: SeenCorpus,
  eligible: Sql,
): Sql {
  const listed = onlyOf(sql`SELECT memory_id FROM listed`, SHORTLIST);
  return scores(sql`
    WITH listed AS MATERIALIZED (
      SELECT led.*
      FROM (${scores(weighed(leading, corpus))} ORDER BY bm25 DESC, memory_id DESC OFFSET 0) led
      ${joinEligible(sql`led.memory_id`, eligible)} LIMIT ${raw(`${SHORTLIST}`)})
    TABLE listed UNION ALL ${weighed(others, corpus, listed)}`);
}
