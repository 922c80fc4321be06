import { pick, without } from "es-toolkit";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { fieldsWith } from "../../../store/fields.js";
import type { MemoryFilterInput } from "../../../store/filter.js";
import type { Memory } from "../../../store/memory.js";
import { correctionFeed, type Correction } from "../corrections.js";
import { memoryFeed, type MemoryEvent } from "../memory-events.js";
import { reviewFeed, type ReviewEvent } from "../oversight.js";
import type { Feed } from "../topic.js";
import type { Message } from "./send.js";

export const WEBHOOK_TOPICS = ["MEMORY_EVENTS", "CORRECTIONS", "REVIEWS"] as const;
export type WebhookTopic = (typeof WEBHOOK_TOPICS)[number];

export type Announced = MemoryEvent | Correction | ReviewEvent;

export interface Interest {
  topic: WebhookTopic;
  /** A `MemoryFilter` as JSON holds it, with its dates as text. */
  filter: unknown;
  question: string | null;
}

export async function feedFor(
  hub: Hub,
  owner: Caller,
  interest: Interest,
): Promise<Feed<Announced>> {
  if (interest.topic === "CORRECTIONS") return correctionFeed(owner);
  if (interest.topic === "REVIEWS") return reviewFeed(owner);
  const filter = interest.filter as MemoryFilterInput | null;
  const dateOf = (at: unknown): Date | null => (at ? new Date(at as string) : null);
  return memoryFeed(hub, {
    question: interest.question,
    filter: filter && {
      ...filter,
      createdSince: dateOf(filter.createdSince),
      createdBefore: dateOf(filter.createdBefore),
    },
  });
}

/** Receivers are written against this form, which docs/feeds.md specifies. */
export function messageOf(webhookId: string, event: Announced): Message {
  const { type, ...data } = contentOf(event);
  return {
    id: `${webhookId}_${event.sequence}`,
    body: JSON.stringify({ type, timestamp: event.at, data: { cursor: event.cursor, ...data } }),
  };
}

function contentOf(event: Announced): { type: string } & Record<string, unknown> {
  if ("review" in event) {
    // It goes to a chat room or a pager, so it says nothing of the memory, nor a decision's reason.
    const { id, kind, memoryId } = event.review;
    return { type: event.action, review: { id, kind, memoryId } };
  }
  const { memoryId } = event;
  if ("action" in event) return { type: event.action, memoryId, memory: publicly(event.memory) };
  const type = `correction.${event.kind.toLowerCase()}`;
  return {
    type,
    memoryId,
    skill: event.skill ?? undefined,
    replacement: publicly(event.replacement),
  };
}

const SENT: (keyof Memory)[] = [
  "id",
  "revision",
  "status",
  "summary",
  "scope",
  "minTrust",
  "fleet",
  "author",
  "pii",
  "createdAt",
  ...without(fieldsWith({ given: ["always", "optional", "inferred"] }), "entities", "relations"),
];

function publicly(memory: Memory | null): object | null {
  return memory && pick(memory, SENT);
}
