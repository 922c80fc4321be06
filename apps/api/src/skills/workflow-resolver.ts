import type * as core from "@memhub/core";
import * as identity from "@memhub/core/identity";
import * as memories from "@memhub/core/memories";
import * as skills from "@memhub/core/skills";
import {
  Arg,
  Args,
  Ctx,
  FieldResolver,
  ID,
  Mutation,
  Query,
  Resolver,
  Root,
  type ClassType,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { Actor, Fleet } from "../identity/types.js";
import { Memory } from "../memories/types.js";
import { ReasonedArgs, WorkflowsArgs } from "./args.js";
import { TrackWorkflowInput } from "./inputs.js";
import { ProposeSkillPayload, TrackWorkflowPayload } from "./payloads.js";
import { Skill } from "./types.js";
import { Workflow, WorkflowEvidence } from "./workflow-types.js";

const WorkflowConnection = connectionOf(Workflow);
export const EvidenceConnection: ClassType = connectionOf(WorkflowEvidence);

@Resolver(() => Workflow)
export class WorkflowResolver {
  @Query(() => Workflow, { nullable: true, description: "One workflow." })
  workflow(
    @Ctx() context: Context,
    @Arg("id", () => ID, { description: "The workflow's id." }) id: string,
  ): Promise<skills.Workflow | null> {
    return context.loadOne(skills.findWorkflows, id);
  }

  @Query(() => WorkflowConnection, {
    description: "The tracked and mined workflows that the caller may read, newest first.",
  })
  workflows(
    @Ctx() { hub, caller }: Context,
    @Args(() => WorkflowsArgs) args: WorkflowsArgs,
  ): Promise<core.Page<skills.Workflow>> {
    return skills.listWorkflows(hub, caller, args);
  }

  @Mutation(() => TrackWorkflowPayload, {
    description:
      "Adds evidence to a workflow, merging it with a similar one. One that recurs is drafted as a skill.",
  })
  trackWorkflow(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => TrackWorkflowInput) input: TrackWorkflowInput,
  ): Promise<skills.Tracked> {
    return skills.trackWorkflow(hub, caller, input);
  }

  @Mutation(() => ProposeSkillPayload, {
    description: "Drafts and proposes a workflow's skill without waiting for more evidence.",
  })
  proposeWorkflow(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReasonedArgs) args: ReasonedArgs,
  ): Promise<skills.SkillProposal> {
    return skills.proposeWorkflow(hub, caller, args);
  }

  @FieldResolver(() => EvidenceConnection, {
    complexity: 500,
    description: "Its evidence, newest first.",
  })
  async evidence(
    @Ctx() context: Context,
    @Root() { id }: skills.Workflow,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<skills.Evidence>> {
    return skills.listEvidence(context.hub, context.caller, { workflowId: id }, page);
  }

  @FieldResolver(() => Skill, {
    nullable: true,
    description: "The skill drafted from it, if the caller may read that.",
  })
  async skill(
    @Ctx() context: Context,
    @Root() { skillId }: skills.Workflow,
  ): Promise<skills.Skill | null> {
    return skillId ? context.loadOne(skills.findSkills, skillId) : null;
  }

  @FieldResolver(() => Fleet, { nullable: true, description: "The fleet that it comes from." })
  async fleet(
    @Ctx() context: Context,
    @Root() { fleetId }: skills.Workflow,
  ): Promise<core.Fleet | null> {
    return fleetId ? context.loadOne(identity.findFleets, fleetId) : null;
  }
}

@Resolver(() => WorkflowEvidence)
export class WorkflowEvidenceResolver {
  @FieldResolver(() => Actor, { description: "Who carried it out." })
  async actor(
    @Ctx() context: Context,
    @Root() { actorId }: skills.Evidence,
  ): Promise<core.Actor | null> {
    return context.loadOne(identity.findActors, actorId);
  }

  @FieldResolver(() => [Memory], { description: "The memories that it cites." })
  async memories(
    @Ctx() context: Context,
    @Root() { sourceIds }: skills.Evidence,
  ): Promise<core.DeliveredMemory[]> {
    return (
      await Promise.all(sourceIds.map((id) => context.load(memories.findMemories, id)))
    ).flat();
  }
}
