import { MemhubError, type Memory, type MemoryStatus } from "@memhub/client";
import { z } from "zod";
import { noSuchMemory } from "../calls/arguments.js";
import type { Session } from "../calls/call.js";
import { moment, share, text } from "../calls/fields.js";
import {
  existing,
  joinMetadata,
  KEPT_FIELDS,
  keptIn,
  onWire,
  splitMetadata,
  type WireMemory,
} from "./memory.js";
import {
  jsonObject,
  memoryType,
  narrowest,
  newStatus,
  STATUS_WORDS,
  UNDELETED,
  visibility,
  visibilityOf,
} from "./vocabulary.js";

export const EDIT = {
  content: text,
  memory_type: memoryType,
  weight: share,
  title: text,
  status: newStatus,
  metadata: jsonObject,
  source_uri: text,
  visibility,
  fleet_id: text,
};

export const patch = z.object({
  ...EDIT,
  ...KEPT_FIELDS,
  metadata_mode: z.enum(["merge", "replace"]).optional(),
  expires_at: moment.nullish(),
  ts_valid_start: moment.optional(),
  ts_valid_end: moment.optional(),
});
type Patch = z.output<typeof patch>;

/** Up to three changes, each with its own permission: the text, the audience and the status. */
export async function update(session: Session, id: string, given: Patch): Promise<WireMemory> {
  if (Object.keys(given).every((name) => name === "metadata_mode")) {
    throw new MemhubError("BAD_REQUEST", "Give at least one field to change.");
  }
  const { hub } = session;
  let memory = await existing(session, id);
  if ((given.source_uri ?? memory.source) !== memory.source) throw fixed("source_uri");
  if (Date.parse(given.ts_valid_start ?? memory.occurredAt) !== Date.parse(memory.occurredAt))
    throw fixed("ts_valid_start");

  // Only an active memory can be edited, so it is brought back first and set aside last.
  if (given.status === "ACTIVE") memory = await moveTo(session, memory, given.status);
  const { visibility = memory.scope, fleet_id: fleet, metadata } = given;
  const scope = visibilityOf({ visibility, metadata }) ?? visibility;
  const moves = scope !== memory.scope || (fleet ?? memory.fleet?.name) !== memory.fleet?.name;
  // Those who are losing the memory must not be shown its new text first.
  const narrows = moves && narrowest(scope, memory.scope) === scope;
  if (narrows) {
    const moved = await hub.promoteMemory({ id, scope, fleet });
    if (moved.review)
      throw new MemhubError(
        "FORBIDDEN",
        "The move waits for a review, so nothing else was changed.",
      );
    ({ memory } = moved);
  }
  const edit = {
    content: given.content,
    type: given.memory_type,
    importance: given.weight,
    title: given.title,
    metadata: metadataAfter(memory, given),
    expiresAt: given.expires_at === undefined ? given.ts_valid_end : given.expires_at,
  };
  if (Object.values(edit).some((value) => value !== undefined)) {
    const expectedRevision = edit.metadata && memory.revision;
    const edited = await hub.updateMemory({ id, expectedRevision, ...edit });
    // Any further change would withdraw the edit's review.
    if (edited.heldEdit) return { ...onWire(session, edited), status: STATUS_WORDS.HELD };
    memory = edited;
  }
  if (moves && !narrows) ({ memory } = await hub.promoteMemory({ id, scope, fleet }));
  return onWire(session, await moveTo(session, memory, given.status ?? memory.status));
}

export async function transition(
  session: Session,
  id: string,
  status: MemoryStatus,
): Promise<{ memory_id: string; old_status: string; new_status: string }> {
  const before = await session.hub.memory({ id });
  if (!before) throw noSuchMemory();
  const after = await moveTo(session, before, status);
  return {
    memory_id: before.id,
    old_status: STATUS_WORDS[before.status],
    new_status: STATUS_WORDS[after.status],
  };
}

/** Returns how many were deleted: those that the caller may not change stay. */
export async function deleteMany({ hub }: Session, ids: string[]): Promise<number> {
  const filter = { ids, statuses: UNDELETED };
  const { count: expectedCount } = await hub.forgetPreview({ filter });
  return expectedCount && (await hub.forgetMemories({ filter, expectedCount })).count;
}

async function moveTo({ hub }: Session, memory: Memory, status: MemoryStatus): Promise<Memory> {
  const { id } = memory;
  if (status === memory.status) return memory;
  if (status === "ARCHIVED") return hub.archiveMemory({ id });
  if (status === "DELETED") return hub.forgetMemory({ id }).then(() => ({ ...memory, status }));
  return memory.status === "SUPERSEDED" ? hub.undoSupersession({ id }) : hub.restoreMemory({ id });
}

function metadataAfter(memory: Memory, given: Patch): object | undefined {
  const changed = keptIn(given);
  if (!given.metadata && Object.keys(changed).length === 0) return undefined;
  const { own, kept } = splitMetadata(memory);
  const replaces = given.metadata && given.metadata_mode === "replace";
  return joinMetadata({ ...(!replaces && own), ...given.metadata }, { ...kept, ...changed });
}

function fixed(field: string): MemhubError {
  const message = `${field} can't be changed. Write a new memory, and delete this one.`;
  return new MemhubError("BAD_USER_INPUT", message, { field });
}
