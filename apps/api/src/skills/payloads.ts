import type * as skills from "@memhub/core/skills";
import { Float, ID, Int, ObjectType } from "type-graphql";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { Review } from "../reviews/types.js";
import { SkillPart } from "./enums.js";
import { Skill, SkillFinding, SkillVersion } from "./types.js";
import { Workflow } from "./workflow-types.js";

@ObjectType({ description: "A proposed version.", simpleResolvers: true })
export class ProposeSkillPayload {
  @Required(
    () => Skill,
    "The skill. A version that was live stays so until the review is approved.",
  )
  skill!: Skill;

  @Required(() => SkillVersion, "The version that was proposed.")
  version!: SkillVersion;

  @Required(() => Review, "Its review. That of a private skill is approved at once.")
  review!: Review;
}

@ObjectType({ description: "What proposing a skill would find.", simpleResolvers: true })
export class SkillValidation {
  @Required(() => Boolean, "Whether it would be stored.")
  valid!: boolean;

  @Required(() => [SkillFinding], "The first error or, with none, the warnings and notes.")
  findings!: SkillFinding[];

  @Optional(() => String, "SKILL.md as it would be stored.")
  skillMd!: string | null;
}

@ObjectType({ description: "A skill that fits a task.", simpleResolvers: true })
export class SkillHit {
  @Required(() => Skill, "The skill.")
  skill!: Skill;

  @Required(() => Float, "From 0 to 1.")
  score!: number;
}

@ObjectType({ description: "A workflow with its new evidence.", simpleResolvers: true })
export class TrackWorkflowPayload {
  @Required(() => Workflow, "The workflow.")
  workflow!: Workflow;

  @Required(() => Boolean, "Whether it was known already, by this name or as a similar one.")
  merged!: boolean;

  @Required(
    () => [String],
    "What the scanner found. If there is anything, other agents are shown those words only as an approved skill.",
  )
  warnings!: string[];
}

@ObjectType({ description: "The record of one showing of a skill." })
export class SkillReceipt {
  @Required(() => ID, "The receipt's id.")
  id!: string;

  @Required(() => ID, "The skill.")
  skillId!: string;

  @Required(() => Int, "The number of the version shown.")
  version!: number;

  @Required(() => SkillPart, "What was shown of it.")
  shown!: skills.SkillReceipt["shown"];

  @Required(() => DateTime, "When.")
  at!: Date;
}
