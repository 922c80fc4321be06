import { raw, sql, type Sql, type Tx } from "@memhub/db";
import { ARM_DEPTH, CANDIDATE_COLUMNS, joinEligible, type Candidate } from "./arm.js";
import { askedTermsOf } from "./asked-terms.js";
import { areFew, idsOf } from "./breadth.js";
import { corpusOf, countHolders, postingsOf, type Corpus, type CountedTerm } from "./corpus.js";

const K1 = 0.9;
const B = 0.4;
/** The rarest terms find the matches: so many of them, and more for as long as their postings fit. */
const LEADING = { terms: 2, postings: 3_000 };
/** The commoner terms then add to the scores of so many matches. */
const SHORTLIST = 10 * ARM_DEPTH;
/** Up to this many postings, it is no trouble to look up the memory of each. */
const FEW_POSTINGS = 3 * ARM_DEPTH;

export interface KeywordMatch extends Candidate {
  bm25: number;
  /** The share of the question's words that the memory has, each weighed by its rarity. */
  coverage: number;
}

/** BM25. Its term statistics span the tenant, whoever asks; the matches are the caller's own. */
export async function matchKeywords(
  tx: Tx,
  tenantId: string,
  question: string,
  eligible: Sql,
  mostPostings: number = LEADING.postings,
): Promise<KeywordMatch[]> {
  const asked = askedTermsOf(question);
  if (asked.length === 0) return [];
  const [corpus, terms] = await Promise.all([
    corpusOf(tx, tenantId),
    countHolders(tx, tenantId, asked),
  ]);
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
  if (postings > Math.min(FEW_POSTINGS, mostPostings) && (await areFew(tx, eligible))) {
    return best(scores(weighed(held, corpus, idsOf(eligible))));
  }
  if (leading.length < held.length) {
    const matches = await best(shortlisted(leading, held.slice(leading.length), corpus));
    if (matches.length === ARM_DEPTH) return matches;
  }
  return best(scores(weighed(held, corpus)));
}

function idfOf({ weight, holders }: CountedTerm, { size }: Corpus): number {
  return weight * Math.log(1 + (Math.max(size - holders, 0) + 0.5) / (holders + 0.5));
}

/** A row for each posting of the terms, with its part of the memory's score. */
function weighed(terms: readonly CountedTerm[], corpus: Corpus, among?: Sql): Sql {
  // As an array, the ids are tested inside the index, which skips what lies between them.
  const where = among && sql`memory_id = ANY (ARRAY(${among}))`;
  return sql`
    SELECT memory_id, idf AS matched, idf * frequency * ${K1 + 1}::float8
      / (frequency + ${K1 * (1 - B)}::float8 + ${(K1 * B) / corpus.meanLength}::float8 * term_count) AS bm25
    FROM unnest(
      ${terms.map(({ first }) => first)}::text[], ${terms.map(({ last }) => last)}::text[],
      ${terms.map((term) => idfOf(term, corpus))}::float8[]
    ) AS asked (first, last, idf), LATERAL (${postingsOf(terms, where)} OFFSET 0) posting`;
}

function scores(parts: Sql): Sql {
  return sql`
    SELECT memory_id, sum(matched) AS matched, sum(bm25) AS bm25 FROM (${parts}) part GROUP BY memory_id`;
}

function shortlisted(
  leading: readonly CountedTerm[],
  others: readonly CountedTerm[],
  corpus: Corpus,
): Sql {
  return scores(sql`
    WITH listed AS MATERIALIZED (
      ${scores(weighed(leading, corpus))} ORDER BY bm25 DESC, memory_id DESC LIMIT ${raw(`${SHORTLIST}`)})
    TABLE listed UNION ALL ${weighed(others, corpus, sql`SELECT memory_id FROM listed`)}`);
}
