import { isEqual } from "es-toolkit";
import { resealed, type Keyring } from "../../kernel/keyring.js";
import { ALL_FIELDS, columnsOf, REVISED_FIELDS } from "../../store/fields.js";

function columns(names: string): readonly string[] {
  return names.trim().split(/[\s,]+/);
}

/**
 * What an archive holds, in an order that foreign keys allow. `tenant_id` is implied. An archive
 * names its own columns, so one that a migration adds takes its default when an older archive is
 * imported. Any other change to these needs a step on import for the archives that already exist.
 */
export const ARCHIVED: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    fleets: columns("id name handle created_at"),
    fleet_grants: columns("id reader_id source_id created_at"),
    actors: columns(
      "id kind name handle fleet_id trust role suspended_at created_at recall_profile settled_at fleet_ids subject groups person_id credibility",
    ),
    api_keys: columns(
      "id owner_id name secret_hash read_only expires_at revoked_at created_at end_user",
    ),
    group_mappings: columns("id group_name role fleet_ids assistant_fleet_id assistant_trust"),
    quotas: columns("holder_id level memories writes_per_day"),
    quarantines: columns("id agent_id since created_at undone_at suspended effects"),
    privacy_rules: columns("kind scope action"),
    learning_policies: columns("crystallise_nightly"),
    retention_policies: columns(`
      expiry archive_unused_after_days purge_forgotten_after_days purge_expired_after_days
      purge_receipts_after_days receipts_since`),
    memories: columns(`
      id author_id status revision created_at updated_at supplied term_count embedded_in fingerprint
      successes partials failures merit speaker asks multilingual_in compared graphed utc_offset
      ${columnsOf(ALL_FIELDS).text}`),
    memory_revisions: columns(`
      memory_id revision editor_id valid_from valid_to salt supplied_fields
      ${columnsOf(REVISED_FIELDS).text}`),
    memory_statuses: columns("memory_id ordinal status batch_id valid_from valid_to"),
    memory_sources: columns("memory_id source_id"),
    conversation_turns: columns("conversation words place memory_id asks unread"),
    erasures: columns("id at end_user"),
    idempotency_keys: columns("actor_id key_digest input_digest memory_id"),
    // Vectors and entities are derived too, but by models, at a price and never quite the same.
    passages: columns("memory_id ordinal space embedding"),
    mentions: columns("entity_id memory_id rank personal alias sure kind name"),
    relations: columns("from_id memory_id to_id reversed personal predicate"),
    entity_merges: columns("from_id into_id"),
    supersessions: columns("id memory_id successor_id actor_id created_at undone_at basis reason"),
    likely_updates: columns("earlier_id later_id likelihood restates created_at dismissed_at"),
    outcomes: columns("id memory_id revision reporter_id receipt_id at result"),
    workflows: columns(`
      id author_id fleet_id scope min_trust created_at source_ids project name description terms
      space embedding held`),
    workflow_evidence: columns("id workflow_id actor_id outcome_id at source_ids steps note held"),
    skill_versions: columns(`
      id skill_id number status author_id editor_id fleet_id scope min_trust workflow_id created_at
      approved_at changed_at source_ids pii digest salt project name description frontmatter findings
      body terms body_terms space embedding`),
    skill_files: columns("id version_id size executable is_text personal sha256 path content"),
    skill_receipts: columns("id actor_id skill_id version at shown"),
    reviews: columns(`
      id kind status memory_id skill_version_id revision rival_id basis scope fleet_id min_trust
      supersedes requester_id decider_id created_at closed_at reason decision_reason edit`),
    receipts: columns("id actor_id kind at question agent_session end_user"),
    receipt_items: columns("receipt_id rank memory_id revision"),
    corrections: columns(
      "agent_id sequence memory_id at acknowledged_at kind told_at repeat_until",
    ),
    untold_sessions: columns("agent_id sequence agent_session"),
    refusals: columns("id actor_id operation code at"),
    webhooks: columns(
      "id owner_id position failures due_at paused_at created_at topic url secret question filter",
    ),
    webhook_deliveries: columns("webhook_id id sequence attempt at duration_ms status error"),
    token_usage: columns("day tokens"),
    audit_events: columns("sequence at actor_id action target_id details previous_hash hash"),
    audit_reasons: columns("sequence salt reason"),
    audit_heads: columns("sequence hash"),
  }),
);

/** Every other table and column, and why it can be done without. A test holds both lists to the schema. */
export const NOT_ARCHIVED: Readonly<Record<string, string>> = {
  "tenants.id": "In the header.",
  "tenants.name": "In the header.",
  "tenants.created_at": "In the header.",
  "tenants.handle": "Derived from the name.",
  "tenants.foreign_texts": "Counted anew.",
  "tenants.multilingual_since": "Derived from the memories on import.",
  "memories.language": "Derived on import.",
  postings: "Derived from the memories on import, so that the index is free to change.",
  masked_labels: "Derived from the memories on import.",
  masked_postings: "Derived from the memories on import.",
  receipt_lists: "Archived through the view `receipt_items`.",
  encryption_key: "Belongs to the hub, and to no tenant.",
  sessions: "People sign in again.",
  connections: "Their tokens are for the address of the hub that was left. People connect again.",
  "webhooks.turn": "Names a process of the hub that was left.",
};

/** Columns that earlier releases archived, and that were derived and are no longer of use. */
export const RETIRED: ReadonlySet<string> = new Set(["memories.tells_time"]);

/** Rows of an archive, with the URLs and secrets of webhooks encrypted. Older archives have them plain. */
export function withSecretsSealed(
  keyring: Keyring,
  { table, columns: names, rows }: { table: string; columns: readonly string[]; rows: string[] },
): string[] {
  if (table !== "webhooks") return rows;
  const sealed = (cell: unknown, place: number): unknown =>
    typeof cell === "string" && ["url", "secret"].includes(names[place] ?? "")
      ? resealed(keyring, cell)
      : cell;
  return rows.map((row) => {
    try {
      const cells = JSON.parse(row) as unknown[];
      return isEqual(cells.map(sealed), cells) ? row : JSON.stringify(cells.map(sealed));
    } catch {
      // The database says what is wrong with it.
      return row;
    }
  });
}
