import type * as core from "@memhub/core";
import * as learning from "@memhub/core/learning";
import * as reviews from "@memhub/core/reviews";
import { Args, Ctx, FieldResolver, Int, ObjectType, Query, Resolver, Root } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { Memory } from "../memories/types.js";
import { Review } from "../reviews/types.js";

const DoubtKind: object = enumOf<learning.DoubtKind>("DoubtKind", "Why a memory may be wrong.", {
  CONTESTED: "It is in an open conflict. `decideReview` settles that.",
  UPDATED: "It has a likely update. `settleMemory` settles that.",
  FAILING: "It is reported to fail more than it works. Edit it, or archive it.",
});

@ObjectType({ description: "A shared memory that may be wrong, and that agents are still told." })
class Doubt {
  @Required(() => DoubtKind, "The most pressing reason to doubt it.")
  kind!: learning.DoubtKind;

  @Required(() => Memory, "What agents are told.")
  memory!: Memory;

  @Optional(() => Memory, "Its likeliest update, or the other side of its conflict.")
  other?: Memory | null;

  @Required(() => Int, "How many agents got it from a recall or a bootstrap in the last week.")
  agents!: number;

  @Required(() => Int, "How many such answers had it in them.")
  times!: number;
}

const DoubtConnection = connectionOf(Doubt);

@ObjectType({ description: "The questions of the last week.", simpleResolvers: true })
class RecallCounts {
  @Required(() => Int, "How many agents' recalls there were.")
  asked!: number;

  @Required(() => Int, "How many of them found nothing.")
  unanswered!: number;
}

@ObjectType({ description: "A question that finds nothing.", simpleResolvers: true })
class UnansweredQuestion {
  @Required(() => String, "Its latest wording.")
  question!: string;

  @Required(() => Int, "How many agents asked it.")
  agents!: number;

  @Required(() => Int, "How often they asked it.")
  times!: number;
}

const UnansweredQuestionConnection = connectionOf(UnansweredQuestion);

@Resolver(() => Doubt)
export class DoubtResolver {
  @Query(() => DoubtConnection, {
    description:
      "The doubtful memories that agents got in the last week, those that reached the most agents first. For people.",
  })
  doubts(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<learning.Doubt>> {
    return learning.listDoubts(hub, caller, page);
  }

  @Query(() => RecallCounts, {
    description: "How many of the last week's questions found nothing. For people.",
  })
  recallCounts(@Ctx() { hub, caller }: Context): Promise<learning.RecallCounts> {
    return learning.countRecalls(hub, caller);
  }

  @Query(() => UnansweredQuestionConnection, {
    description:
      "What agents asked in the last week and have found no answer to since, the most asked first. It looks at the latest 5,000 recalls. For admins, and audited.",
  })
  unansweredQuestions(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<learning.UnansweredQuestion>> {
    return learning.listUnanswered(hub, caller, page);
  }

  @FieldResolver(() => Review, { nullable: true, description: "The review of its conflict." })
  async review(
    @Ctx() context: Context,
    @Root() { reviewId }: learning.Doubt,
  ): Promise<core.Review | null> {
    return reviewId ? context.loadOne(reviews.findReviews, reviewId) : null;
  }
}
