import type * as core from "@memhub/core";
import * as identity from "@memhub/core/identity";
import * as learning from "@memhub/core/learning";
import {
  Arg,
  Ctx,
  FieldResolver,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { Actor, TrustTier } from "../identity/types.js";
import { Scope } from "../memories/enums.js";
import { Memory } from "../memories/types.js";
import { Review } from "../reviews/types.js";

@InputType({ description: "A standing instruction." })
class SetRuleInput {
  @Required(() => String, "The instruction: at most 4,000 characters.")
  content!: string;

  @Optional(() => String, "By default inferred.")
  title?: string | null;

  @Optional(
    () => Scope,
    "`ORG` binds the tenant, `TEAM` (the default) a fleet, and `AGENT` the caller.",
  )
  scope?: core.Scope | null;

  @Optional(() => String, "The fleet that it binds. By default the caller's.")
  fleet?: string | null;

  @Optional(() => TrustTier, "At `ORG` scope, the lowest tier that gets it.")
  minTrust?: core.TrustTier | null;

  @Optional(() => ID, "Binds this one agent, whatever its tier. For admins.")
  agentId?: string | null;

  @Optional(() => String, "Applies in this project only.")
  project?: string | null;

  @Optional(() => Int, "From 0 to 100, by default 50. Higher rules come first.")
  priority?: number | null;

  @Optional(() => DateTime, "When it stops applying.")
  expiresAt?: Date | null;

  @Optional(() => String, "Why, for the reviewer of a proposal.")
  reason?: string | null;
}

@ObjectType({ description: "A rule, set or proposed.", simpleResolvers: true })
class SetRulePayload {
  @Required(
    () => Memory,
    "A memory of type `RULE`, which `updateMemory` edits and `forgetMemory` removes.",
  )
  rule!: Memory;

  @Optional(() => Review, "Open while the rule waits for a person.")
  review?: Review | null;

  @Required(
    () => Boolean,
    "True if the caller had set the same rule before. That one is unchanged.",
  )
  duplicate!: boolean;
}

@Resolver(() => Memory)
export class RuleResolver {
  @Query(() => [Memory], {
    description:
      "The rules that bind the calling agent, highest priority first: at most 500. A person gets all that they may read.",
  })
  rules(
    @Ctx() { hub, caller }: Context,
    @Arg("project", () => String, { nullable: true, description: "The project at hand." })
    project: string | null,
  ): Promise<core.DeliveredMemory[]> {
    return learning.listRules(hub, caller, { project });
  }

  @Mutation(() => SetRulePayload, {
    description:
      "Sets a rule. A shared one from an agent below the `ADMIN` tier is a proposal, held for review.",
  })
  setRule(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => SetRuleInput) input: SetRuleInput,
  ): Promise<learning.RuleSet> {
    return learning.setRule(hub, caller, input);
  }

  @FieldResolver(() => Int, { nullable: true, description: "A rule's priority, from 0 to 100." })
  priority(@Root() memory: core.DeliveredMemory): number | null {
    return learning.priorityOf(memory);
  }

  @FieldResolver(() => Actor, {
    nullable: true,
    description: "The one agent that someone else set this rule for.",
  })
  addressee(
    @Ctx() context: Context,
    @Root() { addresseeId }: core.DeliveredMemory,
  ): Promise<core.Actor | null> | null {
    return addresseeId === null ? null : context.loadOne(identity.findActors, addresseeId);
  }
}
