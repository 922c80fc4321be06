import type { Memory } from "@memhub/client";
import { z } from "zod";
import { noSuchMemory } from "../calls/arguments.js";
import type { Session } from "../calls/call.js";
import { text } from "../calls/fields.js";
import { clip } from "../results/budget.js";
import { STATUS_WORDS } from "./vocabulary.js";

/** Fields that mean nothing to Memhub. They are kept in `metadata._caura`, and given back. */
export const KEPT_FIELDS = {
  entity_links: z.array(z.unknown()).optional(),
  subject_entity_id: text,
  predicate: text,
  object_value: text,
};

type Fields = Record<string, unknown>;
export type WireMemory = Fields & { id: string; status: string; ts_valid_start: string };

export function splitMetadata({ metadata }: Pick<Memory, "metadata">): {
  own: Fields;
  kept: Fields;
} {
  const isObject = typeof metadata === "object" && !Array.isArray(metadata);
  const { _caura: kept, ...own } = (isObject ? (metadata ?? {}) : { value: metadata }) as Fields;
  return { own, kept: { ...(kept as Fields | undefined) } };
}

export function joinMetadata(own: Fields | undefined, kept: Fields): Fields | undefined {
  const anyKept = Object.values(kept).some((value) => value !== undefined);
  return anyKept ? { ...own, _caura: kept } : own;
}

export function keptIn(given: Fields): Fields {
  return Object.fromEntries(
    Object.entries(given).filter(([name]) => Object.hasOwn(KEPT_FIELDS, name)),
  );
}

/** To Caura's clients a deleted memory is missing, also for an admin. */
export async function existing({ hub }: Session, id: string): Promise<Memory> {
  const memory = await hub.memory({ id });
  if (!memory || memory.status === "DELETED") throw noSuchMemory();
  return memory;
}

export function onWire({ viewer }: Session, memory: Memory): WireMemory {
  const { own, kept } = splitMetadata(memory);
  return {
    id: memory.id,
    tenant_id: viewer.tenant.name,
    fleet_id: memory.fleet?.name ?? null,
    agent_id: memory.author.name,
    agent_display_name: memory.author.name,
    memory_type: memory.type.toLowerCase(),
    title: memory.title,
    content: memory.content,
    weight: memory.importance,
    source_uri: memory.source,
    run_id: memory.thread,
    metadata: { summary: memory.summary, tags: memory.tags, ...own },
    created_at: memory.createdAt,
    expires_at: memory.expiresAt,
    entity_links: kept.entity_links ?? [],
    similarity: null,
    subject_entity_id: kept.subject_entity_id ?? null,
    predicate: kept.predicate ?? null,
    object_value: kept.object_value ?? null,
    ts_valid_start: memory.occurredAt,
    ts_valid_end: memory.expiresAt,
    status: STATUS_WORDS[memory.status],
    visibility: `scope_${memory.scope.toLowerCase()}`,
    recall_count: 0,
    last_recalled_at: null,
    supersedes_id: null,
    superseded_by: null,
    confidence: null,
    is_inferred: memory.author.kind === "HUB",
    scope: null,
    usage: null,
  };
}

/** For a memory that stands beside the one asked for. */
export function previewOf(memory: Pick<Memory, "id" | "content" | "status" | "createdAt">): object {
  return {
    id: memory.id,
    content_preview: clip({ text: memory.content }).text,
    status: STATUS_WORDS[memory.status],
    created_at: memory.createdAt,
  };
}
