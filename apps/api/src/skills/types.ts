import type * as core from "@memhub/core";
import type * as skills from "@memhub/core/skills";
import { ID, Int, ObjectType } from "type-graphql";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { Actor, TrustTier } from "../identity/types.js";
import { Scope } from "../memories/enums.js";
import { FindingKind, Severity, SkillStatus } from "./enums.js";

@ObjectType({ description: "Something that the scan of a skill found.", simpleResolvers: true })
export class SkillFinding {
  @Required(() => FindingKind, "What it is about.")
  kind!: skills.SkillFinding["kind"];

  @Required(() => Severity, "How much it matters.")
  severity!: skills.SkillFinding["severity"];

  @Required(() => String, "What was found.")
  message!: string;

  @Optional(() => String, "The file, such as `SKILL.md`.")
  path!: string | null;

  @Optional(() => Int, "The line in that file, from 1.")
  line!: number | null;
}

@ObjectType({ description: "One version of a skill's folder." })
export class SkillVersion {
  @Required(() => ID, "The version's id.")
  id!: string;

  @Required(() => ID, "The skill's id.")
  skillId!: string;

  @Required(() => Int, "It counts from 1 within the skill.")
  number!: number;

  @Required(() => SkillStatus, "Where it stands.")
  status!: skills.SkillStatus;

  @Required(() => String, "The name, which is also the folder's.")
  name!: string;

  @Required(() => String, "What it does, and when to use it.")
  description!: string;

  @Required(() => Scope, "Who it is for.")
  scope!: core.Scope;

  @Optional(() => TrustTier, "At `ORG` scope, the lowest tier that may read it.")
  minTrust!: core.TrustTier | null;

  @Optional(() => String, "Where it applies. Null means everywhere.")
  project!: string | null;

  @Required(
    () => Actor,
    "Who wrote it. The hub is the author of what it drafts for a fleet or the company.",
  )
  author!: Actor;

  @Required(() => [SkillFinding], "What the scan found, warnings first.")
  findings!: SkillFinding[];

  @Required(() => Boolean, "Whether personal data is masked in what the caller is shown of it.")
  masked!: boolean;

  @Required(
    () => Boolean,
    "Whether a memory that it was drawn from has since been edited or superseded.",
  )
  outdated!: boolean;

  @Required(() => DateTime, "When it was written.")
  createdAt!: Date;

  @Optional(() => DateTime, "When it first went live.")
  approvedAt!: Date | null;

  @Required(() => DateTime, "When it got its status.")
  changedAt!: Date;
}

@ObjectType({
  description: "A procedure in the Agent Skills format. Its fields are those of `current`.",
})
export class Skill {
  @Required(() => ID, "The skill's id, which its versions share.")
  id!: string;

  @Required(() => String, "The name, which is also the folder's.")
  name!: string;

  @Required(() => String, "What it does, and when to use it.")
  description!: string;

  @Required(
    () => SkillStatus,
    "`ACTIVE` while a version is live, also if a newer one is under review.",
  )
  status!: skills.SkillStatus;

  @Required(() => Scope, "Who it is for.")
  scope!: core.Scope;

  @Optional(() => TrustTier, "At `ORG` scope, the lowest tier that may read it.")
  minTrust!: core.TrustTier | null;

  @Optional(() => String, "Where it applies. Null means everywhere.")
  project!: string | null;

  @Required(
    () => SkillVersion,
    "The live version or, if there is none, the latest that the caller may read.",
  )
  current!: SkillVersion;
}
