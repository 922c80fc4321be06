import { sql, type Sql } from "@memhub/db";
import { isSameAudience } from "../access/audience.js";
import type { Change } from "../audit/change.js";
import { enrichLater } from "../enrichment/queue.js";
import { addToGraph, removeFromGraph } from "../graph/record.js";
import type { Hub } from "../hub/hub.js";
import { digestOf, newId, newSalt } from "../ids.js";
import { retally } from "../learning/outcomes/tally.js";
import { addToIndex, removeFromIndex } from "../recall/indexing.js";
import { withdrawReviews } from "../reviews/inbox.js";
import { isCallerType, type Memory, type Version } from "./memory.js";
import { movementOf } from "./movement.js";
import type { Prepared } from "./prepare.js";
import { memoryColumns } from "./rows.js";
import { withdrawDerived } from "./status.js";

const REVISED: Sql = sql`
  scope, fleet_id, min_trust, type, title, summary, tags, importance, content, metadata, expires_at,
  pii, pii_spans`;
const DERIVED: Sql = sql`supplied, fingerprint, term_count, embedded_in, speaker, asks, tells_time`;

/** The values of `REVISED` and `DERIVED`. */
function valuesOf({ draft, version: v, fingerprint, keywords, embedding, turn }: Prepared): Sql {
  return sql`
    ${v.scope}, ${v.fleetId}::uuid, ${v.minTrust}, ${v.type}, ${v.title}, ${v.summary},
    ${v.tags}::text[], ${v.importance}::float8, ${v.content}, ${asJson(v.metadata)},
    ${v.expiresAt}::timestamptz, ${v.pii}::text[], ${asJson(v.piiSpans)},
    ${Object.keys(draft.supplied)}::text[], ${fingerprint},
    ${keywords.termCount}::int, ${embedding?.space ?? ""},
    ${turn.speaker}, ${turn.asks}, ${turn.tellsTime}`;
}

function asJson(value: unknown): Sql {
  return sql`${value == null ? null : JSON.stringify(value)}::jsonb`;
}

/** Copies the just written row `m` into its history. */
function keepRevision(change: Change, salt: string): Sql {
  return sql`
    INSERT INTO memory_revisions (
      memory_id, revision, editor_id, valid_from, salt, supplied_fields, ${REVISED})
    SELECT id, revision, ${change.by.id}::uuid, updated_at, ${salt}, supplied, ${REVISED} FROM m`;
}

/** Lets an auditor tie a revision's text to its event, for as long as the salt isn't erased. */
function seal(before: Memory | null, memory: Memory, salt: string): Record<string, unknown> {
  return { ...movementOf(before, memory), digest: digestOf(salt, memory.content) };
}

/** Null if an active or held memory has the same fingerprint. */
export async function insertMemory(
  hub: Hub,
  change: Change,
  prepared: Prepared,
  status: "HELD" | "ACTIVE" = prepared.held.length > 0 ? "HELD" : "ACTIVE",
): Promise<Memory | null> {
  const { authorId, addresseeId = null, key, project, thread, source, supplied } = prepared.draft;
  const now = change.now();
  const salt = newSalt();
  const [memory] = await change.tx.$queryRaw<Memory[]>`
    WITH m AS (
      INSERT INTO memories (
        id, author_id, status, revision, key, project, thread, source, occurred_at, created_at,
        updated_at, addressee_id, ${REVISED}, ${DERIVED})
      VALUES (
        ${newId()}, ${authorId}, ${status}, 1, ${key}, ${project}, ${thread}, ${source},
        ${supplied.occurredAt ?? now}, ${now}, ${now}, ${addresseeId}::uuid, ${valuesOf(prepared)})
      ON CONFLICT (tenant_id, fingerprint) WHERE status IN ('ACTIVE', 'HELD') DO NOTHING
      RETURNING *
    ), revision AS (${keepRevision(change, salt)}
    ), status AS (
      INSERT INTO memory_statuses (memory_id, ordinal, status, valid_from)
      SELECT id, 1, status, created_at FROM m
    )
    SELECT ${memoryColumns()} FROM m`;
  if (!memory) return null;

  await derive(hub, change, memory.id, prepared);
  const details = seal(null, memory, salt);
  change.record({ action: "memory.created", targetId: memory.id, details });
  return memory;
}

/** Gives a locked memory its next revision. */
export async function reviseMemory(
  hub: Hub,
  change: Change,
  before: Memory,
  prepared: Prepared,
  { action, reason }: { action: string; reason?: string | undefined },
): Promise<Memory> {
  const salt = newSalt();
  const [memory] = await change.tx.$queryRaw<[Memory]>`
    WITH m AS (
      UPDATE memories
      SET (revision, updated_at, ${REVISED}, ${DERIVED}) =
          (revision + 1, greatest(updated_at, ${change.now()}), ${valuesOf(prepared)})
      WHERE id = ${before.id}
      RETURNING *
    ), ended AS (
      UPDATE memory_revisions SET valid_to = (SELECT updated_at FROM m)
      WHERE memory_id = ${before.id} AND revision = ${before.revision}
    ), revision AS (${keepRevision(change, salt)})
    SELECT ${memoryColumns()} FROM m`;

  await removeFromIndex(change.tx, memory.id);
  await removeFromGraph(change.tx, memory.id);
  await derive(hub, change, memory.id, prepared);
  await withdrawReviews(change, [memory.id]);
  const onlyMoved = !isSameAudience(before, memory) && memory.content === before.content;
  const corrects = onlyMoved ? "MOVED" : "EDITED";
  change.record({
    action,
    targetId: memory.id,
    details: seal(before, memory, salt),
    reason,
    corrects,
  });
  if (!isSameAudience(before, memory)) await withdrawDerived(change, [memory.id], "moved");
  if (memory.content === before.content) return memory;
  const records = await retally(change.tx, [memory.id]);
  return { ...memory, record: records.get(memory.id) ?? null };
}

async function derive(hub: Hub, change: Change, id: string, prepared: Prepared): Promise<void> {
  if (prepared.version.type === "OUTCOME") return;
  await addToIndex(hub, change, id, prepared);
  addToGraph(change, id, prepared);
  if (!prepared.suspected && isCallerType(prepared.version.type))
    await enrichLater(hub, change, id);
}

/** Rewrites a revision in place, to describe it better or to mask it. Its caller records why. */
export async function amendRevision(
  { tx }: Change,
  id: string,
  v: Version & { revision: number },
): Promise<void> {
  const amended = sql`
    (type, title, summary, tags, importance, content, metadata, pii, pii_spans) =
    (${v.type}, ${v.title}, ${v.summary}, ${v.tags}::text[], ${v.importance}::float8, ${v.content},
     ${asJson(v.metadata)}, ${v.pii}::text[], ${asJson(v.piiSpans)})`;
  await tx.$executeRaw`
    WITH present AS (UPDATE memories SET ${amended} WHERE id = ${id} AND revision = ${v.revision})
    UPDATE memory_revisions SET ${amended} WHERE memory_id = ${id} AND revision = ${v.revision}`;
}
