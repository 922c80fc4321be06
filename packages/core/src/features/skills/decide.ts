import type { Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { HubError, notFound } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { parse } from "../../kernel/input.js";
import { inChange } from "../../ledger/change.js";
import { reviewsWithIds, selectReviews, type Decision, type Review } from "../../store/reviews.js";
import { closeReview } from "../../write/reviews.js";
import { activate } from "./activate.js";
import { edited, skillEdit, type SkillEdit } from "./inputs.js";
import { prepare, type Prepared } from "./prepare.js";
import { readableVersion } from "./rows.js";
import { addVersion, loadFolder, setStatus, takeTurnOnSkills } from "./store.js";
import { asMeantBy } from "./unmask.js";

/** The part of `decideReview` that is about skills. Null if the review is of another kind. */
export async function decideIfSkill(
  hub: Hub,
  reviewer: Caller,
  { id, decision, reason }: Decision,
  edit: SkillEdit | null | undefined,
): Promise<Review | null> {
  const seen = await hub.db.inTenant(reviewer.tenant.id, (tx) => openReview(tx, reviewer, id));
  const { skillVersionId } = seen;
  if (edit && !(skillVersionId && decision === "APPROVE")) {
    const message = "skillEdit goes only with approving a skill. Leave it out.";
    throw new HubError("BAD_USER_INPUT", message, { field: "skillEdit" });
  }
  if (!skillVersionId) {
    if (decision !== "QUARANTINE") return null;
    const message = "Only a skill can be quarantined. Approve or reject this review.";
    throw new HubError("BAD_USER_INPUT", message, { field: "decision" });
  }
  const improved = edit ? await prepareEdit(hub, reviewer, seen, skillVersionId, edit) : null;

  return inChange(hub, reviewer, async (change) => {
    await takeTurnOnSkills(change);
    const review = await openReview(change.tx, reviewer, id);
    let version = await readableVersion(change.tx, reviewer, skillVersionId);
    if (decision !== "APPROVE") {
      const status = decision === "REJECT" ? "REJECTED" : "QUARANTINED";
      await setStatus(change, version, status, `skill.${status.toLowerCase()}`);
      return closeReview(change, review, "REJECTED", reason);
    }
    // What was proposed stays on record beside what the reviewer made of it.
    if (improved && improved.digest !== version.digest) {
      await setStatus(change, version, "DEPRECATED", "skill.replaced");
      version = await addVersion(change, { ...version, authorId: version.author.id }, improved);
    }
    await activate(change, reviewer, version);
    return closeReview(change, review, "APPROVED", reason);
  });
}

async function openReview(tx: Tx, reviewer: Caller, id: string): Promise<Review> {
  const [review] = await selectReviews(tx, reviewer, reviewsWithIds([id]));
  if (!review) throw notFound("review");
  if (review.status === "OPEN") return review;
  throw new HubError("CONFLICT", `This review is already ${review.status}. Reload the inbox.`);
}

async function prepareEdit(
  hub: Hub,
  reviewer: Caller,
  { scope }: Review,
  versionId: string,
  edit: SkillEdit,
): Promise<Prepared> {
  const { tenant } = reviewer;
  const given = parse(skillEdit, edit);
  const proposed = await hub.db.inTenant(tenant.id, (tx) => loadFolder(tx, versionId));
  const changes = parse(skillEdit, asMeantBy(reviewer, proposed, given));
  return prepare(hub, tenant.id, scope, edited(proposed, changes));
}
