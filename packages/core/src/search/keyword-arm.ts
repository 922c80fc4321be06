import { raw, sql, type Sql, type SqlTx } from "@memhub/db";
import { askedTermsOf, type Keywords } from "@memhub/text";
import { sumBy } from "es-toolkit";
import type { Sight } from "../store/sight.js";
import { ARM_DEPTH, CANDIDATE_COLUMNS, joinEligible, type Candidate } from "./arm.js";
import { countEligible, idsOf, isAmong, VERY_FEW } from "./breadth.js";
import {
  areWhole,
  corpusOf,
  countHolders,
  postingsOf,
  type Corpus,
  type CountedTerm,
} from "./corpus.js";

const K1 = 0.9;
const B = 0.4;
/** The rarest terms find the matches: so many of them, and more for as long as their postings fit. */
const LEADING = { terms: 2, postings: 3_000 };
/** The commoner terms then add to the scores of so many matches. */
const SHORTLIST = 3 * ARM_DEPTH;

export interface KeywordMatch extends Candidate {
  bm25: number;
  /** The share of the question's words that the memory has, each weighed by its rarity. */
  coverage: number;
}

type SeenCorpus = Corpus & { sight: Sight };

/** BM25. Its term statistics span the tenant, whoever asks; the matches are the caller's own. */
export async function matchKeywords(
  tx: SqlTx,
  tenantId: string,
  question: string,
  eligible: Sql,
  sight: Sight,
  mostPostings: number = LEADING.postings,
): Promise<KeywordMatch[]> {
  const asked = askedTermsOf(question);
  if (asked.length === 0) return [];
  const [sized, terms] = await Promise.all([
    corpusOf(tx, tenantId),
    countHolders(tx, tenantId, asked, sight),
  ]);
  const corpus = { ...sized, sight };
  const held = terms.filter(({ holders }) => holders > 0);
  if (held.length === 0) return [];
  const allWeight = terms.reduce((sum, term) => sum + idfOf(term, corpus), 0);

  const best = (scored: Sql): Promise<KeywordMatch[]> => tx.$queryRaw`
    SELECT ${CANDIDATE_COLUMNS}, bm25, matched / ${allWeight}::float8 AS coverage
    FROM (${scored} ORDER BY bm25 DESC, memory_id DESC OFFSET 0) scored
    ${joinEligible(sql`scored.memory_id`, eligible)}
    ORDER BY bm25 DESC, memory_id DESC LIMIT ${raw(`${ARM_DEPTH}`)}`;

  let postings = 0;
  const leading = held.filter(
    ({ holders }, place) => (postings += holders) <= mostPostings || place < LEADING.terms,
  );
  // Most postings may be of memories that the caller can't read, and aren't worth adding up.
  const readable = await countEligible(tx, eligible);
  if (postings > readable) {
    return best(scores(weighed(held, corpus, onlyOf(idsOf(eligible), readable, held))));
  }
  if (leading.length < held.length) {
    const matches = await best(shortlisted(leading, held.slice(leading.length), corpus, eligible));
    if (matches.length === ARM_DEPTH) return matches;
  }
  return best(scores(weighed(held, corpus)));
}

/** The same scores for texts that aren't in the index. */
export async function scoreKeywords(
  tx: SqlTx,
  tenantId: string,
  question: string,
  texts: readonly Keywords[],
  sight: Sight,
): Promise<Pick<KeywordMatch, "bm25" | "coverage">[]> {
  const [corpus, terms] = await Promise.all([
    corpusOf(tx, tenantId),
    countHolders(tx, tenantId, askedTermsOf(question), sight),
  ]);
  const allWeight = sumBy(terms, (term) => idfOf(term, corpus));
  return texts.map(({ frequencies, termCount }) => {
    const damping = K1 * (1 - B + (B * termCount) / corpus.meanLength);
    const counts = [...frequencies];
    const held = terms.flatMap((term) => {
      const times = sumBy(counts, ([each, n]) => (each >= term.first && each <= term.last ? n : 0));
      return times > 0 ? [{ idf: idfOf(term, corpus), times }] : [];
    });
    return {
      bm25: sumBy(held, ({ idf, times }) => (idf * times * (K1 + 1)) / (times + damping)),
      coverage: sumBy(held, ({ idf }) => idf / allWeight),
    };
  });
}

function idfOf({ weight, holders }: CountedTerm, { size }: Corpus): number {
  return weight * Math.log(1 + (Math.max(size - holders, 0) + 0.5) / (holders + 0.5));
}

/** A row for each posting of the terms, with its part of the memory's score. */
function weighed(terms: readonly CountedTerm[], corpus: SeenCorpus, where?: Sql): Sql {
  return sql`
    SELECT memory_id, idf AS matched, idf * frequency * ${K1 + 1}::float8
      / (frequency + ${K1 * (1 - B)}::float8 + ${(K1 * B) / corpus.meanLength}::float8 * term_count) AS bm25
    FROM unnest(
      ${terms.map(({ first }) => first)}::text[], ${terms.map(({ last }) => last)}::text[],
      ${terms.map((term) => idfOf(term, corpus))}::float8[]
    ) AS asked (first, last, idf), LATERAL (${postingsOf(terms, corpus.sight, where)} OFFSET 0) posting`;
}

/**
 * Keeps the terms' postings to `count` memories. An array is tested inside the index, which skips
 * what lies between its ids; but PostgreSQL 16 searches once for each id, and a root's whole range.
 */
function onlyOf(ids: Sql, count: number, terms: readonly CountedTerm[]): Sql {
  return count <= VERY_FEW && areWhole(terms)
    ? sql`memory_id = ANY (ARRAY(${ids}))`
    : isAmong(sql`memory_id`, ids);
}

function scores(parts: Sql): Sql {
  return sql`
    SELECT memory_id, sum(matched) AS matched, sum(bm25) AS bm25 FROM (${parts}) part GROUP BY memory_id`;
}

function shortlisted(
  leading: readonly CountedTerm[],
  others: readonly CountedTerm[],
  corpus: SeenCorpus,
  eligible: Sql,
): Sql {
  const listed = onlyOf(sql`SELECT memory_id FROM listed`, SHORTLIST, others);
  return scores(sql`
    WITH listed AS MATERIALIZED (
      SELECT led.*
      FROM (${scores(weighed(leading, corpus))} ORDER BY bm25 DESC, memory_id DESC OFFSET 0) led
      ${joinEligible(sql`led.memory_id`, eligible)} LIMIT ${raw(`${SHORTLIST}`)})
    TABLE listed UNION ALL ${weighed(others, corpus, listed)}`);
}
