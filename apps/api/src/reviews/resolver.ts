import * as core from "@memhub/core";
import * as identity from "@memhub/core/identity";
import * as memories from "@memhub/core/memories";
import * as reviews from "@memhub/core/reviews";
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
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { Actor, Fleet, TrustTier } from "../identity/types.js";
import { Scope } from "../memories/enums.js";
import { Memory } from "../memories/types.js";
import { SkillEditInput } from "../skills/inputs.js";
import { Comparison, Review, ReviewDecision, ReviewKind, ReviewStatus } from "./types.js";

@ArgsType()
class ReviewsArgs extends PageArgs {
  @Optional(() => ReviewKind, "Only this kind.")
  kind?: core.ReviewKind | null;

  @Optional(() => ReviewStatus, "Only this status. The inbox is `OPEN`.")
  status?: core.ReviewStatus | null;

  @Optional(() => ID, "Only those about this memory.")
  memoryId?: string | null;
}

@InputType({ description: "A memory's new audience, wider or narrower." })
class PromoteMemoryInput {
  @Required(() => ID, "The memory.")
  id!: string;

  @Optional(() => Int, "Refuse with `CONFLICT` unless the memory is at this revision.")
  expectedRevision?: number | null;

  @Required(() => Scope, "The new scope.")
  scope!: core.Scope;

  @Optional(
    () => TrustTier,
    "At `ORG` scope, the lowest tier that may read it. By default `STANDARD`.",
  )
  minTrust?: core.TrustTier | null;

  @Optional(() => String, "A fleet's name. By default the memory keeps its own.")
  fleet?: string | null;

  @Optional(() => String, "Why, for the reviewer and the audit trail.")
  reason?: string | null;
}

@ObjectType({ description: "A promotion that was applied or requested.", simpleResolvers: true })
class PromoteMemoryPayload {
  @Required(() => Memory, "The memory. It is unchanged while a review is open.")
  memory!: Memory;

  @Optional(() => Review, "Set if a person must approve.")
  review!: Review | null;
}

@InputType({ description: "A decision. It is made once." })
class DecideReviewInput {
  @Required(() => ID, "The review.")
  id!: string;

  @Required(() => ReviewDecision, "The answer.")
  decision!: core.ReviewDecision;

  @Optional(() => String, "Why, for the requester and the audit trail.")
  reason?: string | null;

  @Optional(
    () => Boolean,
    "In a conflict, approve the other way round: the rival supersedes the memory.",
  )
  keepRival?: boolean | null;

  @Optional(() => SkillEditInput, "In approving a skill, changes that go live with it.")
  skillEdit?: SkillEditInput | null;
}

const ReviewConnection = connectionOf(Review, { followable: true });
const ActorConnection = connectionOf(Actor);

@Resolver(() => Review)
export class ReviewResolver {
  @Query(() => Review, {
    nullable: true,
    description: "One review. An agent sees those that it caused.",
  })
  review(
    @Ctx() context: Context,
    @Arg("id", () => ID, { description: "The review's id." }) id: string,
  ): Promise<core.Review | null> {
    return context.loadOne(reviews.findReviews, id);
  }

  @Query(() => ReviewConnection, {
    description:
      "The reviews whose memories the caller may read, newest first. Among `OPEN` ones, conflicts come last, by `timesShown`. For people.",
  })
  reviews(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReviewsArgs) args: ReviewsArgs,
  ): Promise<core.Page<core.Review>> {
    return reviews.listReviews(hub, caller, args);
  }

  @Mutation(() => PromoteMemoryPayload, {
    description:
      "Applies at once where the caller may write at that scope and the privacy policy allows; otherwise opens a review.",
  })
  promoteMemory(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => PromoteMemoryInput) input: PromoteMemoryInput,
  ): Promise<reviews.Promoted> {
    return reviews.promoteMemory(hub, caller, input);
  }

  @Mutation(() => Review, {
    description: "Approves or rejects an open review. For reviewers and admins.",
  })
  decideReview(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => DecideReviewInput) input: DecideReviewInput,
  ): Promise<core.Review> {
    return core.decideReview(hub, caller, input);
  }

  @FieldResolver(() => Memory, {
    nullable: true,
    description: "The memory under review, as it is now. In a conflict, the one that would stay.",
  })
  async memory(
    @Ctx() context: Context,
    @Root() review: core.Review,
  ): Promise<core.DeliveredMemory | null> {
    return review.memoryId ? context.loadOne(memories.findMemories, review.memoryId) : null;
  }

  @FieldResolver(() => Memory, {
    nullable: true,
    description: "In a conflict, the memory that an approval supersedes.",
  })
  async rival(
    @Ctx() context: Context,
    @Root() { rivalId }: core.Review,
  ): Promise<core.DeliveredMemory | null> {
    return rivalId ? context.loadOne(memories.findMemories, rivalId) : null;
  }

  @FieldResolver(() => Memory, {
    nullable: true,
    description: "In an open `EDIT`, the memory as it would read once approved.",
  })
  async edit(
    @Ctx() context: Context,
    @Root() { id, kind }: core.Review,
  ): Promise<core.DeliveredMemory | null> {
    if (kind !== "EDIT") return null;
    return (await context.loadOne(reviews.findParticulars, id))?.edit ?? null;
  }

  @FieldResolver(() => Comparison, {
    nullable: true,
    description: "In a conflict or an open `EDIT`, the two contents.",
  })
  async comparison(
    @Ctx() context: Context,
    @Root() { id }: core.Review,
  ): Promise<reviews.Comparison | null> {
    return (await context.loadOne(reviews.findParticulars, id))?.comparison ?? null;
  }

  @FieldResolver(() => ID, {
    nullable: true,
    description:
      "In a `REVIVAL`, the id of the memory that had replaced this one, unless it was erased. For people.",
  })
  async successorId(
    @Ctx() context: Context,
    @Root() { id, kind }: core.Review,
  ): Promise<string | null> {
    if (kind !== "REVIVAL") return null;
    return (await context.loadOne(reviews.findSuccessorIds, id))?.successorId ?? null;
  }

  @FieldResolver(() => Memory, {
    nullable: true,
    description: "That memory, if the caller may read it. Only admins read what is forgotten.",
  })
  async successor(
    @Ctx() context: Context,
    @Root() review: core.Review,
  ): Promise<core.DeliveredMemory | null> {
    const id = await this.successorId(context, review);
    return id ? context.loadOne(memories.findMemories, id) : null;
  }

  @FieldResolver(() => Int, {
    nullable: true,
    description:
      "In a conflict, how many answers have had the rival in them in the last week. For people.",
  })
  async timesShown(@Ctx() context: Context, @Root() { id }: core.Review): Promise<number | null> {
    return (await context.loadOne(reviews.findTimesShown, id))?.times ?? null;
  }

  @FieldResolver(() => Fleet, {
    nullable: true,
    description: "The fleet that the memory has once approved.",
  })
  async fleet(
    @Ctx() context: Context,
    @Root() { fleetId }: core.Review,
  ): Promise<core.Fleet | null> {
    return fleetId ? context.loadOne(identity.findFleets, fleetId) : null;
  }

  @FieldResolver(() => Actor, { description: "Whose request or write opened it." })
  async requester(
    @Ctx() context: Context,
    @Root() review: core.Review,
  ): Promise<core.Actor | null> {
    return context.loadOne(identity.findActors, review.requesterId);
  }

  @FieldResolver(() => Actor, { nullable: true, description: "Who decided it." })
  async decider(
    @Ctx() context: Context,
    @Root() { deciderId }: core.Review,
  ): Promise<core.Actor | null> {
    return deciderId ? context.loadOne(identity.findActors, deciderId) : null;
  }

  @FieldResolver(() => ActorConnection, {
    complexity: 500,
    description: "Who can't read the memory now, and can once this is approved. For people.",
  })
  newReaders(
    @Ctx() { hub, caller }: Context,
    @Root() review: core.Review,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<core.Actor>> {
    return reviews.listNewReaders(hub, caller, review.id, page);
  }
}
