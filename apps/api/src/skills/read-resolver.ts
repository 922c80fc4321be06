import type * as core from "@memhub/core";
import * as identity from "@memhub/core/identity";
import * as skills from "@memhub/core/skills";
import { Arg, Args, Ctx, FieldResolver, ID, Query, Resolver, Root } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { connectionOf } from "../graphql/paging.js";
import { Actor, Fleet } from "../identity/types.js";
import { SearchSkillsArgs, SkillArgs, SkillReceiptsArgs, SkillsArgs } from "./args.js";
import { SkillHit, SkillReceipt } from "./payloads.js";
import { Skill, SkillVersion } from "./types.js";

const SkillConnection = connectionOf(Skill);
const SkillReceiptConnection = connectionOf(SkillReceipt);

@Resolver(() => Skill)
export class SkillResolver {
  @Query(() => Skill, {
    nullable: true,
    description: "One skill, by id or by name. Null if there is none that the caller may read.",
  })
  skill(
    @Ctx() { hub, caller }: Context,
    @Args(() => SkillArgs) args: SkillArgs,
  ): Promise<skills.Skill | null> {
    return skills.findSkill(hub, caller, args);
  }

  @Query(() => SkillConnection, {
    description: "The skills that the caller may read, newest first.",
  })
  skills(
    @Ctx() { hub, caller }: Context,
    @Args(() => SkillsArgs) args: SkillsArgs,
  ): Promise<core.Page<skills.Skill>> {
    return skills.listSkills(hub, caller, args);
  }

  @Query(() => [SkillHit], {
    description: "The active skills that fit a task, by meaning and by words, best first.",
  })
  searchSkills(
    @Ctx() { hub, caller }: Context,
    @Args(() => SearchSkillsArgs) args: SearchSkillsArgs,
  ): Promise<skills.SkillHit[]> {
    return skills.searchSkills(hub, caller, args);
  }

  @Query(() => SkillVersion, { nullable: true, description: "One version of a skill." })
  skillVersion(
    @Ctx() context: Context,
    @Arg("id", () => ID, { description: "The version's id." }) id: string,
  ): Promise<skills.SkillVersion | null> {
    return context.loadOne(skills.findSkillVersions, id);
  }

  @FieldResolver(() => [SkillVersion], {
    description: "The versions that the caller may read, newest first.",
  })
  async versions(
    @Ctx() context: Context,
    @Root() { id }: skills.Skill,
  ): Promise<skills.SkillVersion[]> {
    return (await context.load(skills.findSkillHistories, id)).map(({ version }) => version);
  }

  @FieldResolver(() => Fleet, { nullable: true, description: "The fleet that it comes from." })
  async fleet(
    @Ctx() context: Context,
    @Root() { fleetId }: skills.Skill,
  ): Promise<core.Fleet | null> {
    return fleetId ? context.loadOne(identity.findFleets, fleetId) : null;
  }

  @FieldResolver(() => Boolean, { description: "Whether the caller may deprecate it." })
  viewerCanDeprecate(@Ctx() { caller }: Context, @Root() skill: skills.Skill): boolean {
    return skills.canDeprecateSkill(caller, skill);
  }

  @FieldResolver(() => Boolean, { description: "Whether the caller may roll it back." })
  viewerCanRollBack(@Ctx() { caller }: Context, @Root() skill: skills.Skill): boolean {
    return skills.canRollBackSkill(caller, skill);
  }
}

@Resolver(() => SkillReceipt)
export class SkillReceiptResolver {
  @Query(() => SkillReceiptConnection, {
    description: "Who was shown which version of which skill, newest first. For people.",
  })
  skillReceipts(
    @Ctx() { hub, caller }: Context,
    @Args(() => SkillReceiptsArgs) args: SkillReceiptsArgs,
  ): Promise<core.Page<skills.SkillReceipt>> {
    return skills.listSkillReceipts(hub, caller, args);
  }

  @FieldResolver(() => Actor, { description: "Who was shown it." })
  async actor(
    @Ctx() context: Context,
    @Root() { actorId }: skills.SkillReceipt,
  ): Promise<core.Actor | null> {
    return context.loadOne(identity.findActors, actorId);
  }
}
