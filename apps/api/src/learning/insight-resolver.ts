import type * as core from "@memhub/core";
import * as learning from "@memhub/core/learning";
import { Args, ArgsType, Ctx, ID, Int, ObjectType, Query, Resolver } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { Memory } from "../memories/types.js";

const InsightKind: object = enumOf<learning.InsightKind>("InsightKind", "What deserves a look.", {
  FAILING: "A memory that is reported to fail more than it works.",
  CONTESTED: "Two memories with an open conflict.",
  DISAGREEMENT: "Two fleets' memories that make the same claim with different values.",
  UNANSWERED:
    "A question that agents keep asking, and that finds nothing. For admins, and audited.",
  DUPLICATED: "Memories that `crystallise` would merge.",
  STALE: "An old memory that no agent has recalled in 90 days.",
});

@ArgsType()
class InsightsArgs {
  @Optional(() => InsightKind, "By default, every kind that the caller may see.")
  kind?: learning.InsightKind | null;

  @Optional(() => Int, "The most of each kind: 20 by default, at most 100.")
  limit?: number | null;
}

@ArgsType()
class InsightsOfKindArgs extends PageArgs {
  @Required(() => InsightKind, "The kind.")
  kind!: learning.InsightKind;
}

@ObjectType({
  description: "Something in the tenant's shared memory that deserves a look.",
  simpleResolvers: true,
})
class Insight {
  @Required(() => InsightKind, "What it is.")
  kind!: learning.InsightKind;

  @Required(() => String, "The finding, in words.")
  summary!: string;

  @Required(() => [Memory], "The memories concerned.")
  memories!: Memory[];

  @Optional(() => String, "The question that finds nothing.")
  question?: string | null;

  @Optional(() => ID, "The review that settles a conflict.")
  reviewId?: string | null;
}

const InsightConnection = connectionOf(Insight);

@Resolver()
export class InsightResolver {
  @Query(() => [Insight], {
    description: "What deserves a look, the most pressing of each kind first. For people.",
  })
  insights(
    @Ctx() { hub, caller }: Context,
    @Args(() => InsightsArgs) args: InsightsArgs,
  ): Promise<learning.Insight[]> {
    return learning.listInsights(hub, caller, args);
  }

  @Query(() => InsightConnection, {
    description: "Every insight of one kind, the most pressing first. For people.",
  })
  insightsOfKind(
    @Ctx() { hub, caller }: Context,
    @Args(() => InsightsOfKindArgs) args: InsightsOfKindArgs,
  ): Promise<core.Page<learning.Insight>> {
    return learning.pageInsights(hub, caller, args);
  }
}
