import type { Memory } from "@memhub/client";
import type { Call } from "../calls/call.js";
import { clip } from "./budget.js";
import { cardOf, revisionOf, unlessEmpty } from "./card.js";

const NEXT: Partial<Record<Memory["status"], string>> = {
  HELD: "A person must release it before others can recall it.",
  SUPERSEDED: "The hub has a later value. Recall it.",
  EXPIRED: "Its expiresAt has passed, so it won't be recalled.",
};
const IN_REVIEW =
  "Only a person may retire possibleConflicts, and one has been asked. Don't try again.";

const UNAPPROVED = "It applies to you now, and to other agents once a person has approved it.";

const EDIT_HELD = "Your edit waits for a person's approval. Until then the memory stays as it was.";

interface Settled {
  memory: Memory & { heldEdit?: object | null };
  superseded?: Memory[];
  possibleConflicts?: Memory[];
  duplicate?: boolean;
}

/** What became of a write. The model has just sent the text, so it isn't sent back. */
export function settledOf({ told }: Call, settled: Settled): object {
  const { memory, superseded = [], possibleConflicts = [], duplicate } = settled;
  for (const { id } of superseded) told.add(id);
  const unapproved = memory.bindsOnlyAuthor ? UNAPPROVED : undefined;
  const waiting = memory.heldEdit ? EDIT_HELD : unapproved;
  return {
    id: memory.id,
    scope: memory.scope,
    revision: revisionOf(memory),
    project: memory.project ?? undefined,
    status: memory.status === "ACTIVE" ? undefined : memory.status,
    duplicate: duplicate || undefined,
    superseded: unlessEmpty(superseded.map(({ id }) => id)),
    possibleConflicts: unlessEmpty(possibleConflicts.map((rival) => clip(cardOf(rival)))),
    next: NEXT[memory.status] ?? (possibleConflicts.length > 0 ? IN_REVIEW : waiting),
  };
}
