import { sql, type Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { audienceOf } from "../../kernel/audience.js";
import { HubError } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { newId } from "../../kernel/ids.js";
import { reviewAsSeenBy, selectReviews, type Review } from "../../store/reviews.js";
import { closeReview } from "../../write/reviews.js";
import { activate, refuseNamesake } from "./activate.js";
import { viewedBy } from "./receipts.js";
import { among, currentVersion, selectAnyVersions, selectVersions } from "./rows.js";
import { skillAt, type Skill, type SkillStatus, type SkillVersion } from "./skill.js";
import { setStatus } from "./store.js";

export interface Proposal {
  skill: Skill;
  version: SkillVersion;
  review: Review;
}

/** Puts a draft to review. What stays with its author needs nobody else, and is live at once. */
export async function submit(
  change: Change,
  caller: Caller,
  draft: SkillVersion,
  { held, reason }: { held: boolean; reason: string | undefined },
): Promise<Proposal> {
  await refuseQuarantined(change.tx, caller, draft);
  await refuseNamesake(change, caller, draft);
  if (held || !(await staysPrivate(change.tx, draft))) {
    const { version, review } = await requestReview(change, draft, reason);
    return proposalOf(change.tx, caller, version, review);
  }
  await replaceEarlier(change, draft, ["DRAFT", "PROPOSED"]);
  const opened = await addReview(change, draft, reason);
  const review = await closeReview(change, opened, "APPROVED", "A private skill needs no review.");
  return proposalOf(change.tx, caller, await activate(change, caller, draft), review);
}

export async function requestReview(
  change: Change,
  draft: SkillVersion,
  reason: string | undefined,
): Promise<Omit<Proposal, "skill">> {
  await replaceEarlier(change, draft, ["DRAFT", "PROPOSED"]);
  const version = await setStatus(change, draft, "PROPOSED", "skill.proposed");
  const review = await addReview(change, version, reason);
  const details = { kind: review.kind, skillId: version.skillId, revision: version.number };
  change.record({ action: "review.opened", targetId: review.id, details });
  return { version, review };
}

/** An author has one draft and one proposal of a skill at a time. */
export async function replaceEarlier(
  change: Change,
  { id, skillId, author }: SkillVersion,
  statuses: SkillStatus[],
): Promise<void> {
  const earlier = sql`v.skill_id = ${skillId} AND v.author_id = ${author.id} AND v.id < ${id}::uuid
    AND v.status = ANY (${statuses}::text[])`;
  for (const version of await selectAnyVersions(change.tx, earlier)) {
    await withdrawReviewOf(change, version);
    await setStatus(change, version, "DEPRECATED", "skill.replaced");
  }
}

export async function withdrawReviewOf(change: Change, version: SkillVersion): Promise<void> {
  const where = { skillVersionId: version.id, status: "OPEN" };
  const open = await change.tx.review.findFirst({ where });
  if (open) await closeReview(change, open as Review, "WITHDRAWN");
}

async function addReview(
  change: Change,
  version: SkillVersion,
  reason: string | undefined,
): Promise<Review> {
  const data = {
    id: newId(),
    kind: "SKILL",
    status: "OPEN",
    skillVersionId: version.id,
    revision: version.number,
    ...audienceOf(version),
    supersedes: [],
    requesterId: change.by.id,
    reason: reason ?? null,
    createdAt: change.now(),
  };
  return (await change.tx.review.create({ data })) as Review;
}

/** Not if it would take a shared version's place, or if a person has had to step in before. */
async function staysPrivate(tx: Tx, { scope, skillId }: SkillVersion): Promise<boolean> {
  const concerning = [{ status: "QUARANTINED" }, { status: "ACTIVE", scope: { not: "AGENT" } }];
  return (
    scope === "AGENT" && !(await tx.skillVersion.count({ where: { skillId, OR: concerning } }))
  );
}

async function refuseQuarantined(tx: Tx, caller: Caller, { digest }: SkillVersion): Promise<void> {
  const same = sql`v.status = 'QUARANTINED' AND v.digest = ${digest}`;
  if ((await selectVersions(tx, caller, same)).length === 0) return;
  throw new HubError(
    "CONFLICT",
    "A reviewer has quarantined exactly this. Change what they found.",
  );
}

export async function proposalOf(
  tx: Tx,
  caller: Caller,
  version: SkillVersion,
  review: Review,
): Promise<Proposal> {
  return {
    skill: skillAt(viewedBy(caller, await currentVersion(tx, caller, version.skillId))),
    version: viewedBy(caller, version),
    review: reviewAsSeenBy(caller, review),
  };
}

/** By version. */
export async function findSkillReviews(
  hub: Hub,
  caller: Caller,
  versionIds: readonly string[],
): Promise<{ id: string; review: Review }[]> {
  const reviews = await hub.db.inTenant(caller.tenant.id, (tx) =>
    selectReviews(tx, caller, among("r.skill_version_id", versionIds)),
  );
  return reviews.map((review) => ({
    id: review.skillVersionId ?? "",
    review: reviewAsSeenBy(caller, review),
  }));
}
