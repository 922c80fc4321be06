import { raw, sql, type Sql } from "@memhub/db";
import { DEFAULT_FLEET } from "../../kernel/directory.js";
import { columnOf, fieldsWith } from "../../store/fields.js";

export const SUBJECT_RECORD_KINDS = [
  "MEMORY",
  "QUESTION",
  "REASON",
  "REVIEW",
  "SUPERSESSION",
  "SKILL_VERSION",
  "SKILL_FILE",
  "WORKFLOW",
  "WORKFLOW_EVIDENCE",
  "WEBHOOK",
  "WEBHOOK_DELIVERY",
  "ACTOR",
  "FLEET",
  "KEY",
  "ERASURE",
] as const;
export type SubjectRecordKind = (typeof SUBJECT_RECORD_KINDS)[number];

/** Where one kind of record keeps free text. The SQL speaks of its row as `m`. */
export interface Place {
  table: string;
  /** By default `id`. */
  key?: "sequence";
  at: Sql;
  columns: readonly string[];
  /** Text that belongs to the record and is stored elsewhere, as a JSON object. */
  more?: Sql;
  /** A column of bytes, which is read as UTF-8. */
  bytes?: string;
  where?: Sql;
  /** The end user that it is held for, if it can have one. */
  endUser?: Sql;
  /** How many are read at once, if they can be large. */
  step?: number;
}

const WORDS = fieldsWith({ words: ["prose", "label"] }).map(columnOf);
const VERSIONED = fieldsWith({ words: ["prose", "label"], revised: [true] }).map(columnOf);

export function asJson(alias: string, columns: readonly string[]): Sql {
  const pairs = columns.map((column) => `'${column}', ${alias}.${column}`);
  return raw(`jsonb_build_object(${pairs.join(", ")})`);
}

/** A memory that names an entity mentions it under each name that an admin has merged into it. */
const OF_A_MEMORY: Sql = sql`jsonb_build_object(
  'revisions', (
    SELECT jsonb_agg(${asJson("r", VERSIONED)} ORDER BY r.revision) FROM memory_revisions r
    WHERE r.memory_id = m.id AND r.revision < m.revision),
  'entities', (
    SELECT jsonb_agg(coalesce((
      SELECT jsonb_object_agg(entity_id, names) FROM (
        SELECT entity_id, jsonb_agg(DISTINCT name) AS names FROM mentions
        WHERE entity_id IN (SELECT into_id FROM entity_merges) AND sure GROUP BY entity_id) merged
    ) -> e.entity_id::text, to_jsonb(e.name)) ORDER BY e.rank)
    FROM mentions e WHERE e.memory_id = m.id AND e.sure),
  'stated', m.entities || m.relations,
  'relations', (SELECT jsonb_agg(DISTINCT predicate) FROM relations WHERE memory_id = m.id))`;

/** A held edit's words, without the names of its fields, which a search for mentions must not match. */
const HELD_EDIT: Sql = sql`jsonb_strip_nulls(jsonb_build_object('edit', (
  SELECT jsonb_agg(value) FROM jsonb_each(m.edit) WHERE key = ANY (${fieldsWith({ words: ["prose"] })}::text[]))))`;

export const PLACES: Record<SubjectRecordKind, Place> = {
  MEMORY: {
    table: "memories",
    at: sql`m.created_at`,
    columns: WORDS,
    more: OF_A_MEMORY,
    endUser: sql`m.end_user`,
    step: 200,
  },
  QUESTION: {
    table: "receipts",
    at: sql`m.at`,
    columns: ["question", "end_user"],
    endUser: sql`m.end_user`,
    where: sql`(m.question IS NOT NULL OR m.end_user IS NOT NULL)`,
  },
  REASON: {
    table: "audit_reasons",
    key: "sequence",
    at: sql`(SELECT at FROM audit_events WHERE sequence = m.sequence)`,
    columns: ["reason"],
  },
  REVIEW: {
    table: "reviews",
    at: sql`m.created_at`,
    columns: ["reason", "decision_reason"],
    more: HELD_EDIT,
  },
  SUPERSESSION: { table: "supersessions", at: sql`m.created_at`, columns: ["reason"] },
  SKILL_VERSION: {
    table: "skill_versions",
    at: sql`m.created_at`,
    columns: ["name", "description", "project", "frontmatter", "findings", "body"],
    step: 50,
  },
  SKILL_FILE: {
    table: "skill_files",
    at: sql`(SELECT created_at FROM skill_versions WHERE id = m.version_id)`,
    columns: ["path"],
    bytes: "content",
    step: 8,
  },
  WORKFLOW: {
    table: "workflows",
    at: sql`m.created_at`,
    columns: ["name", "description", "project"],
  },
  WORKFLOW_EVIDENCE: { table: "workflow_evidence", at: sql`m.at`, columns: ["steps", "note"] },
  WEBHOOK: {
    table: "webhooks",
    at: sql`m.created_at`,
    columns: ["url", "question", "filter"],
    endUser: sql`m.filter ->> 'endUser'`,
  },
  WEBHOOK_DELIVERY: { table: "webhook_deliveries", at: sql`m.at`, columns: ["error"] },
  ACTOR: { table: "actors", at: sql`m.created_at`, columns: ["name"], where: sql`m.kind <> 'HUB'` },
  FLEET: {
    table: "fleets",
    at: sql`m.created_at`,
    columns: ["name"],
    where: sql`m.handle <> ${DEFAULT_FLEET}`,
  },
  KEY: {
    table: "api_keys",
    at: sql`m.created_at`,
    columns: ["name", "end_user"],
    endUser: sql`m.end_user`,
  },
  ERASURE: { table: "erasures", at: sql`m.at`, columns: ["end_user"], endUser: sql`m.end_user` },
};
