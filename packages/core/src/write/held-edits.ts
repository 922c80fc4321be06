import { sql, type SqlTx } from "@memhub/db";
import { isEqual } from "es-toolkit";
import type { SqlChange } from "../kernel/hub.js";
import { findPersonal } from "../kernel/personal-data.js";
import { draftOf, textsOf, type Draft, type Given } from "../store/draft.js";
import { fieldsWith } from "../store/fields.js";
import type { Memory } from "../store/memory.js";
import type { PrivacyPolicy } from "../store/privacy-policy.js";
import { reasonToHold } from "./holds.js";
import type { Prepared } from "./prepare.js";
import { openReview, withdrawReviewsWhere } from "./reviews.js";
import { applyPolicy } from "./screen.js";

// An edit that needs approval waits in its review, and the memory stays in use as it was.

const EDITABLE = fieldsWith({ revised: [true], given: ["always", "optional", "inferred"] });

/** Null takes a field away, as in `draftOf`. */
function editOf(draft: Draft): object {
  const given = { ...draft, ...draft.supplied };
  return Object.fromEntries(EDITABLE.map((name) => [name, given[name] ?? null]));
}

export interface HeldEdit {
  reviewId: string;
  requesterId: string;
  /** The memory as its editor wants it. */
  draft: Draft;
}

/** A memory has one at most. */
export async function heldEditOf(tx: SqlTx, memory: Memory): Promise<HeldEdit | null> {
  const [row] = await tx.$queryRaw<(Omit<HeldEdit, "draft"> & { edit: Partial<Given> })[]>`
    SELECT id AS "reviewId", requester_id AS "requesterId", edit FROM reviews
    WHERE memory_id = ${memory.id} AND edit IS NOT NULL`;
  if (!row) return null;
  const { edit, ...review } = row;
  const expiresAt = edit.expiresAt && new Date(edit.expiresAt);
  return { ...review, draft: draftOf(memory, { ...edit, expiresAt }) };
}

/** Takes the place of any other edit that the locked memory has waiting. */
export async function holdEdit(
  change: SqlChange,
  memory: Memory,
  { draft, steering, held }: Prepared,
): Promise<void> {
  const edit = editOf(draft);
  const waiting = await heldEditOf(change.tx, memory);
  if (waiting?.requesterId === change.by.id && isEqual(editOf(waiting.draft), edit)) return;
  if (waiting) await withdrawReviewsWhere(change, sql`id = ${waiting.reviewId}`);
  await openReview(change, {
    kind: "EDIT",
    memory: { id: memory.id, revision: memory.revision + 1 },
    audience: memory,
    reason: reasonToHold(change.hub, memory.scope, steering, held),
    edit,
  });
}

export async function maskHeldEdit(
  { tx }: SqlChange,
  policy: PrivacyPolicy,
  memory: Memory,
): Promise<void> {
  const waiting = await heldEditOf(tx, memory);
  if (!waiting) return;
  const { draft } = applyPolicy(policy, waiting.draft, findPersonal(textsOf(waiting.draft)));
  await tx.$executeRaw`
    UPDATE reviews SET edit = ${JSON.stringify(editOf(draft))}::jsonb WHERE id = ${waiting.reviewId} AND status = 'OPEN'`;
}
