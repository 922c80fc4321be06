import type * as core from "@memhub/core";
import * as learning from "@memhub/core/learning";
import {
  Arg,
  Args,
  ArgsType,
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
import { Memory } from "../memories/types.js";

@ArgsType()
class CrystalliseArgs {
  @Optional(() => Boolean, "Only show what would merge.")
  dryRun?: boolean | null;

  @Optional(() => [ID], "Look among these alone.")
  memoryIds?: string[] | null;
}

@ObjectType({ description: "Memories that say the same, made one.", simpleResolvers: true })
class Merge {
  @Required(
    () => Memory,
    "The merged memory or, in a dry run, the source whose words it would take.",
  )
  memory!: Memory;

  @Required(() => [Memory], "What it is merged from.")
  sources!: Memory[];
}

@ObjectType({ description: "What one run merged, or would.", simpleResolvers: true })
class Crystallisation {
  @Required(() => [Merge], "At most 100.")
  merges!: Merge[];

  @Required(() => Int, "How many more are left for another run.")
  remaining!: number;
}

@ObjectType({ description: "What the hub does unasked.", simpleResolvers: true })
@InputType("LearningPolicyInput", { description: "What the hub does unasked." })
class LearningPolicy {
  @Required(() => Boolean, "Whether duplicates are merged each night. True by default.")
  crystalliseNightly!: boolean;
}

@Resolver(() => Memory)
export class CrystallisationResolver {
  @Mutation(() => Crystallisation, {
    description:
      "Merges memories that say the same to the same audience, and archives the sources. For admins.",
  })
  crystallise(
    @Ctx() { hub, caller }: Context,
    @Args(() => CrystalliseArgs) args: CrystalliseArgs,
  ): Promise<learning.Crystallisation> {
    return learning.crystallise(hub, caller, args);
  }

  @Mutation(() => [Memory], {
    description:
      "Forgets a merged memory and restores its sources, which never merge again. For admins.",
  })
  undoMerge(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The merged memory." }) id: string,
    @Arg("reason", () => String, { nullable: true, description: "Why, for the audit trail." })
    reason: string | null,
  ): Promise<core.DeliveredMemory[]> {
    return learning.undoMerge(hub, caller, { id, reason });
  }

  @Query(() => LearningPolicy, { description: "The tenant's policy on learning. For people." })
  learningPolicy(@Ctx() { hub, caller }: Context): Promise<learning.LearningPolicy> {
    return learning.learningPolicy(hub, caller);
  }

  @Mutation(() => LearningPolicy, {
    description: "Sets the tenant's policy on learning. For admins.",
  })
  setLearningPolicy(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => LearningPolicy) input: LearningPolicy,
  ): Promise<learning.LearningPolicy> {
    return learning.setLearningPolicy(hub, caller, input);
  }

  @FieldResolver(() => [Memory], {
    description: "What the hub merged it from or, for a rule that it proposed, drew it from.",
  })
  async sources(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): Promise<core.DeliveredMemory[]> {
    return (await context.load(learning.findSources, memory.id)).map(({ source }) => source);
  }
}
