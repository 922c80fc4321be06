import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { createEmbedder } from "@memhub/models";
import pg from "pg";
import type { Scratch } from "../hub/scratch.js";

/** The least that each job can cost: the hub's model, and one statement on a table with one index. */
export interface Floor {
  write: (texts: string[]) => Promise<unknown>;
  recall: (question: string) => Promise<unknown>;
  close: () => Promise<void>;
}

interface Session {
  query(statement: string, values?: unknown[]): Promise<unknown>;
  close(): Promise<void>;
}

export async function openFloor(scratch: Scratch): Promise<Floor> {
  const embedder = createEmbedder({ kind: "local", cacheDir: process.env.MEMHUB_MODEL_CACHE });
  const model = await embedder.settled();
  if (model.state !== "ready") throw new Error("The floor has no embedding model.");

  const session = await connect(scratch);
  await session.query("CREATE EXTENSION IF NOT EXISTS vector");
  await session.query(`CREATE TABLE floor (content text, embedding vector(${model.dimensions}))`);
  await session.query("CREATE INDEX ON floor USING hnsw (embedding vector_ip_ops)");

  return {
    async write(texts) {
      const vectors = await embedder.embedPassages(texts, "write");
      return session.query(
        "INSERT INTO floor SELECT text, vector::vector FROM unnest($1::text[], $2::text[]) AS row (text, vector)",
        [texts, vectors.map(asText)],
      );
    },
    async recall(question) {
      const embedded = await embedder.embedQuery(question);
      return session.query("SELECT content FROM floor ORDER BY embedding <#> $1 LIMIT 10", [
        asText(embedded.vector),
      ]);
    },
    async close() {
      await embedder.close();
      await session.close();
    },
  };
}

/** An embedded hub has its database to itself, so the floor gets another of the same kind. */
async function connect({ databaseUrl, folder }: Scratch): Promise<Session> {
  if (!databaseUrl) return PGlite.create(join(folder, "floor"), { extensions: { vector } });
  const pool = new pg.Pool({ connectionString: databaseUrl });
  return { query: (statement, values) => pool.query(statement, values), close: () => pool.end() };
}

function asText(embedding: Float32Array): string {
  return `[${embedding.join()}]`;
}
