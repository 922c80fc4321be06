import { allOf, sql, type Sql } from "@memhub/db";
import {
  languageOf,
  turnOf,
  UPDATE_CANDIDATES,
  UPDATE_THRESHOLDS,
  updateLikelihoods,
} from "@memhub/text";
import type { Caller } from "../kernel/actors.js";
import type { Audience } from "../kernel/audience.js";
import { ofEndUser } from "../kernel/end-users.js";
import type { SqlChange } from "../kernel/hub.js";
import { readableBy } from "../kernel/readable.js";
import { selectionOf } from "../store/fields.js";
import { isLater, type Dated, type Memory } from "../store/memory.js";
import { statusAt, withIds } from "../store/rows.js";
import { comparable, sightOf } from "../store/sight.js";
import { knows, probesOf, type Probe } from "./embeddings.js";
import { matchKeywords } from "./keyword-arm.js";
import { matchMeaning } from "./vector-arm.js";
import type { Embedding } from "./vector-space.js";

/** How many memories a writer, or the language model, is asked to judge. */
export const MOST_RELATED = 5;

/** People come back to a subject all the time, and far less often than a note do they outdate it. */
const SPOKEN_ODDS = 0.1;

/** Markdown that opens with a heading or with front matter. */
const HEADED = /^\s*(?:#{1,6} |---\r?\n)/;

export type Subject = Dated &
  Pick<
    Memory,
    | "content"
    | "type"
    | "title"
    | "supplied"
    | "project"
    | "key"
    | "source"
    | "scope"
    | "fleetId"
    | "thread"
    | "endUser"
    | "role"
    | "speaker"
  >;

/** A memory that the subject may have outdated or, if it is `later`, that may have outdated the subject. */
export interface Related
  extends Dated, Audience, Pick<Memory, "content" | "revision" | "speaker" | "role"> {
  later: boolean;
  likelihood: number;
}

/** The active memories that a subject could compete with: same project and end user, and nobody else's private. */
export function competingWith(
  writer: Caller,
  { project, endUser }: Pick<Memory, "project" | "endUser">,
): Sql {
  return allOf([
    sql`${statusAt(new Date())} = 'ACTIVE'`,
    sql`m.type NOT IN ('RULE', 'OUTCOME')`,
    ofEndUser(endUser),
    sql`m.project IS NOT DISTINCT FROM ${project}`,
    sql`m.scope <> 'AGENT' OR m.author_id = ${writer.id}`,
  ]);
}

/** Likeliest first, among what the writer may read. They are found by meaning, or failing that by words. */
export async function findRelated(
  { hub, tx }: Pick<SqlChange, "hub" | "tx">,
  writer: Caller,
  subject: Subject,
  embedding: Embedding | null,
): Promise<Related[]> {
  const eligible = allOf([
    competingWith(writer, subject),
    readableBy(writer),
    comparable(sightOf(writer)),
    // Two fleets may each have their own truth, and two keys name two things.
    subject.scope === "TEAM"
      ? sql`m.scope <> 'TEAM' OR m.fleet_id = ${subject.fleetId}`
      : sql`TRUE`,
    subject.key ? sql`m.key IS NULL` : sql`TRUE`,
  ]);
  const language = languageOf(subject.content);
  const probes = probesOf(
    language,
    knows(hub.embedder, language) ? openingIn(embedding) : null,
    openingIn(embedding?.multilingual),
  );
  const matches: { id: string; similarity?: number }[] =
    probes.length > 0
      ? await matchMeaning(tx, writer, probes, eligible, UPDATE_CANDIDATES + 1)
      : await matchKeywords(tx, writer, subject.content, eligible);
  const nearest = matches.filter(({ id }) => id !== subject.id).slice(0, UPDATE_CANDIDATES);
  if (nearest.length === 0) return [];

  const rows = await tx.$queryRaw<(Subject & Audience & Pick<Memory, "revision">)[]>`
    SELECT m.id, m.revision, m.supplied, m.created_at AS "createdAt", ${COMPARED} FROM memories m
    WHERE ${withIds(nearest.map(({ id }) => id))} AND ${readableBy(writer)}`;
  const candidates = nearest.flatMap(({ id, similarity = null }) =>
    rows
      .filter((row) => row.id === id)
      .map((row) => ({ ...row, similarity, later: isLater(row, subject) })),
  );
  const odds = turnOf(subject).speaker === null && subject.role === null ? 1 : SPOKEN_ODDS;
  const likelihoods = updateLikelihoods(subject.content, candidates).map(
    (likelihood) => (likelihood * odds) / (likelihood * odds + 1 - likelihood),
  );
  return candidates
    .map((candidate, at) => ({ ...candidate, likelihood: likelihoods[at] ?? 0 }))
    .filter((other) => other.likelihood >= UPDATE_THRESHOLDS.related && mayCompete(subject, other))
    .toSorted((a, b) => b.likelihood - a.likelihood);
}

function openingIn(embedding: Embedding | null | undefined): Omit<Probe, "among"> | null {
  const [vector] = embedding?.vectors ?? [];
  return embedding && vector ? { ...embedding, vector } : null;
}

const COMPARED: Sql = selectionOf([
  "content",
  "type",
  "title",
  "project",
  "key",
  "source",
  "thread",
  "role",
  "speaker",
  "occurredAt",
  "scope",
  "fleetId",
  "minTrust",
]);

function mayCompete(subject: Subject, other: Subject & { later: boolean }): boolean {
  const earlier = other.later ? subject : other;
  // The same words under other tags or metadata outdate nothing.
  if (subject.content.trim() === other.content.trim()) return false;
  // What happened stays true.
  if (earlier.type === "EPISODE" && earlier.supplied.includes("type")) return false;
  // Undated documents and their sections have no order in time, and two headings name two subjects.
  const isSection = ({ content, source, supplied }: Subject): boolean =>
    ((source !== null && supplied.includes("title")) || HEADED.test(content)) &&
    !supplied.includes("occurredAt");
  return !(isSection(subject) && isSection(other) && subject.title !== other.title);
}
