import { raw, sql, type Sql, type SqlTx } from "@memhub/db";
import { askedTermsOf, askedWordsOf, slipsFrom, type AskedWord } from "@memhub/text";
import { sumBy, uniq } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { shownPostings, type Sight } from "../store/sight.js";
import { INDEXED } from "./indexing.js";

export interface Corpus {
  size: number;
  meanLength: number;
}

export interface WeighedTerm {
  term: string;
  /** How many of the tenant's memories have it. */
  holders: number;
  /** Its part of the question, by its rarity. A question's shares add up to 1. */
  share: number;
}

/** Counting many rows is slow, and a minute's writes barely move such a count. */
const CACHED_FROM = { size: 1_000, holders: 200 };
const corpora = new LRUCache<string, Corpus>({ max: 10_000, ttl: 60_000 });
const commonTerms = new LRUCache<string, number>({ max: 50_000, ttl: 60_000 });
/** So many of a question's unknown words are mended, each into so many terms. */
const MENDED = { words: 3, terms: 4 };

export async function corpusOf(tx: SqlTx, tenantId: string): Promise<Corpus> {
  const cached = corpora.get(tenantId);
  if (cached) return cached;
  const [corpus] = await tx.$queryRaw<[Corpus]>`
    SELECT count(*)::int AS size, greatest(avg(term_count), 1)::float8 AS "meanLength"
    FROM memories m WHERE ${INDEXED}`;
  if (corpus.size >= CACHED_FROM.size) corpora.set(tenantId, corpus);
  return corpus;
}

/** The terms by which a question is looked for, rarest first. Their statistics span the tenant. */
export async function weighTerms(
  tx: SqlTx,
  tenantId: string,
  question: string,
  sight: Sight,
): Promise<{ corpus: Corpus; terms: WeighedTerm[] }> {
  const words = askedWordsOf(question);
  const asked = uniq(words.flatMap(({ term, pieces }) => [term, ...pieces]));
  const [corpus, counted] = await Promise.all([
    corpusOf(tx, tenantId),
    countHolders(tx, tenantId, asked, sight),
  ]);
  const unknown = words
    .filter(({ term, mistyped, unfinished }) => !counted.get(term) && (mistyped ?? unfinished))
    .slice(0, MENDED.words);
  const meant = await Promise.all(unknown.map((word) => termsMeantBy(tx, word, sight)));
  const holders = new Map([...counted, ...meant.flatMap((each) => [...each])]);

  const terms = askedTermsOf(
    words,
    (term) => Boolean(holders.get(term)),
    (word) => [...(meant[unknown.indexOf(word)]?.keys() ?? [])],
  ).map(({ term, weight }) => {
    const held = holders.get(term) ?? 0;
    return { term, holders: held, share: weight * rarityOf(held, corpus) };
  });
  const total = sumBy(terms, ({ share }) => share);
  return {
    corpus,
    terms: terms
      .map((term) => ({ ...term, share: term.share / total }))
      .toSorted((a, b) => a.holders - b.holders),
  };
}

/** A term that no memory has counts as the rarest of those that one has. */
function rarityOf(holders: number, { size }: Corpus): number {
  const held = Math.max(1, holders);
  return Math.log(1 + (Math.max(size - held, 0) + 0.5) / (held + 0.5));
}

async function countHolders(
  tx: SqlTx,
  tenantId: string,
  terms: readonly string[],
  sight: Sight,
): Promise<Map<string, number>> {
  const keyOf = (term: string): string => `${tenantId} ${sight} ${term}`;
  const holders = new Map(terms.map((term) => [term, commonTerms.get(keyOf(term)) ?? 0]));
  const wanted = terms.filter((term) => !holders.get(term));
  if (wanted.length === 0) return holders;
  const rows = await tx.$queryRaw<{ asked: string; count: number }[]>`
    SELECT asked, (SELECT count(*)::int FROM ${shownPostings(sight)} WHERE term = asked)
    FROM unnest(${wanted}::text[]) asked`;
  for (const { asked, count } of rows) {
    holders.set(asked, count);
    if (count >= CACHED_FROM.holders) commonTerms.set(keyOf(asked), count);
  }
  return holders;
}

/** With their holders, the terms that the word is the start of or, failing that, one slip away from. */
async function termsMeantBy(
  tx: SqlTx,
  { mistyped, unfinished }: AskedWord,
  sight: Sight,
): Promise<Map<string, number>> {
  const held = (condition: Sql): Promise<{ term: string; count: number }[]> => tx.$queryRaw`
    SELECT term, count(*)::int FROM ${shownPostings(sight)} WHERE ${condition}
    GROUP BY term ORDER BY term LIMIT ${raw(`${MENDED.terms}`)}`;
  const [finished, mended] = await Promise.all([
    // `{` follows `z`, and a start that a digit or a dash goes on from is an identifier's.
    unfinished ? held(sql`term >= ${`${unfinished}a`} AND term < ${`${unfinished}{`}`) : [],
    mistyped ? held(sql`term = ANY (${slipsFrom(mistyped)}::text[])`) : [],
  ]);
  return new Map((finished.length > 0 ? finished : mended).map(({ term, count }) => [term, count]));
}
