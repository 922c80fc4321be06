import * as core from "@memhub/core";
import * as memories from "@memhub/core/memories";
import {
  Arg,
  Args,
  ArgsType,
  Ctx,
  FieldResolver,
  ID,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { MemoryFacet } from "./enums.js";
import { Memory, MemoryFilter, Revision, StatusPeriod } from "./types.js";

@ArgsType()
class MemoriesArgs extends PageArgs {
  @Optional(() => MemoryFilter, "By default, every active memory.")
  filter?: MemoryFilter | null;

  @Optional(() => Boolean, "List in the order written, as a thread reads.")
  oldestFirst?: boolean | null;

  @Optional(() => Int, "How many to pass over first, at most 10,000. `after` is faster.")
  skip?: number | null;

  @Optional(() => Int, "End the page where the memories' openings would exceed this many tokens.")
  tokenBudget?: number | null;
}

@ArgsType()
class MemoryCountsArgs {
  @Required(() => MemoryFacet, "What to group by.")
  by!: memories.MemoryFacet;

  @Optional(() => MemoryFilter, "By default, every active memory.")
  filter?: MemoryFilter | null;
}

@ObjectType({ description: "How many memories share a value.", simpleResolvers: true })
class MemoryCount {
  @Optional(() => String, "The value, or null for the memories that have none.")
  value!: string | null;

  @Required(() => Int, "How many memories.")
  count!: number;
}

export const MemoryConnection = connectionOf(Memory, { followable: true });

@Resolver(() => Memory)
export class ReadResolver {
  @Query(() => Memory, {
    nullable: true,
    description: "One memory, whatever its status. Null if there is none that the caller may read.",
  })
  memory(
    @Ctx() context: Context,
    @Arg("id", () => ID, { description: "The memory's id." }) id: string,
  ): Promise<core.DeliveredMemory | null> {
    return context.loadOne(memories.findMemories, id);
  }

  @Query(() => MemoryConnection, {
    description: "The memories that the caller may read, newest first.",
  })
  memories(
    @Ctx() { hub, caller }: Context,
    @Args(() => MemoriesArgs) args: MemoriesArgs,
  ): Promise<core.Page<core.DeliveredMemory>> {
    return memories.listMemories(hub, caller, args);
  }

  @Query(() => [MemoryCount], {
    description: "Counts the memories that the caller may read, largest group first.",
  })
  memoryCounts(
    @Ctx() { hub, caller }: Context,
    @Args(() => MemoryCountsArgs) args: MemoryCountsArgs,
  ): Promise<memories.MemoryCount[]> {
    return memories.countMemories(hub, caller, args);
  }

  @FieldResolver(() => String, {
    description: "Its title, after the name of the document in `source` if the title lacks that.",
  })
  fullTitle(@Root() { title, source }: core.DeliveredMemory): string {
    return memories.fullTitleOf(title, source);
  }

  @FieldResolver(() => [Revision], {
    description:
      "Its latest 100 revisions, newest first, less those whose audience the caller is not in.",
  })
  revisions(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
    @Arg("first", () => Int, { nullable: true, description: "At most this many." })
    first?: number | null,
  ): Promise<memories.Revision[]> {
    if (first != null)
      return memories.findRevisions(context.hub, context.caller, [memory.id], first);
    return context.load(memories.findRevisions, memory.id);
  }

  @FieldResolver(() => [StatusPeriod], { description: "Its latest 100 statuses, newest first." })
  statusHistory(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): Promise<memories.StatusPeriod[]> {
    return context.load(memories.findStatusPeriods, memory.id);
  }

  @FieldResolver(() => Boolean, {
    description: "Whether the caller may edit, archive and forget it.",
  })
  viewerCanChange(@Ctx() { caller }: Context, @Root() memory: core.DeliveredMemory): boolean {
    return core.canChange(caller, memory);
  }
}
