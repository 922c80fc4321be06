import { sql, type Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { audienceOf, isSameAudience, widenedFor, type Audience } from "../../kernel/audience.js";
import { HubError, notFound } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { optional, reason } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { draftOf, type Draft } from "../../store/draft.js";
import type { Memory } from "../../store/memory.js";
import { reviewsWithIds, selectReviews, type Decision, type Review } from "../../store/reviews.js";
import { LOCKED, selectReadable, selectStandings, withIds } from "../../store/rows.js";
import { isSharedPreference } from "../../store/trust.js";
import { heldEditOf } from "../../write/held-edits.js";
import { dismissLikelyUpdate } from "../../write/likely-updates.js";
import { reviewPreferences } from "../../write/preferences.js";
import { prepare, type Prepared } from "../../write/prepare.js";
import { catchUp, revive } from "../../write/restore.js";
import { retire, supersede } from "../../write/retire.js";
import { closeReview } from "../../write/reviews.js";
import { applyRevision, release } from "../../write/revise.js";
import { takeTurnOnKey } from "../../write/rivals.js";
import { refuseLateTwin, wouldDuplicate } from "../../write/twins.js";

/** An open review with its memories. In a conflict, `memory` is the one that would stay. */
interface Case {
  review: Review;
  memory: Memory;
  rival: Memory | undefined;
  edit: Draft | undefined;
}

/** Decides a review that is about memories. Its caller has checked the reviewer's role. */
export async function decideOnMemory(
  hub: Hub,
  caller: Caller,
  input: Decision & { keepRival?: boolean | undefined },
): Promise<Review> {
  const { id, decision, reason, keepRival = false } = input;
  const seen = await hub.db.inTenant(caller.tenant.id, (tx) => openCase(tx, caller, id, keepRival));
  const audience = audienceOnApproval(seen);
  const draft =
    seen.edit ?? (isSameAudience(audience, seen.memory) ? null : draftOf(seen.memory, audience));
  // Another text or a wider audience means another scan, under today's policy.
  const revision =
    decision === "APPROVE" && draft ? await prepare(hub, caller.tenant.id, draft) : null;

  const decided = await inChange(hub, caller, async (change) => {
    const { memory, rival } = seen;
    await takeTurnOnKey(change, memory);
    await selectReadable(change.tx, caller, withIds([memory.id, rival?.id ?? ""]), LOCKED);
    const open = await openCase(change.tx, caller, id, keepRival);
    // Only a rescan changes a memory and leaves its reviews open. What it masked must not come back.
    if (open.memory.revision !== memory.revision) return null;
    const status = decision === "APPROVE" ? "APPROVED" : "REJECTED";
    const closed = await closeReview(change, open.review, status, reason);
    if (decision === "APPROVE") await approve(change, caller, open, revision);
    else if (open.memory.status === "HELD") {
      await retire(change, [open.memory], { status: "DELETED", action: "memory.rejected" });
    } else if (open.rival) await dismissLikelyUpdate(change, open.memory, open.rival);
    return closed;
  }).catch(refuseLateTwin);
  return decided ?? decideOnMemory(hub, caller, input);
}

async function openCase(tx: Tx, caller: Caller, id: string, keepRival: boolean): Promise<Case> {
  const [review] = await selectReviews(tx, caller, reviewsWithIds([id]));
  if (!review) throw notFound("review");
  if (review.status !== "OPEN") {
    throw new HubError("CONFLICT", `This review is already ${review.status}. Reload the inbox.`);
  }
  if (keepRival && !review.rivalId) {
    throw new HubError("BAD_USER_INPUT", "keepRival applies to conflicts only. Leave it out.", {
      field: "keepRival",
    });
  }
  const ids = [review.memoryId ?? "", review.rivalId ?? ""];
  const found = await selectReadable(tx, caller, withIds(ids));
  const [memory, rival] = (keepRival ? ids.toReversed() : ids).map((each) =>
    found.find((candidate) => candidate.id === each),
  );
  if (!memory) throw notFound("review");
  const waiting = review.kind === "EDIT" ? await heldEditOf(tx, memory) : null;
  return { review, memory, rival, edit: waiting?.draft };
}

function audienceOnApproval({ review, memory, rival }: Case): Audience {
  return rival ? widenedFor(memory, rival) : audienceOf(review);
}

async function approve(
  change: Change,
  reviewer: Caller,
  { review, memory, rival }: Case,
  revision: Prepared | null,
): Promise<void> {
  if (memory.status === "EXPIRED") {
    throw new HubError("CONFLICT", "The memory has expired since. Reject the review instead.");
  }
  if (review.kind === "REVIVAL") {
    const placed = await selectStandings(change.tx, reviewer, withIds([memory.id]));
    if ((await revive(change, placed)) === 0) throw wouldDuplicate();
    return catchUp(change, placed);
  }
  if (rival) {
    const grounds = { basis: review.basis ?? "EXPLICIT", reason: review.reason ?? "" };
    await supersede(change, rival, memory, grounds);
  }
  if (revision) {
    const edited = review.kind === "EDIT";
    // An edit stays its editor's, so that reverting that agent takes it back.
    const by = edited ? { ...change.by, id: review.requesterId } : change.by;
    await applyRevision({ ...change, by }, reviewer, memory, revision, {
      action: edited ? "memory.updated" : "memory.promoted",
      approved: true,
    });
  } else if (memory.status === "HELD") {
    await release(change, memory);
  }
  // Any approval of this text lets it bind, so a preference needs no second one.
  if (isSharedPreference(memory)) await reviewPreferences(change, withIds([memory.id]));
}

const approval = z.object({
  reviewIds: z.array(z.string()).max(LIMITS.bulkChange),
  reason: optional(reason),
});

/** Approves many preferences at once, and returns how many. A review that is no longer open is passed over. */
export async function approvePreferences(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof approval>,
): Promise<number> {
  assertRole(caller, "REVIEWER");
  const { reviewIds, reason: why } = await parseForStoring(approval, input);
  const open = sql`${reviewsWithIds(reviewIds)} AND r.kind = 'PREFERENCE' AND r.status = 'OPEN'`;
  return inChange(hub, caller, async (change) => {
    const reviewed = sql`m.id IN (SELECT r.memory_id FROM reviews r WHERE ${open})`;
    await selectStandings(change.tx, caller, reviewed, LOCKED);
    const reviews = await selectReviews(change.tx, caller, open);
    for (const review of reviews) await closeReview(change, review, "APPROVED", why);
    return reviews.length;
  });
}
