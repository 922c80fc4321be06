import * as skills from "@memhub/core/skills";
import { Arg, Args, Ctx, ID, Mutation, Query, Resolver } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { ReasonedArgs, ReleaseSkillArgs } from "./args.js";
import { ProposeSkillInput, ReviseSkillInput, RollBackSkillInput } from "./inputs.js";
import { ProposeSkillPayload, SkillValidation } from "./payloads.js";
import { Skill, SkillVersion } from "./types.js";

/** A scan of a whole folder, so that one request can ask for only a few. */
const SCAN = 20_000;

@Resolver()
export class SkillWriteResolver {
  @Query(() => SkillValidation, {
    complexity: SCAN,
    description: "Checks and scans a skill, and stores nothing.",
  })
  validateSkill(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ProposeSkillInput) input: ProposeSkillInput,
  ): Promise<skills.SkillValidation> {
    return skills.validateSkill(hub, caller, input);
  }

  @Mutation(() => SkillVersion, {
    complexity: SCAN,
    description: "Saves a version without proposing it. It replaces the caller's earlier draft.",
  })
  draftSkill(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ProposeSkillInput) input: ProposeSkillInput,
  ): Promise<skills.SkillVersion> {
    return skills.draftSkill(hub, caller, input);
  }

  @Mutation(() => ProposeSkillPayload, { description: "Proposes a draft, given the version's id." })
  submitSkillDraft(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReasonedArgs) args: ReasonedArgs,
  ): Promise<skills.SkillProposal> {
    return skills.submitSkillDraft(hub, caller, args);
  }

  @Mutation(() => ProposeSkillPayload, {
    complexity: SCAN,
    description:
      "Proposes a skill or a new version of one. Proposing the same again changes nothing.",
  })
  proposeSkill(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ProposeSkillInput) input: ProposeSkillInput,
  ): Promise<skills.SkillProposal> {
    return skills.proposeSkill(hub, caller, input);
  }

  @Mutation(() => ProposeSkillPayload, {
    complexity: SCAN,
    description: "Proposes the current version with changes, such as a new name or a wider scope.",
  })
  reviseSkill(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ReviseSkillInput) input: ReviseSkillInput,
  ): Promise<skills.SkillProposal> {
    return skills.reviseSkill(hub, caller, input);
  }

  @Mutation(() => Skill, {
    description: "Takes a skill out of use or, if it has no live version, withdraws its proposal.",
  })
  deprecateSkill(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReasonedArgs) args: ReasonedArgs,
  ): Promise<skills.Skill> {
    return skills.deprecateSkill(hub, caller, args);
  }

  @Mutation(() => Skill, {
    description: "Takes a skill's current version out of use as harmful. For reviewers and admins.",
  })
  quarantineSkill(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReasonedArgs) args: ReasonedArgs,
  ): Promise<skills.Skill> {
    return skills.quarantineSkill(hub, caller, args);
  }

  @Mutation(() => Skill, {
    description:
      "Lifts a quarantine. A version that was approved goes live, unless another is; any other goes to review. For admins.",
  })
  releaseSkill(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReleaseSkillArgs) args: ReleaseSkillArgs,
  ): Promise<skills.Skill> {
    return skills.releaseSkill(hub, caller, args);
  }

  @Mutation(() => Skill, {
    description:
      "Makes an earlier approved version live. For reviewers, and the author of a private skill.",
  })
  rollBackSkill(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => RollBackSkillInput) input: RollBackSkillInput,
  ): Promise<skills.Skill> {
    return skills.rollBackSkill(hub, caller, input);
  }

  @Mutation(() => ID, {
    description: "Destroys a skill with all its versions and its evidence, for good. For admins.",
  })
  eraseSkill(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The skill." }) id: string,
  ): Promise<string> {
    return skills.eraseSkill(hub, caller, id);
  }
}
