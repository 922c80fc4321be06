import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  paginate,
  type Client,
  type Memory,
  type MemoryFilter,
  type MemoryStatus,
  type RememberInput,
  type Scope,
} from "@memhub/client";
import { isAt, type Viewer } from "./destination.js";
import { isObject, narrowest } from "./marks.js";
import type { Outcome, Place, Report } from "./report.js";
import { isRefusal, store, type Item } from "./store.js";

export const NOT_FORGOTTEN: MemoryStatus[] = [
  "ACTIVE",
  "HELD",
  "SUPERSEDED",
  "EXPIRED",
  "ARCHIVED",
];

/** An item, with the memories that earlier imports made of it, newest first. */
export interface Known extends Item {
  earlier: Memory[];
}

/** Stands in for a text, so that an import needn't hold all the texts of earlier ones. */
export function briefly(text: string): string {
  return text.length <= 100 ? text : `\0${createHash("sha256").update(text).digest("base64")}`;
}

/** Memories whose `content` is fit only for `briefly` and `hasTextOf`. */
export async function listBriefly(hub: Client, filter: MemoryFilter): Promise<Memory[]> {
  const memories: Memory[] = [];
  for await (const memory of paginate(hub.memories, { first: 500, filter })) {
    memories.push({ ...memory, content: briefly(memory.content), summary: "" });
  }
  return memories;
}

export function hasTextOf({ content }: Memory, input: RememberInput): boolean {
  return briefly(content) === briefly(input.content.trim());
}

export function groupBy<Each>(all: Each[], keyOf: (each: Each) => unknown): Map<unknown, Each[]> {
  const groups = new Map<unknown, Each[]>();
  for (const each of all) {
    const key = keyOf(each);
    if (!groups.get(key)?.push(each)) groups.set(key, [each]);
  }
  return groups;
}

export function metadataOf({ metadata }: { metadata?: unknown }): Record<string, unknown> {
  return isObject(metadata) ? metadata : {};
}

export function isInUse({ status }: Memory): boolean {
  return status === "ACTIVE" || status === "HELD";
}

/** Makes the memories of earlier imports match the items. Returns the ids of the items' memories. */
export async function reconcile(
  hub: Client,
  viewer: Viewer,
  items: Known[],
  report: Report,
): Promise<Set<string>> {
  const ids: string[] = [];
  const fresh: Item[] = [];
  for (const item of items) {
    const { input, place, earlier } = item;
    const memory =
      earlier.find(isInUse) ??
      earlier.find((each) => hasTextOf(each, input) && isEditable(each, input, viewer)) ??
      earlier.find(wasRemoved);
    const replace = async (old: Memory): Promise<void> => {
      const { status } = old;
      if (status === "ACTIVE") await archive(hub, old);
      fresh.push({ ...item, isReplacement: status === "ACTIVE" });
    };
    try {
      if (!memory || (memory.status === "EXPIRED" && isExtended(memory, input))) fresh.push(item);
      else if (!isEditable(memory, input, viewer)) await replace(memory);
      else if (isInUse(memory) || wasRemoved(memory)) {
        const outcome = await refresh(hub, memory, input);
        if (outcome === "anew") fresh.push(item);
        else if (outcome === "held") report.skip(place, "its new text waits for a review.");
        else report.count(outcome);
        ids.push(memory.id);
      } else {
        // Someone retired this very text on the hub, so it must not come back as news.
        report.note(place, `It is ${memory.status.toLowerCase()} on the hub, and stays so.`);
        report.count("unchanged");
      }
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // Another memory has this text already, so the old one gives way to it.
      if (memory && error.code === "CONFLICT") await replace(memory);
      else report.refuse(place, error);
    }
  }
  return new Set([...ids, ...(await store(hub, fresh, report))]);
}

export async function archiveAll(
  hub: Client,
  memories: Memory[],
  placeOf: (memory: Memory) => Place,
  report: Report,
): Promise<void> {
  for (const memory of memories.filter(({ status }) => status === "ACTIVE")) {
    try {
      await archive(hub, memory);
      report.count("archived");
    } catch (error) {
      if (!isRefusal(error)) throw error;
      report.refuse(placeOf(memory), error);
    }
  }
}

/** An archived copy stays readable, so one with more readers than its text may now have is forgotten. */
export async function forgetWider(
  hub: Client,
  memories: Memory[],
  limitOf: (memory: Memory) => Scope | undefined,
  placeOf: (memory: Memory) => Place,
  report: Report,
): Promise<void> {
  for (const memory of memories) {
    if (narrowest(memory.scope, limitOf(memory)) === memory.scope) continue;
    try {
      await hub.forgetMemory({ id: memory.id, reason: "The imported file now has fewer readers." });
      report.note(placeOf(memory), `Its copy at ${memory.scope.toLowerCase()} scope is forgotten.`);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      report.refuse(placeOf(memory), error);
    }
  }
}

/** The mark lets a later import restore this memory, and none that a person archived. */
async function archive(hub: Client, memory: Memory): Promise<void> {
  const { id } = memory;
  const metadata = { ...metadataOf(memory), removedByImport: true };
  await hub.updateMemory({ id, metadata }).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
  await hub.archiveMemory({ id, reason: "The imported file no longer has it." });
}

function wasRemoved(memory: Memory): boolean {
  return memory.status === "ARCHIVED" && metadataOf(memory).removedByImport === true;
}

function isExtended({ expiresAt }: Memory, input: RememberInput): boolean {
  return input.expiresAt !== undefined && input.expiresAt !== expiresAt;
}

/** An edit can't change a memory's audience, place or date. */
function isEditable(memory: Memory, input: RememberInput, viewer: Viewer): boolean {
  return (
    isAt(memory, input, viewer) &&
    (input.minTrust ?? memory.minTrust) === memory.minTrust &&
    +new Date(input.occurredAt ?? memory.occurredAt) === +new Date(memory.occurredAt) &&
    (["thread", "source", "key"] as const).every(
      (field) => (input[field]?.trim() ?? null) === memory[field],
    )
  );
}

async function refresh(
  hub: Client,
  memory: Memory,
  input: RememberInput,
): Promise<Outcome | "held" | "anew"> {
  const { id } = memory;
  const { title, type, importance, expiresAt } = input;
  const tags = input.tags == null ? undefined : [input.tags].flat();
  const content = input.content.trim();
  const metadata: unknown = JSON.parse(JSON.stringify(input.metadata));
  const given = { title, type, importance, expiresAt, metadata };
  const isSame =
    hasTextOf(memory, input) &&
    Object.entries(given).every(
      ([field, value]) =>
        value === undefined || isDeepStrictEqual(value, memory[field as keyof typeof given]),
    ) &&
    (!tags ||
      isDeepStrictEqual(
        new Set(tags.map((tag) => tag.trim().toLowerCase())),
        new Set(memory.tags),
      ));
  const edit = { id, content, ...given, title: title ?? null, tags: tags ?? null };
  if (isInUse(memory)) {
    // A masked text differs from the file's at every import, and only the hub can tell.
    const edited = isSame ? null : await hub.updateMemory(edit);
    if (edited?.heldEdit) return "held";
    return !edited || edited.revision === memory.revision ? "unchanged" : "updated";
  }
  await hub.restoreMemory({ id, reason: "It is back in the imported file." });
  let applied = false;
  try {
    applied = !(await hub.updateMemory(edit)).heldEdit;
  } finally {
    // Otherwise the text that was removed would be in use again.
    if (!applied) await archive(hub, memory);
  }
  return applied ? "restored" : "anew";
}
