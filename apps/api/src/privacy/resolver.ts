import type * as core from "@memhub/core";
import * as privacy from "@memhub/core/privacy";
import {
  Arg,
  Args,
  Ctx,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { Scope } from "../memories/enums.js";
import { OneMemoryArgs } from "../memories/forget-resolver.js";
import { Memory } from "../memories/types.js";
import { PiiAction, PiiKind } from "./types.js";

@ObjectType({
  description: "What happens to one kind of personal data at one scope.",
  simpleResolvers: true,
})
class PrivacyRule {
  @Required(() => PiiKind, "The kind.")
  kind!: core.PiiKind;

  @Required(() => Scope, "The scope that the memory is bound for.")
  scope!: core.Scope;

  @Required(() => PiiAction, "What happens.")
  action!: privacy.PiiAction;
}

@InputType({ description: "A rule for some kinds and scopes." })
class PrivacyRuleInput {
  @Optional(() => PiiKind, "By default, every kind.")
  kind?: core.PiiKind | null;

  @Optional(() => Scope, "By default, every scope.")
  scope?: core.Scope | null;

  @Required(() => PiiAction, "What happens.")
  action!: privacy.PiiAction;
}

@InputType({ description: "Changes to the policy. What they don't cover stays as it is." })
class SetPrivacyPolicyInput {
  @Required(() => [PrivacyRuleInput], "Where two overlap, the later wins.")
  rules!: PrivacyRuleInput[];

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@ObjectType({
  description: "What a rescan would do to the next 500 stored memories.",
  simpleResolvers: true,
})
class RescanPreview {
  @Required(() => Int, "How many memories were checked.")
  checked!: number;

  @Required(() => Int, "Those in which personal data would be replaced for good.")
  masked!: number;

  @Required(() => Int, "Those that would be out of use until a person releases them.")
  held!: number;

  @Required(
    () => Int,
    "Open reviews that would be withdrawn, because one of their memories is held.",
  )
  withdrawn!: number;

  @Optional(() => ID, "Pass this as `after` for the next ones. Null once all are checked.")
  next!: string | null;
}

@Resolver()
export class PrivacyResolver {
  @Query(() => [PrivacyRule], {
    description: "The tenant's policy: one rule for every kind and scope. For people.",
  })
  privacyPolicy(@Ctx() { hub, caller }: Context): Promise<privacy.PrivacyRule[]> {
    return privacy.privacyPolicy(hub, caller);
  }

  @Mutation(() => [PrivacyRule], {
    description: "Changes the policy for writes from now on, and returns all of it. For admins.",
  })
  setPrivacyPolicy(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => SetPrivacyPolicyInput) input: SetPrivacyPolicyInput,
  ): Promise<privacy.PrivacyRule[]> {
    return privacy.setPrivacyPolicy(hub, caller, input);
  }

  @Query(() => Memory, {
    description: "A memory with its personal data unmasked. For admins, and audited.",
  })
  revealMemory(
    @Ctx() { hub, caller }: Context,
    @Args(() => OneMemoryArgs) args: OneMemoryArgs,
  ): Promise<core.DeliveredMemory> {
    return privacy.revealMemory(hub, caller, args);
  }

  @Query(() => RescanPreview, {
    description: "Shows what `rescanMemories` would do to memories, a step at a time. For admins.",
  })
  rescanPreview(
    @Ctx() { hub, caller }: Context,
    @Arg("after", () => ID, { nullable: true, description: "The `next` of the step before." })
    after: string | null,
  ): Promise<privacy.RescanPreview> {
    return privacy.previewRescan(hub, caller, { after });
  }

  @Mutation(() => Int, {
    description:
      "Starts applying today's policy to what is stored, and returns how many memories that is. The audit event `rescan.finished` marks the end. For admins.",
  })
  rescanMemories(@Ctx() { hub, caller }: Context): Promise<number> {
    return privacy.rescanMemories(hub, caller);
  }
}
