import { z } from "zod";
import { decideOnMemory } from "../features/reviews/index.js";
import { decideIfSkill, type SkillEdit } from "../features/skills/index.js";
import type { Caller } from "../kernel/actors.js";
import type { Hub } from "../kernel/hub.js";
import { optional, reason } from "../kernel/input.js";
import { parseForStoring } from "../kernel/refuse-secrets.js";
import { assertNotReadOnly, assertRole } from "../kernel/rights.js";
import { REVIEW_DECISIONS, reviewAsSeenBy, type Review } from "../store/reviews.js";

const decisionInput = z.object({
  id: z.string(),
  decision: z.enum(REVIEW_DECISIONS),
  reason: optional(reason),
  keepRival: optional(z.boolean()),
});

/** The one inbox holds reviews of skills and of memories, and each feature decides its own. */
export async function decideReview(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof decisionInput> & { skillEdit?: SkillEdit | null },
): Promise<Review> {
  assertRole(caller, "REVIEWER");
  assertNotReadOnly(caller);
  const decision = await parseForStoring(decisionInput, input);
  const decided =
    (await decideIfSkill(hub, caller, decision, input.skillEdit)) ??
    (await decideOnMemory(hub, caller, decision));
  return reviewAsSeenBy(caller, decided);
}
