import { sql } from "@memhub/db";
import { compareClaims, PII_KINDS } from "@memhub/text";
import type { Caller } from "../kernel/actors.js";
import { HubError, notFound } from "../kernel/errors.js";
import type { SqlChange } from "../kernel/hub.js";
import { isCallerType } from "../kernel/kinds.js";
import { takeTurn } from "../ledger/change.js";
import type { Embedding } from "../search/embeddings.js";
import { competingWith, findNeighbours, type Neighbour } from "../search/neighbours.js";
import { headsOf, type Grounds } from "../store/links.js";
import type { Memory } from "../store/memory.js";
import { LOCKED, selectReadable, withIds } from "../store/rows.js";

/** A memory that can't, or perhaps can't, be true together with the one being written. */
export interface Rival extends Grounds {
  memory: Memory;
  certain: boolean;
}

export interface Leads {
  /** What the writer says that it supersedes, and why. */
  named?: readonly string[] | undefined;
  reason?: string | undefined;
  /** What a language model takes to contradict it. */
  suspected?: readonly string[] | undefined;
  /** Whether to look for rivals by what the texts say. */
  detect?: { embedding: Embedding | null } | undefined;
}

const FIRST_PERSON = /\b(?:I|[Mm]y|[Mm]e|[Ee]u|[Mm]eu|[Mm]inha)\b|我/;
const MASKED = new RegExp(String.raw`\[(?:${PII_KINDS.join("|")})\]`);

/** Writers of one key take turns, so that each sees the one before. Call this before any lock. */
export async function takeTurnOnKey(
  change: SqlChange,
  { key }: Pick<Memory, "key">,
): Promise<void> {
  if (key !== null) await takeTurn(change, "key", key);
}

/** Finds and locks the rivals, among what the writer may read. */
export async function lockRivals(
  { tx }: SqlChange,
  writer: Caller,
  memory: Memory,
  { named = [], reason, suspected = [], detect }: Leads,
): Promise<Rival[]> {
  const neighbours = detect ? await findNeighbours(tx, writer, memory, detect.embedding) : [];
  const detected = neighbours.flatMap((neighbour) => compare(memory, neighbour) ?? []);
  const unnamed = [...detected.map((rival) => rival.memory.id), ...suspected];
  if (memory.key === null && named.length + unnamed.length === 0) return [];

  const locked = await selectReadable(
    tx,
    writer,
    sql`m.id <> ${memory.id} AND (
      ${withIds(named)}
      OR (m.key = ${memory.key} OR ${withIds(unnamed)}) AND ${competingWith(writer, memory)})`,
    LOCKED,
  );
  return locked.flatMap((other): Rival | [] => {
    const rival = { memory: other, certain: true };
    if (other.status !== "ACTIVE") return [];
    if (named.includes(other.id)) {
      return {
        ...rival,
        basis: "EXPLICIT",
        reason: reason ?? "The writer named the memory that it replaces.",
      };
    }
    if (other.key !== null && other.key === memory.key) {
      return { ...rival, basis: "KEY", reason: "Both have the same key, which holds one value." };
    }
    const found = detected.find(
      ({ memory: { id, revision } }) => id === other.id && revision === other.revision,
    );
    // An edit keeps its old date, so which of the two is the later can't be told.
    if (found) return { ...found, certain: found.certain && memory.revision === 1 };
    if (!suspected.includes(other.id)) return [];
    return {
      ...rival,
      certain: false,
      basis: "MODEL",
      reason: "A language model finds that they contradict.",
    };
  });
}

/** A date in the future counts as the moment of writing, or it would beat every later update. */
export function isLater(a: Memory, b: Memory): boolean {
  const since = (memory: Memory): number => Math.min(+memory.occurredAt, +memory.createdAt);
  return since(a) === since(b) ? a.id > b.id : since(a) > since(b);
}

function compare(memory: Memory, { memory: other, similarity }: Neighbour): Rival | null {
  const pair = [other, memory] as const;
  const [earlier, later] = isLater(memory, other) ? pair : [memory, other];
  const supplied = (each: Memory, field: "type" | "title"): boolean =>
    each.supplied.includes(field);
  // What happened stays true, and one author's "I" is not another's.
  if (pair.some((each) => supplied(each, "type") && each.type === "EPISODE")) return null;
  if (
    other.author.id !== memory.author.id &&
    pair.some(({ content }) => FIRST_PERSON.test(content))
  ) {
    return null;
  }
  // A section's subject is in its heading, so sections under two headings speak of two things.
  const sections = pair.every((each) => each.source !== null && supplied(each, "title"));
  if (sections && other.title !== memory.title) return null;

  const finding = compareClaims(earlier.content, later.content, similarity);
  if (!finding) return null;
  const endsSooner = +(later.expiresAt ?? Infinity) < +(earlier.expiresAt ?? Infinity);
  const anonymous = pair.some(({ content }) => MASKED.test(content));
  const certain = finding.verdict === "update" && !endsSooner && !anonymous;
  return { memory: other, basis: "DETECTED", reason: finding.reason, certain };
}

/** Locks what a writer names. Each must be active, unless this successor has already retired it. */
export async function lockNamed(
  { tx }: SqlChange,
  caller: Caller,
  ids: readonly string[],
  successorId: string,
): Promise<void> {
  if (ids.length === 0) return;
  const named = await selectReadable(tx, caller, withIds(ids), LOCKED);
  if (named.length < ids.length) throw notFound("memory to supersede");
  named.forEach(assertCanBeLinked);
  const stale = named.filter(({ id, status }) => status !== "ACTIVE" && id !== successorId);
  const heads = await headsOf(
    tx,
    stale.map(({ id }) => id),
  );
  const [first] = stale.filter(({ id }) => heads.get(id) !== successorId);
  if (!first) return;
  throw new HubError(
    "CONFLICT",
    `Memory ${first.id} is already ${first.status}. Recall the current one, and supersede that.`,
    { field: "supersedes" },
  );
}

export function assertCanBeLinked({ id, type }: Memory): void {
  if (isCallerType(type)) return;
  const message = `Memory ${id} is of type ${type}, which has no successor or predecessor. Edit or forget it instead.`;
  throw new HubError("CONFLICT", message, { field: "supersedes" });
}
