import type * as core from "@memhub/core";
import * as graph from "@memhub/core/graph";
import * as memories from "@memhub/core/memories";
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
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { MemoryConnection } from "../memories/read-resolver.js";
import { Memory } from "../memories/types.js";
import { Entity, EntityKind, MergedEntity, Neighbourhood, Relation } from "./types.js";

@ArgsType()
class EntityArgs {
  @Optional(() => ID, "The entity's id.")
  id?: string | null;

  @Optional(() => String, "Or any spelling of its name.")
  name?: string | null;
}

@ArgsType()
class EntitiesArgs extends PageArgs {
  @Optional(() => String, "Part of a name.")
  search?: string | null;

  @Optional(() => EntityKind, "Only this kind.")
  kind?: core.EntityKind | null;

  @Optional(() => String, "Only from memories of this project, or of none.")
  project?: string | null;
}

@ArgsType()
class NeighbourhoodArgs {
  @Optional(() => Int, "How many relations to follow: 1 by default, or 2.")
  hops?: number | null;

  @Optional(() => String, "Only from memories of this project, or of none.")
  project?: string | null;

  @Optional(() => Int, "The most relations to return: 200 by default, and at most.")
  first?: number | null;
}

@InputType({ description: "Two entities that are one thing." })
class MergeEntitiesInput {
  @Required(() => ID, "The entity to merge away.")
  id!: string;

  @Required(() => ID, "The entity that stays.")
  intoId!: string;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@InputType({ description: "A merge to undo." })
class UnmergeEntityInput {
  @Required(() => ID, "The entity that was merged away, from `mergedFrom`.")
  id!: string;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

const EntityConnection = connectionOf(Entity);
const RelationConnection = connectionOf(Relation);

@Resolver(() => Entity)
export class EntityResolver {
  @Query(() => Entity, { nullable: true, description: "One entity, by id or by name." })
  entity(
    @Ctx() { hub, caller }: Context,
    @Args(() => EntityArgs) args: EntityArgs,
  ): Promise<graph.Entity | null> {
    return graph.findEntity(hub, caller, args);
  }

  @Query(() => EntityConnection, {
    description:
      "The entities in the active memories that the caller may read, most mentioned first.",
  })
  entities(
    @Ctx() { hub, caller }: Context,
    @Args(() => EntitiesArgs) args: EntitiesArgs,
  ): Promise<core.Page<graph.Entity>> {
    return graph.listEntities(hub, caller, args);
  }

  @Mutation(() => Entity, {
    description:
      "Makes one entity's name mean another, in stored memories and new ones. For admins.",
  })
  mergeEntities(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => MergeEntitiesInput) input: MergeEntitiesInput,
  ): Promise<graph.Entity> {
    return graph.mergeEntities(hub, caller, input);
  }

  @Mutation(() => ID, {
    description: "Undoes a merge of entities, in stored memories and new ones. For admins.",
  })
  unmergeEntity(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => UnmergeEntityInput) input: UnmergeEntityInput,
  ): Promise<string> {
    return graph.unmergeEntity(hub, caller, input);
  }

  @FieldResolver(() => [MergedEntity], {
    description: "The entities that were merged into it. Empty for all but admins.",
  })
  async mergedFrom(
    @Ctx() context: Context,
    @Root() { id }: graph.Entity,
  ): Promise<graph.MergedEntity[]> {
    return (await context.load(graph.findMergedEntities, id)).map(({ merged }) => merged);
  }

  @FieldResolver(() => Int, {
    description: "How many active memories mention it.",
  })
  async memoryCount(@Ctx() context: Context, @Root() entity: graph.Entity): Promise<number> {
    return (await context.loadOne(graph.findEntities, entity.id))?.memoryCount ?? 0;
  }

  @FieldResolver(() => MemoryConnection, {
    complexity: 2_000,
    description: "The memories that `memoryCount` counts, newest first.",
  })
  memories(
    @Ctx() { hub, caller }: Context,
    @Root() { id }: graph.Entity,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<core.DeliveredMemory>> {
    return graph.listMentioning(hub, caller, id, page);
  }

  @FieldResolver(() => RelationConnection, {
    complexity: 2_000,
    description: "All its relations, of which `neighbourhood` follows only the first.",
  })
  relations(
    @Ctx() { hub, caller }: Context,
    @Root() { id }: graph.Entity,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<graph.Relation>> {
    return graph.listRelations(hub, caller, id, page);
  }

  @FieldResolver(() => Neighbourhood, {
    complexity: 2_000,
    description: "The entities that it is related to.",
  })
  neighbourhood(
    @Ctx() { hub, caller }: Context,
    @Root() { id }: graph.Entity,
    @Args(() => NeighbourhoodArgs) args: NeighbourhoodArgs,
  ): Promise<graph.Neighbourhood> {
    return graph.neighbourhoodOf(hub, caller, Object.assign(args, { id }));
  }
}

@Resolver(() => Relation)
export class RelationResolver {
  @FieldResolver(() => [Memory], { description: "The memories that say so." })
  async memories(
    @Ctx() context: Context,
    @Root() relation: graph.Relation,
  ): Promise<core.DeliveredMemory[]> {
    return (
      await Promise.all(relation.memoryIds.map((id) => context.load(memories.findMemories, id)))
    ).flat();
  }
}

@Resolver(() => Memory)
export class MentionResolver {
  @FieldResolver(() => [Entity], { description: "What it mentions, most salient first." })
  async entities(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): Promise<graph.Entity[]> {
    return (await context.load(graph.findMentions, memory.id)).map(({ entity }) => entity);
  }

  @FieldResolver(() => [String], {
    description: "The entities and relations that were stated with it, one line for each.",
  })
  stated(@Root() { entities, relations }: core.DeliveredMemory): string[] {
    return [
      ...entities.map(({ name, kind }) => (kind ? `${name} (${kind.toLowerCase()})` : name)),
      ...relations.map(({ subject, predicate, object }) => `${subject} ${predicate} ${object}`),
    ];
  }
}
