import type * as core from "@memhub/core";
import type * as skills from "@memhub/core/skills";
import { ID, Int, ObjectType } from "type-graphql";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { TrustTier } from "../identity/types.js";
import { Scope } from "../memories/enums.js";
import { WorkflowStatus } from "./enums.js";

@ObjectType({
  description: "Something that agents do again and again, and that may become a skill.",
})
export class Workflow {
  @Required(() => ID, "The workflow's id.")
  id!: string;

  @Required(() => String, "The name that its skill would have.")
  name!: string;

  @Required(() => String, "What it is, as first described.")
  description!: string;

  @Required(() => WorkflowStatus, "How far it is on its way to a skill.")
  status!: skills.WorkflowStatus;

  @Required(() => Scope, "Who it is for.")
  scope!: core.Scope;

  @Optional(() => TrustTier, "At `ORG` scope, the lowest tier that may read it.")
  minTrust!: core.TrustTier | null;

  @Optional(() => String, "Where it applies. Null means everywhere.")
  project!: string | null;

  @Required(() => Int, "How much evidence it has.")
  occurrences!: number;

  @Required(
    () => Int,
    "How much came after its last proposal was decided. At three, the hub drafts a skill.",
  )
  newOccurrences!: number;

  @Required(() => DateTime, "When it was first seen.")
  createdAt!: Date;
}

@ObjectType({ description: "One time that a workflow was carried out." })
export class WorkflowEvidence {
  @Required(() => ID, "The evidence's id.")
  id!: string;

  @Required(() => DateTime, "When.")
  at!: Date;

  @Required(() => [String], "The steps, if they were given.")
  steps!: string[];

  @Optional(() => String, "What happened.")
  note!: string | null;

  @Optional(() => ID, "Set if this is a reported success: the outcome's memory.")
  outcomeId!: string | null;
}
