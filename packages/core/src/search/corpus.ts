import { sql, type Sql, type SqlTx } from "@memhub/db";
import type { AskedTerm } from "@memhub/text";
import { LRUCache } from "lru-cache";
import { shownPostings, type Sight } from "../store/sight.js";
import { INDEXED } from "./indexing.js";

export interface Corpus {
  size: number;
  meanLength: number;
}

export interface CountedTerm extends AskedTerm {
  /** How many of the tenant's memories have it. */
  holders: number;
}

/** Counting many rows is slow, and a minute's writes barely move such a count. */
const CACHED_FROM = { size: 1_000, holders: 200 };
const corpora = new LRUCache<string, Corpus>({ max: 10_000, ttl: 60_000 });
const commonTerms = new LRUCache<string, number>({ max: 50_000, ttl: 60_000 });

/** Whether none of them stands for all the terms with its root. */
export function areWhole(terms: readonly AskedTerm[]): boolean {
  return terms.every(({ first, last }) => first === last);
}

/** One row for each memory that has the term `asked`. */
export function postingsOf(terms: readonly AskedTerm[], sight: Sight, where: Sql = sql`TRUE`): Sql {
  const postings = shownPostings(sight);
  return areWhole(terms)
    ? sql`SELECT memory_id, frequency, term_count FROM ${postings} WHERE term = asked.first AND ${where}`
    : sql`SELECT memory_id, sum(frequency) AS frequency, term_count FROM ${postings}
          WHERE term BETWEEN asked.first AND asked.last AND ${where} GROUP BY memory_id, term_count`;
}

export async function corpusOf(tx: SqlTx, tenantId: string): Promise<Corpus> {
  const cached = corpora.get(tenantId);
  if (cached) return cached;
  const [corpus] = await tx.$queryRaw<[Corpus]>`
    SELECT count(*)::int AS size, greatest(avg(term_count), 1)::float8 AS "meanLength"
    FROM memories m WHERE ${INDEXED}`;
  if (corpus.size >= CACHED_FROM.size) corpora.set(tenantId, corpus);
  return corpus;
}

/** Rarest first. */
export async function countHolders(
  tx: SqlTx,
  tenantId: string,
  terms: readonly AskedTerm[],
  sight: Sight,
): Promise<CountedTerm[]> {
  const keyOf = ({ first, last }: AskedTerm): string => `${tenantId} ${sight} ${first} ${last}`;
  const known = terms.map((term) => commonTerms.get(keyOf(term)) ?? null);
  const counts = await tx.$queryRaw<{ holders: number }[]>`
    SELECT coalesce(known, (SELECT count(*) FROM (${postingsOf(terms, sight)}) posting))::int AS holders
    FROM unnest(
      ${terms.map(({ first }) => first)}::text[], ${terms.map(({ last }) => last)}::text[], ${known}::int[]
    ) WITH ORDINALITY AS asked (first, last, known, place) ORDER BY place`;
  const counted = terms.map((term, place) => {
    const holders = counts[place]?.holders ?? 0;
    if (known[place] === null && holders >= CACHED_FROM.holders)
      commonTerms.set(keyOf(term), holders);
    return { ...term, holders };
  });
  return counted.toSorted((a, b) => a.holders - b.holders);
}
