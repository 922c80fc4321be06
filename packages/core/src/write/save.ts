import { sql, type Sql } from "@memhub/db";
import { isSameAudience } from "../kernel/audience.js";
import type { SqlChange } from "../kernel/hub.js";
import { digestOf, newId, newSalt } from "../kernel/ids.js";
import type { LocalMoment } from "../kernel/input.js";
import { isCallerType } from "../kernel/kinds.js";
import { addToGraph, removeFromGraph } from "../search/graph.js";
import { addToIndex, addToMaskedIndex, removeFromIndex } from "../search/indexing.js";
import { columnsOf, FIXED_FIELDS, REVISED_FIELDS, valuesOf } from "../store/fields.js";
import { movementOf, type Memory } from "../store/memory.js";
import { MASKED } from "../store/revisions.js";
import { memoryColumns, selectForUpkeep, withIds } from "../store/rows.js";
import { isSharedPreference } from "../store/trust.js";
import { enrichLater } from "./consult.js";
import { reviewPreferences } from "./preferences.js";
import type { Prepared } from "./prepare.js";
import { carryReviews, withdrawReviews } from "./reviews.js";
import { isHeldForSteering } from "./steering.js";

const REVISED: Sql = columnsOf(REVISED_FIELDS);
const DERIVED: Sql = sql`supplied, fingerprint, term_count, language, embedded_in, multilingual_in, speaker, asks, compared, graphed`;

/** The values of `REVISED` and `DERIVED`. */
function revisionValues(
  { hub }: SqlChange,
  { draft, version, fingerprint, keywords, embedding, turn }: Prepared,
): Sql {
  return sql`
    ${valuesOf(REVISED_FIELDS, version)}, ${Object.keys(draft.supplied)}::text[], ${fingerprint},
    ${keywords.termCount}::int, ${keywords.language}, ${embedding?.space ?? ""},
    ${embedding?.multilingual?.space ?? ""}, ${turn.speaker}, ${turn.asks},
    ${embedding !== null || hub.config.embedder.kind === "none"}, true`;
}

/** Copies the just written row `m` into its history. */
function keepRevision(change: SqlChange, salt: string): Sql {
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
  change: SqlChange,
  prepared: Prepared,
  status: "HELD" | "ACTIVE" = prepared.held.length > 0 ||
  isHeldForSteering(change.hub, prepared.steering)
    ? "HELD"
    : "ACTIVE",
  id: string = newId(),
): Promise<Memory | null> {
  const { draft, version } = prepared;
  const now = change.now();
  const fields = { ...draft, ...version, occurredAt: draft.supplied.occurredAt ?? now };
  const { utcOffset = 0 }: LocalMoment = fields.occurredAt;
  const salt = newSalt();
  const [memory] = await change.tx.$queryRaw<Memory[]>`
    WITH m AS (
      INSERT INTO memories (
        id, author_id, status, revision, created_at, updated_at, ${columnsOf(FIXED_FIELDS)},
        ${REVISED}, ${DERIVED}, utc_offset)
      VALUES (
        ${id}, ${draft.authorId}, ${status}, 1, ${now}, ${now}, ${valuesOf(FIXED_FIELDS, fields)},
        ${revisionValues(change, prepared)}, ${utcOffset}::int)
      ON CONFLICT (tenant_id, fingerprint) WHERE status IN ('ACTIVE', 'HELD') DO NOTHING
      RETURNING *
    ), revision AS (${keepRevision(change, salt)}
    ), status AS (
      INSERT INTO memory_statuses (memory_id, ordinal, status, valid_from)
      SELECT id, 1, status, created_at FROM m
    )
    SELECT ${memoryColumns()} FROM m`;
  if (!memory) return null;

  await derive(change, memory, prepared);
  const details = seal(null, memory, salt);
  change.record({ action: "memory.created", targetId: memory.id, details });
  if (isSharedPreference(memory)) await reviewPreferences(change, withIds([memory.id]));
  return memory;
}

/** Gives a locked memory its next revision. */
export async function reviseMemory(
  change: SqlChange,
  before: Memory,
  prepared: Prepared,
  { action, reason }: { action: string; reason?: string | undefined },
): Promise<Memory> {
  const salt = newSalt();
  const [memory] = await change.tx.$queryRaw<[Memory]>`
    WITH m AS (
      UPDATE memories
      SET (revision, updated_at, ${REVISED}, ${DERIVED}) =
          (revision + 1, greatest(updated_at, ${change.now()}), ${revisionValues(change, prepared)})
      WHERE id = ${before.id}
      RETURNING *
    ), ended AS (
      UPDATE memory_revisions SET valid_to = (SELECT updated_at FROM m)
      WHERE memory_id = ${before.id} AND revision = ${before.revision}
    ), revision AS (${keepRevision(change, salt)})
    SELECT ${memoryColumns()} FROM m`;

  await removeFromIndex(change.tx, memory.id);
  await removeFromGraph(change.tx, memory.id);
  await derive(change, memory, prepared);
  if (action === MASKED) await carryReviews(change, memory.id);
  else await withdrawReviews(change, [memory.id]);
  const how = {
    moved: !isSameAudience(before, memory),
    reworded: memory.content !== before.content,
  };
  const corrects = how.moved && !how.reworded ? "MOVED" : "EDITED";
  change.record({
    action,
    targetId: memory.id,
    details: seal(before, memory, salt),
    reason,
    corrects,
  });
  for (const feature of change.hub.features) await feature.revised?.(change, memory.id, how);
  // A feature may have changed the row: a new text has no track record yet.
  const [revised = memory] = await selectForUpkeep(change.tx, withIds([memory.id]));
  return revised;
}

async function derive(change: SqlChange, memory: Memory, prepared: Prepared): Promise<void> {
  const { id } = memory;
  addToMaskedIndex(change.tx, memory);
  if (prepared.version.type === "OUTCOME") return;
  await addToIndex(change, id, prepared);
  addToGraph(change, id, prepared);
  if (!prepared.verdicts && isCallerType(prepared.version.type)) await enrichLater(change, id);
}
