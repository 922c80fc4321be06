import type * as core from "@memhub/core";
import type * as skills from "@memhub/core/skills";
import { ArgsType, ID, Int } from "type-graphql";
import { Optional, Required } from "../graphql/fields.js";
import { PageArgs } from "../graphql/paging.js";
import { Scope } from "../memories/enums.js";
import { SkillStatus, WorkflowStatus } from "./enums.js";

@ArgsType()
export class SkillArgs {
  @Optional(() => ID, "The skill's id.")
  id?: string | null;

  @Optional(
    () => String,
    "Or its name. The caller's own comes first, then its fleet's, then the company's.",
  )
  name?: string | null;

  @Optional(() => String, "With a name, leave out the skills of other projects.")
  project?: string | null;
}

@ArgsType()
export class SkillsArgs extends PageArgs {
  @Optional(
    () => [SkillStatus],
    "Only these. By default `ACTIVE` for an agent, and all for a person.",
  )
  statuses?: skills.SkillStatus[] | null;

  @Optional(() => Scope, "Only this scope.")
  scope?: core.Scope | null;

  @Optional(() => String, "Leave out the skills of other projects.")
  project?: string | null;
}

@ArgsType()
export class SearchSkillsArgs {
  @Required(() => String, "The task, in any words.")
  query!: string;

  @Optional(() => Int, "The most hits: 5 by default.")
  limit?: number | null;

  @Optional(() => String, "Leave out the skills of other projects.")
  project?: string | null;
}

@ArgsType()
export class SkillReceiptsArgs extends PageArgs {
  @Optional(() => ID, "Only of this skill.")
  skillId?: string | null;

  @Optional(() => ID, "Only of this agent or person.")
  actorId?: string | null;
}

@ArgsType()
export class WorkflowsArgs extends PageArgs {
  @Optional(() => [WorkflowStatus], "Only these, such as `RECOMMENDED`.")
  statuses?: skills.WorkflowStatus[] | null;

  @Optional(() => String, "Leave out the workflows of other projects.")
  project?: string | null;
}

@ArgsType()
export class ReasonedArgs {
  @Required(() => ID, "The id of what the mutation acts on.")
  id!: string;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@ArgsType()
export class ReleaseSkillArgs extends ReasonedArgs {
  @Optional(() => Int, "The version's number. By default, the latest that is quarantined.")
  version?: number | null;
}
