import type * as core from "@memhub/core";
import * as skills from "@memhub/core/skills";
import { Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Review } from "../reviews/types.js";
import { Skill, SkillVersion } from "./types.js";

@Resolver(() => Review)
export class SkillReviewResolver {
  @FieldResolver(() => SkillVersion, {
    nullable: true,
    description: "In the review of a skill, the version that was proposed.",
  })
  async skillVersion(
    @Ctx() context: Context,
    @Root() { skillVersionId }: core.Review,
  ): Promise<skills.SkillVersion | null> {
    return skillVersionId ? context.loadOne(skills.findSkillVersions, skillVersionId) : null;
  }

  @FieldResolver(() => Skill, {
    nullable: true,
    description: "In the review of a skill, that skill as it is now.",
  })
  async skill(@Ctx() context: Context, @Root() review: core.Review): Promise<skills.Skill | null> {
    const version = await this.skillVersion(context, review);
    return version && context.loadOne(skills.findSkills, version.skillId);
  }
}
