import { sql, type Sql, type SqlTx } from "@memhub/db";
import type { Keywords } from "@memhub/text";
import type { SqlChange } from "../kernel/hub.js";
import type { Embedding, VectorSpace } from "./embeddings.js";

export const EMBED_BACKLOG = "embed-backlog";

/**
 * Reports of outcomes are left out of every index. They outnumber what they are about and repeat its
 * words, so the more a memory was used, the less those words would count.
 */
export const INDEXED: Sql = sql`m.type <> 'OUTCOME'`;

/** A statement for each, because a vector goes in binary only as a parameter of its own. */
export function addPassages(tx: SqlTx, memoryId: string, { space, vectors }: Embedding): void {
  for (const [index, vector] of vectors.entries()) {
    tx.$post(sql`
      INSERT INTO passages (memory_id, ordinal, space, embedding)
      VALUES (${memoryId}::uuid, ${index + 1}::int, ${space}, ${vector}::vector)`);
  }
}

/** Makes a memory findable by keyword at once, and by meaning at once or through a job. */
export async function addToIndex(
  { hub, tx, by }: SqlChange,
  memoryId: string,
  { keywords, embedding }: { keywords: Keywords; embedding: Embedding | null },
): Promise<void> {
  const { frequencies, termCount } = keywords;
  if (embedding) addPassages(tx, memoryId, embedding);
  tx.$post(sql`
    INSERT INTO postings (memory_id, term, frequency, term_count)
    SELECT ${memoryId}::uuid, term, frequency, ${termCount}::int
    FROM unnest(${[...frequencies.keys()]}::text[], ${[...frequencies.values()]}::int[])
      AS posting (term, frequency)`);
  if (!embedding && hub.config.embedder.kind !== "none") {
    await hub.db.jobs.add(tx, EMBED_BACKLOG, by.tenant.id, { tenantId: by.tenant.id });
  }
}

export async function removeFromIndex(tx: SqlTx, memoryId: string): Promise<void> {
  await tx.$executeRaw`
    WITH by_meaning AS (DELETE FROM passages WHERE memory_id = ${memoryId})
    DELETE FROM postings WHERE memory_id = ${memoryId}`;
}

/** A stored memory's first passage in this space, which is all that `findRelated` looks at. */
export async function openingOf(
  tx: SqlTx,
  memoryId: string,
  space: VectorSpace,
): Promise<Embedding | null> {
  const [row] = await tx.$queryRaw<{ vector: number[] }[]>`
    SELECT embedding::text::json AS vector FROM passages
    WHERE memory_id = ${memoryId} AND ordinal = 1 AND space = ${space.space}`;
  return row ? { ...space, vectors: [Float32Array.from(row.vector)] } : null;
}
