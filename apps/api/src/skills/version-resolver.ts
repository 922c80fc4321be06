import type * as core from "@memhub/core";
import * as identity from "@memhub/core/identity";
import * as memories from "@memhub/core/memories";
import * as skills from "@memhub/core/skills";
import { Arg, Args, Ctx, FieldResolver, ID, Query, Resolver, Root } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { PageArgs } from "../graphql/paging.js";
import { Json } from "../graphql/scalars.js";
import { Actor, Fleet } from "../identity/types.js";
import { Memory } from "../memories/types.js";
import { Review } from "../reviews/types.js";
import { SkillChange, SkillFile } from "./content-types.js";
import { SkillVersion } from "./types.js";
import { EvidenceConnection } from "./workflow-resolver.js";

// Folders are large, so these costs keep one request to a page of instructions or a few folders.
const TEXT = 500;
const FILE = 2_000;
const DIFF = 10_000;

@Resolver(() => SkillVersion)
export class SkillVersionResolver {
  @FieldResolver(() => String, { complexity: TEXT, description: "SKILL.md, with its frontmatter." })
  async skillMd(
    @Ctx() context: Context,
    @Root() { id }: skills.SkillVersion,
  ): Promise<string | undefined> {
    return (await context.loadOne(skills.findSkillInstructions, id))?.skillMd;
  }

  @FieldResolver(() => String, { complexity: TEXT, description: "The instructions, in Markdown." })
  async body(
    @Ctx() context: Context,
    @Root() { id }: skills.SkillVersion,
  ): Promise<string | undefined> {
    return (await context.loadOne(skills.findSkillInstructions, id))?.body;
  }

  @FieldResolver(() => Json, {
    description: "The keys of SKILL.md other than `name` and `description`.",
  })
  async frontmatter(
    @Ctx() context: Context,
    @Root() { id }: skills.SkillVersion,
  ): Promise<object | undefined> {
    return (await context.loadOne(skills.findSkillInstructions, id))?.frontmatter;
  }

  @FieldResolver(() => [SkillFile], { description: "Its other files, by path." })
  async files(
    @Ctx() context: Context,
    @Root() { id }: skills.SkillVersion,
  ): Promise<skills.SkillFile[]> {
    return (await context.load(skills.findSkillFiles, id)).map(({ file }) => file);
  }

  @FieldResolver(() => SkillFile, { nullable: true, description: "One of its other files." })
  async file(
    @Ctx() context: Context,
    @Root() version: skills.SkillVersion,
    @Arg("path", () => String, { description: "Its path in the folder." }) path: string,
  ): Promise<skills.SkillFile | null> {
    return (await this.files(context, version)).find((file) => file.path === path) ?? null;
  }

  @Query(() => [SkillChange], {
    complexity: DIFF,
    description:
      "The files in which a version differs from the live one or, if it is live, from the one before.",
  })
  skillDiff(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The version's id." }) id: string,
    @Arg("against", () => ID, { nullable: true, description: "Another version to compare with." })
    against?: string | null,
  ): Promise<skills.SkillChange[]> {
    return skills.diffSkillVersion(hub, caller, id, against);
  }

  @FieldResolver(() => Review, {
    nullable: true,
    description: "Its review. An agent sees those that it caused.",
  })
  async review(
    @Ctx() context: Context,
    @Root() { id }: skills.SkillVersion,
  ): Promise<core.Review | null> {
    return (await context.loadOne(skills.findSkillReviews, id))?.review ?? null;
  }

  @FieldResolver(() => Actor, { nullable: true, description: "Who changed it, if not its author." })
  async editor(
    @Ctx() context: Context,
    @Root() { editorId }: skills.SkillVersion,
  ): Promise<core.Actor | null> {
    return editorId ? context.loadOne(identity.findActors, editorId) : null;
  }

  @FieldResolver(() => Fleet, { nullable: true, description: "The fleet that it comes from." })
  async fleet(
    @Ctx() context: Context,
    @Root() { fleetId }: skills.SkillVersion,
  ): Promise<core.Fleet | null> {
    return fleetId ? context.loadOne(identity.findFleets, fleetId) : null;
  }

  @FieldResolver(() => [Memory], { description: "The memories that it was drawn from." })
  async sources(
    @Ctx() context: Context,
    @Root() { sourceIds }: skills.SkillVersion,
  ): Promise<core.DeliveredMemory[]> {
    return (
      await Promise.all(sourceIds.map((id) => context.load(memories.findMemories, id)))
    ).flat();
  }

  @FieldResolver(() => EvidenceConnection, {
    complexity: TEXT,
    description: "The evidence that there was when it was written, newest first.",
  })
  async evidence(
    @Ctx() context: Context,
    @Root() { workflowId, createdAt }: skills.SkillVersion,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<skills.Evidence>> {
    return skills.listEvidence(
      context.hub,
      context.caller,
      { workflowId, through: createdAt },
      page,
    );
  }
}

@Resolver(() => SkillFile)
export class SkillFileResolver {
  @FieldResolver(() => String, { complexity: FILE, description: "Its bytes." })
  async base64(
    @Ctx() context: Context,
    @Root() { id }: skills.SkillFile,
  ): Promise<string | undefined> {
    return (await context.loadOne(skills.findSkillFileContents, id))?.content.toString("base64");
  }

  @FieldResolver(() => String, {
    nullable: true,
    complexity: FILE,
    description: "Its text. Null for a binary file.",
  })
  async text(
    @Ctx() context: Context,
    @Root() { id, isText }: skills.SkillFile,
  ): Promise<string | null> {
    const file = isText ? await context.loadOne(skills.findSkillFileContents, id) : null;
    return file?.content.toString() ?? null;
  }
}
