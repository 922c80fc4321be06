import type * as core from "@memhub/core";
import type * as supersession from "@memhub/core/supersession";
import { ID, Int, ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { TrustTier } from "../identity/types.js";
import { Scope } from "../memories/enums.js";
import { SupersessionBasis } from "../supersession/types.js";

export const ReviewKind: object = enumOf<core.ReviewKind>("ReviewKind", "What a review is about.", {
  PROMOTION: "Approving gives the memory a wider audience.",
  CONFLICT: "Approving supersedes the rival, widening the memory if need be. Rejecting keeps both.",
  REVIVAL:
    "Its successor was forgotten. Approving makes it current again. Rejecting leaves it retired.",
  HELD_WRITE: "Approving releases the memory. Rejecting forgets it.",
  RULE: "Approving puts the proposed rule in force. Rejecting forgets it.",
  SKILL: "Approving makes a version of a skill the live one.",
  PREFERENCE:
    "Approving lets an agent's preference bind its other readers. Rejecting leaves it binding its author.",
  EDIT: "Approving applies an edit to a memory that is in use. Rejecting drops the edit, and keeps the memory.",
});

export const ReviewStatus: object = enumOf<core.ReviewStatus>(
  "ReviewStatus",
  "Where a review stands.",
  {
    OPEN: "Waiting for a person.",
    APPROVED: "Approved and applied.",
    REJECTED: "Rejected.",
    WITHDRAWN: "Ended undecided, because one of its memories changed or its skill was withdrawn.",
  },
);

export const ReviewDecision: object = enumOf<core.ReviewDecision>(
  "ReviewDecision",
  "A reviewer's answer.",
  {
    APPROVE: "Apply it.",
    REJECT: "Don't apply it.",
    QUARANTINE: "Reject a skill as harmful, so that the same content can't be proposed again.",
  },
);

@ObjectType({ description: "Something that needs a person." })
export class Review {
  @Required(() => ID, "The review's id.")
  id!: string;

  @Required(() => ReviewKind, "What it is about.")
  kind!: core.ReviewKind;

  @Required(() => ReviewStatus, "Where it stands.")
  status!: core.ReviewStatus;

  @Required(
    () => Int,
    "The revision of the memory (for an edit, the one that it would make), or the number of the skill's version.",
  )
  revision!: number;

  @Required(() => Scope, "The scope that the memory has once approved.")
  scope!: core.Scope;

  @Optional(() => TrustTier, "The `minTrust` that the memory has once approved.")
  minTrust!: core.TrustTier | null;

  @Optional(() => SupersessionBasis, "In a conflict, how the hub knows of it.")
  basis!: supersession.SupersessionBasis | null;

  @Optional(() => String, "Why it was opened.")
  reason!: string | null;

  @Required(() => DateTime, "When it was opened.")
  createdAt!: Date;

  @Optional(() => String, "Why it was decided so.")
  decisionReason!: string | null;

  @Optional(() => DateTime, "When it was decided or withdrawn.")
  closedAt!: Date | null;
}

@ObjectType({
  description:
    "Two contents to compare. Where they are masked, equal values share a number, as in `[EMAIL_1]`, which means nothing outside this comparison.",
  simpleResolvers: true,
})
export class Comparison {
  @Required(() => String, "The text that an approval puts out of use.")
  before!: string;

  @Required(() => String, "The text that takes its place.")
  after!: string;
}
