import { raw, sql, type Sql, type SqlTx } from "@memhub/db";
import type { Actor, Caller, Fleet } from "../kernel/actors.js";
import { actorWithId } from "../kernel/directory.js";
import type { SqlChange } from "../kernel/hub.js";
import { readableBy } from "../kernel/readable.js";
import { columnsOf, fieldsWith, valuesOf } from "./fields.js";
import type { Memory, Version } from "./memory.js";
import { VERSION_COLUMNS } from "./rows.js";

export interface Interval {
  /** The memory's id. */
  id: string;
  validFrom: Date;
  validTo: Date | null;
}

export interface Revision extends Version, Interval {
  revision: number;
  fleet: Fleet | null;
  author: { id: string };
  editor: Actor;
}

/** From a row `m` of `memory_revisions`, with its memory's `id` and `author_id`. */
export const REVISION_COLUMNS: Sql = sql`
  m.id, ${VERSION_COLUMNS}, m.valid_from AS "validFrom", m.valid_to AS "validTo",
  m.supplied_fields AS supplied, jsonb_build_object('id', m.author_id) AS author,
  ${actorWithId(sql`m.editor_id`)} AS editor`;

/** Whether the revision `r` was replaced while its memory was held or forgotten. */
const NEVER_RELEASED: Sql = sql`EXISTS (
  SELECT FROM memory_statuses s
  WHERE s.memory_id = r.memory_id AND s.status IN ('HELD', 'DELETED')
    AND s.valid_from < r.valid_to AND coalesce(s.valid_to >= r.valid_to, true))`;

/**
 * The revisions `r` of memories `m`, newest first. The caller must be able to read the memory now,
 * and each revision under the audience that it had: promoting a memory doesn't publish its private
 * drafts, nor does releasing it publish the text that was held.
 */
export function readableRevisions(tx: SqlTx, caller: Caller, condition: Sql): Promise<Revision[]> {
  return tx.$queryRaw`
    SELECT ${REVISION_COLUMNS}
    FROM (
      SELECT r.*, m.id, m.author_id, m.addressee_id, m.end_user,
             CASE WHEN ${NEVER_RELEASED} THEN 'HELD' ELSE m.status END AS status
      FROM memories m JOIN memory_revisions r ON r.memory_id = m.id
      WHERE ${condition} AND ${readableBy(caller)}
    ) m
    WHERE ${readableBy(caller)}
    ORDER BY m.revision DESC`;
}

/** The memory as it read in each revision `m` that meets the condition, for the hub's own use. */
export async function asItRead(
  tx: SqlTx,
  memory: Memory,
  condition: Sql,
  rest: Sql = sql``,
): Promise<Memory[]> {
  const versions = await tx.$queryRaw<Version[]>`
    SELECT ${VERSION_COLUMNS}, m.supplied_fields AS supplied FROM memory_revisions m
    WHERE m.memory_id = ${memory.id} AND ${condition} ${rest}`;
  return versions.map((version) => ({ ...memory, ...version }));
}

/** The event of a revision that only masks the one before it. */
export const MASKED = "memory.masked";

/** Whether this row of `memory_revisions` is someone's doing, as a masking of the one before is not. */
export function isEdit(revision: string): Sql {
  const v = raw(revision);
  return sql`NOT EXISTS (
    SELECT FROM audit_events e WHERE ${v}.editor_id = ${v}.tenant_id AND e.target_id = ${v}.memory_id
      AND e.action = ${MASKED} AND e.details -> 'revision' = to_jsonb(${v}.revision))`;
}

/** The application's role may change no other column of a revision, such as its audience. */
const AMENDABLE = [
  ...fieldsWith({ revised: [true], words: ["prose"] }),
  "type",
  "importance",
  "pii",
  "piiSpans",
] as const;

/** Rewrites a revision in place, to describe it better or to mask it. Its caller records why. */
export async function amendRevision(
  { tx }: SqlChange,
  id: string,
  version: Version & { revision: number },
): Promise<void> {
  const amended = sql`(${columnsOf(AMENDABLE)}) = (${valuesOf(AMENDABLE, version)})`;
  await tx.$executeRaw`
    WITH present AS (UPDATE memories SET ${amended} WHERE id = ${id} AND revision = ${version.revision})
    UPDATE memory_revisions SET ${amended} WHERE memory_id = ${id} AND revision = ${version.revision}`;
}
