import type * as core from "@memhub/core";
import * as reviews from "@memhub/core/reviews";
import * as trust from "@memhub/core/trust";
import {
  Arg,
  Ctx,
  FieldResolver,
  ID,
  InputType,
  Int,
  Mutation,
  Resolver,
  Root,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { Actor } from "../identity/types.js";
import { Memory } from "../memories/types.js";
import { Review } from "../reviews/types.js";

@InputType({ description: "Preferences that are to bind all their readers." })
class ApprovePreferencesInput {
  @Required(() => [ID], "Reviews of kind `PREFERENCE`. Any that isn't open is passed over.")
  reviewIds!: string[];

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@Resolver(() => Memory)
export class VettingResolver {
  @Mutation(() => Int, {
    description: "Approves many preferences at once, and says how many. For reviewers and admins.",
  })
  approvePreferences(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ApprovePreferencesInput) input: ApprovePreferencesInput,
  ): Promise<number> {
    return reviews.approvePreferences(hub, caller, input);
  }

  @FieldResolver(() => Boolean, {
    description:
      "True for an agent's shared preference that nobody has approved. Others may recall it, but it must not go into their instructions.",
  })
  bindsOnlyAuthor(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): boolean | Promise<boolean> {
    if (!trust.isSharedPreference(memory)) return false;
    return context
      .loadOne(trust.findVetting, memory.id)
      .then((found) => found?.bindsOnlyAuthor ?? true);
  }

  @FieldResolver(() => Actor, {
    nullable: true,
    description: "The person who approved it as it now reads.",
  })
  async approvedBy(
    @Ctx() context: Context,
    @Root() { id }: core.DeliveredMemory,
  ): Promise<core.Actor | null> {
    return (await context.loadOne(trust.findVetting, id))?.approvedBy ?? null;
  }

  @FieldResolver(() => Boolean, {
    description:
      "Whether a person approved it, or it works for several other agents. A peer then supersedes it only through a review.",
  })
  async proven(@Ctx() context: Context, @Root() { id }: core.DeliveredMemory): Promise<boolean> {
    return (await context.loadOne(trust.findVetting, id))?.proven ?? false;
  }

  @FieldResolver(() => Review, {
    nullable: true,
    description:
      "The review of an edit that waits for approval, for its editor and for reviewers. Until then the memory stays as it is.",
  })
  async heldEdit(
    @Ctx() context: Context,
    @Root() { id }: core.DeliveredMemory,
  ): Promise<core.Review | null> {
    return (await context.loadOne(reviews.findHeldEdits, id))?.review ?? null;
  }

  @FieldResolver(() => [String], {
    description:
      "What in it could steer an agent: orders, code that is fetched and run, or hidden characters.",
  })
  warnings(@Root() memory: core.DeliveredMemory): string[] {
    return trust.warningsOf(memory);
  }
}
