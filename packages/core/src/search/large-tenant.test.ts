import { sql, type Sql, type Tx } from "@memhub/db";
import { timeAskedIn } from "@memhub/text";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import * as core from "../../test/core.js";
import { startEmbeddingService } from "../../test/embedding-service.js";
import { newTenant, openHub } from "../../test/hub.js";
import { serving } from "../kernel/end-users.js";
import { readableBy } from "../kernel/readable.js";
import { embedQuestion } from "./embeddings.js";
import { findLinked } from "./graph-arm.js";
import { matchKeywords } from "./keyword-arm.js";
import { matchTime } from "./time-arm.js";
import { matchMeaning } from "./vector-arm.js";

const service = await startEmbeddingService();
let hub: core.Hub;
let few: core.Caller;
let many: core.Caller;
let others: core.Caller;

/** Copies of one memory, numbered from 1, a hundredth of a degree apart, each with one keyword. */
async function writeCopies(by: core.Caller, count: number, degrees: number, frequency: number) {
  const { id } = (await core.remember(hub, by, { content: "original @180" })).memory;
  await hub.db.inTenant(
    by.tenant.id,
    (tx) => tx.$executeRaw`
      WITH copies AS (
        INSERT INTO memories
        SELECT copy.* FROM memories m, generate_series(1, ${count}::int) n,
          jsonb_populate_record(m, jsonb_build_object(
            'id', gen_random_uuid(),
            'fingerprint', m.fingerprint || n, 'content', n::text)) copy
        WHERE m.id = ${id}
        RETURNING id, embedded_in, content::int AS n, ${degrees}::float8 + content::int / 100.0 AS angle
      ), by_meaning AS (
        INSERT INTO passages (memory_id, ordinal, space, embedding)
        SELECT id, 1, embedded_in, ARRAY[cosd(angle), sind(angle)]::vector FROM copies
      )
      INSERT INTO postings (memory_id, term, frequency, term_count)
      SELECT id, term, ${frequency}::int, n FROM copies, unnest(ARRAY['kiwi', 'x' || n, 'lime', 'mango']) term
      WHERE term <> 'lime' OR n % 2 = 0`,
  );
}

beforeAll(async () => {
  hub = await openHub({ embedder: service.embedder });
  const { agent } = await newTenant(hub);
  [few, many, others] = [await agent("few"), await agent("many"), await agent("others")];
  // The best matches, by words and by meaning, are for neither of the two.
  await writeCopies(others, 400, 10, 50);
  await writeCopies(many, 1_600, 30, 1);
  await writeCopies(few, 20, 50, 1);
  await hub.db.define("ANALYZE memories, passages, postings");
});
afterAll(() => hub.close().then(service.close));

test.each([
  ["20 memories, by meaning", () => few, "near @0", "similarity"],
  ["20 memories, by keyword", () => few, "kiwi", "bm25"],
  ["1,600 memories, by meaning", () => many, "near @0", "similarity"],
  ["1,600 memories, by keyword", () => many, "kiwi", "bm25"],
] as const)("a caller gets the best of its %s", async (_, caller, query, arm) => {
  const { hits } = await core.recall(hub, caller(), { query, limit: 5 });
  expect(hits.map(({ memory }) => [memory.author.id, memory.content])).toEqual(
    ["1", "2", "3", "4", "5"].map((content) => [caller().id, content]),
  );
  expect(hits.map(({ explanation }) => explanation[arm])).not.toContain(null);
});

test("the index is walked as far as the hits that are asked for", async () => {
  const { hits } = await core.recall(hub, many, { query: "near @0", limit: 100 });
  expect(hits).toHaveLength(100);
});

/** Runs an arm, and returns the plan of the last query that it made. */
function planOf(arm: (tx: Tx) => Promise<unknown>) {
  return hub.db.inTenant(many.tenant.id, async (tx) => {
    const plans: Promise<unknown>[] = [];
    const $queryRaw = (text: string[] | Sql, ...values: unknown[]) => {
      const query = Array.isArray(text) ? sql(text, ...values) : text;
      plans.push(tx.$queryRaw`EXPLAIN (FORMAT JSON) ${query}`);
      return tx.$queryRaw(query);
    };
    await arm({ ...tx, $queryRaw } as unknown as Tx);
    return JSON.stringify((await Promise.all(plans)).at(-1));
  });
}

test("under row-level security, both arms use their indexes", async () => {
  const question = (await embedQuestion(hub, "near @0"))!;
  expect(
    await planOf((tx) => matchMeaning(tx, many, [{ ...question, among: "all" }], readableBy(many))),
  ).toMatch(/"Index Name":"passages_[0-9a-f]{16}"/);
  const plan = await planOf((tx) => matchKeywords(tx, many, "x7", readableBy(many)));
  expect(plan).toMatch(/"Index Cond":"[^"]*term = /);
  expect(plan).not.toMatch(/"Seq Scan"[^}]*"Relation Name":"postings"/);
});

test("with the plan that a recall keeps, a walk reads only the passages near the question", async () => {
  const question = (await embedQuestion(hub, "near @28"))!;
  const read = await hub.db.inRoutine(many.tenant.id, async (tx) => {
    const readSoFar = async () => {
      const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
        SELECT (idx_tup_fetch + seq_tup_read)::int AS count FROM pg_stat_xact_user_tables WHERE relname = 'passages'`;
      return count;
    };
    const before = await readSoFar();
    await matchMeaning(tx, many, [{ ...question, among: "all" }], readableBy(many));
    return (await readSoFar()) - before;
  });
  expect(read).toBeGreaterThanOrEqual(50);
  expect(read).toBeLessThan(1_000);
});

test("the time arm uses its index", async () => {
  const now = new Date();
  const time = await timeAskedIn("what happened last month", { now });
  const moments = { now, asOf: undefined };
  expect(await planOf((tx) => matchTime(tx, many, time, moments, readableBy(many)))).toMatch(
    /"Index Name":"memories_by_time"/,
  );
});

test("a large tenant that the planner takes to be small still gets the vector index", async () => {
  const takeTenantsToBe = (count: number) =>
    hub.db.define(
      `ALTER TABLE passages ALTER tenant_id SET (n_distinct = ${count}); ANALYZE passages`,
    );
  await takeTenantsToBe(500);
  onTestFinished(() => takeTenantsToBe(1));
  const question = (await embedQuestion(hub, "near @0"))!;
  expect(
    await planOf((tx) => matchMeaning(tx, many, [{ ...question, among: "all" }], readableBy(many))),
  ).toMatch(/"Index Name":"passages_[0-9a-f]{16}"/);
});

test.each([
  ["20 memories", () => few, "Quince"],
  ["1,600 memories", () => many, "Medlar"],
])("the graph leads to a caller's own among its %s", async (_, caller, name) => {
  const write = (by: core.Caller, content: string) => core.remember(hub, by, { content });
  const [seed, ...own] = [
    await write(caller(), `The ${name} service depends on ${name}-db.`),
    await write(caller(), `${name}-db is owned by the ${name}wood team.`),
    await write(caller(), `Page the ${name}wood team at night.`),
  ].map(({ memory }) => memory.id);
  await write(others, `The ${name} service depends on hidden-db.`);
  const linked = await hub.db.inTenant(caller().tenant.id, (tx) =>
    findLinked(tx, caller(), [{ id: seed!, strength: 1 }], readableBy(caller())),
  );
  expect(linked.map(({ id, hops }) => [id, hops])).toEqual(own.map((id, at) => [id, at + 1]));
});

test("an unknown word is mended through the index too", async () => {
  const question = "reimbursment";
  const plan = await planOf((tx) => matchKeywords(tx, many, question, readableBy(many)));
  expect(plan).toMatch(/"Index Cond":"[^"]*term = ANY /);
  expect(plan).not.toMatch(/"Seq Scan"[^}]*"Relation Name":"postings"/);
});

test.each([
  ["an exact search", () => few],
  ["the index", () => many],
])("%s compares with a memory's closest passage and with its first", async (_, caller) => {
  const content = `It opens @190 here. ${"And it goes on. ".repeat(60)}It ends @250 there.`;
  const { id } = (await core.remember(hub, caller(), { content })).memory;
  const { hits } = await core.recall(hub, caller(), { query: "near @250" });
  expect(hits.find(({ memory }) => memory.id === id)?.explanation).toMatchObject({
    similarity: expect.closeTo(1),
    openingSimilarity: expect.closeTo(0.5),
  });
});

test.each([
  ["20 memories", () => few],
  ["1,600 memories", () => many],
])("common terms add to the rarer ones' matches as in a full search, among %s", async (_, who) => {
  const search = (mostPostings: number) =>
    hub.db.inTenant(who().tenant.id, async (tx) => {
      const question = "kiwi lime mango x7";
      const matches = await matchKeywords(tx, who(), question, readableBy(who()), mostPostings);
      return matches.map(({ id, bm25, coverage }) => [id, bm25.toFixed(6), coverage.toFixed(6)]);
    });
  const full = await search(Infinity);
  expect(full.length).toBeGreaterThanOrEqual(20);
  expect(await search(100)).toEqual(full);
});

test("one end user's memories are found by index, although most memories are nobody's", async () => {
  await hub.db.inTenant(
    others.tenant.id,
    (tx) => tx.$executeRaw`UPDATE memories SET end_user = content WHERE author_id = ${others.id}`,
  );
  await hub.db.define("ANALYZE memories");
  const caller = serving(others, "7");
  const plan = await planOf((tx) => matchKeywords(tx, caller, "kiwi", readableBy(caller)));
  expect(plan).toMatch(/"Index Name":"memories_serving"/);
});

test("beside many shared memories, an end user's own are compared one by one, and the shared are counted once", async () => {
  const question = (await embedQuestion(hub, "near @28"))!;
  const own = await core.remember(hub, many, { content: "seat @27", endUser: "ann" });
  await core.remember(hub, many, { content: "seat @27", endUser: "bob" });
  const search = (endUser: string) =>
    hub.db.inTenant(many.tenant.id, async (tx) => {
      const statements: string[] = [];
      const $queryRaw = (text: string[] | Sql, ...values: unknown[]) => {
        const query = Array.isArray(text) ? sql(text, ...values) : text;
        statements.push(query.text);
        return tx.$queryRaw(query);
      };
      const caller = serving(many, endUser);
      const probes = [{ ...question, among: "all" as const }];
      const spied = { ...tx, $queryRaw } as unknown as Tx;
      return { matches: await matchMeaning(spied, caller, probes, readableBy(caller)), statements };
    });

  await search("bob");
  const { matches, statements } = await search("ann");
  expect(statements).toEqual([
    expect.stringMatching(/count\(\*\).*m\.end_user = /s),
    expect.stringMatching(/m\.end_user IS NULL.*ORDER BY p\.embedding/s),
    expect.stringMatching(/m\.end_user = .*ORDER BY similarity/s),
  ]);
  expect(matches[0]?.id).toBe(own.memory.id);
  expect(matches.filter((match) => match.own)).toHaveLength(1);
  expect(matches).toHaveLength(50);
});
