import { expect, onTestFinished, test } from "vitest";
import * as core from "../../test/core.js";
import { newTenant, openHub } from "../../test/hub.js";

const FACTS = [
  ["Staff may expense one taxi ride after a late shift.", "who pays for my cab home at night?"],
  ["The office kitchen is cleaned on Fridays.", "when does someone tidy the canteen?"],
  ["New hires get a laptop on their first day.", "do newcomers receive a computer?"],
  ["Dogs are welcome on the ground floor.", "can I bring my puppy to work?"],
  ["Salaries are paid on the last weekday of the month.", "when do I get my wages?"],
] as const;

test("distinct memories are found by meaning, though many lines of a log came after them", async () => {
  const hub = await openHub();
  onTestFinished(() => hub.close());
  const agent = await (await newTenant(hub)).agent();
  for (const [content] of FACTS) await core.remember(hub, agent, { content });
  const { memory } = await core.remember(hub, agent, { content: "Build 0 passed." });

  const lines = Array.from({ length: 300 }, (_, n) => [
    `Build ${n * 37} took ${n % 89} s`,
    `Order ${n * 41} was shipped`,
    `Invoice ${n * 43} was paid`,
    `Room ${n} is at ${n % 31} degrees`,
    `Badge ${n * 47} opened door ${n % 13}`,
    `Backup ${n * 53} holds ${n % 97} GB`,
  ]).flat();
  const vectors = await hub.embedder.embedPassages(lines, "write");
  await hub.db.inTenant(
    agent.tenant.id,
    (tx) => tx.$executeRaw`
      WITH line AS MATERIALIZED (
        SELECT gen_random_uuid() AS id, *
        FROM unnest(${lines}::text[], ${vectors.map((each) => `[${each.join()}]`)}::text[]) AS given (text, vector)
      ), copies AS (
        INSERT INTO memories SELECT copy.* FROM memories m, line, jsonb_populate_record(
          m, jsonb_build_object('id', line.id, 'fingerprint', text, 'content', text)) copy
        WHERE m.id = ${memory.id} RETURNING id, embedded_in
      )
      INSERT INTO passages (memory_id, ordinal, space, embedding)
      SELECT id, 1, embedded_in, vector::vector FROM copies JOIN line USING (id)`,
  );

  for (const [content, query] of FACTS) {
    const { hits } = await core.recall(hub, agent, { query });
    expect(hits[0]?.memory.content).toBe(content);
    expect(hits[0]?.explanation.similarity).toBeGreaterThan(0.3);
  }
});
