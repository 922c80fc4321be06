import { allOf, sql, type Sql, type SqlTx } from "@memhub/db";
import { MIN_CANDIDATE_SIMILARITY } from "@memhub/text";
import type { Caller } from "../kernel/actors.js";
import { readableBy } from "../kernel/readable.js";
import type { Memory } from "../store/memory.js";
import { selectReadable, statusAt, withIds } from "../store/rows.js";
import type { Embedding } from "./embeddings.js";
import { matchKeywords } from "./keyword-arm.js";
import { matchMeaning } from "./vector-arm.js";

const MOST_NEIGHBOURS = 8;
/** A longer text is a document, which says too many things to be replaced for one of them. */
const LONGEST_CLAIM = 600;

export type Subject = Pick<Memory, "content" | "scope" | "fleetId" | "project" | "key"> & {
  id?: string;
};

export interface Neighbour {
  memory: Memory;
  similarity: number | null;
}

/** The active memories that a subject could compete with: same project, and nobody else's private. */
export function competingWith(writer: Caller, subject: Subject): Sql {
  return allOf([
    sql`${statusAt(new Date())} = 'ACTIVE'`,
    sql`m.type NOT IN ('RULE', 'OUTCOME')`,
    sql`m.project IS NOT DISTINCT FROM ${subject.project}`,
    sql`m.scope <> 'AGENT' OR m.author_id = ${writer.id}`,
  ]);
}

/** What the writer may read that comes closest to the subject: by meaning, or failing that by words. */
export async function findNeighbours(
  tx: SqlTx,
  writer: Caller,
  subject: Subject,
  embedding: Embedding | null,
): Promise<Neighbour[]> {
  if (subject.content.length > LONGEST_CLAIM) return [];
  const eligible = allOf([
    competingWith(writer, subject),
    readableBy(writer),
    // Two fleets may each have their own truth, and two keys name two things.
    subject.scope === "TEAM"
      ? sql`m.scope <> 'TEAM' OR m.fleet_id = ${subject.fleetId}`
      : sql`TRUE`,
    subject.key ? sql`m.key IS NULL` : sql`TRUE`,
  ]);
  const [vector] = embedding?.vectors ?? [];
  const matches: { id: string; similarity?: number }[] =
    embedding && vector
      ? await matchMeaning(tx, { ...embedding, vector }, eligible, MOST_NEIGHBOURS + 1)
      : await matchKeywords(tx, writer.tenant.id, subject.content, eligible);
  const near = matches
    .filter(({ id, similarity = 1 }) => id !== subject.id && similarity >= MIN_CANDIDATE_SIMILARITY)
    .slice(0, MOST_NEIGHBOURS);
  if (near.length === 0) return [];

  const short = sql`${withIds(near.map(({ id }) => id))} AND length(m.content) <= ${LONGEST_CLAIM}`;
  const memories = await selectReadable(tx, writer, short);
  return near.flatMap(({ id, similarity = null }) =>
    memories.filter((memory) => memory.id === id).map((memory) => ({ memory, similarity })),
  );
}
