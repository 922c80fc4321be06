import type * as core from "@memhub/core";
import * as memories from "@memhub/core/memories";
import {
  Arg,
  Args,
  ArgsType,
  Ctx,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { Memory, MemoryFilter } from "./types.js";

@ArgsType()
export class OneMemoryArgs {
  @Required(() => ID, "The memory.")
  id!: string;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@ObjectType({ description: "A forgotten memory.", simpleResolvers: true })
class ForgetMemoryPayload {
  @Required(() => ID, "Its id, by which an admin can restore it.")
  memoryId!: string;
}

@ArgsType()
class ForgetPreviewArgs {
  @Required(() => MemoryFilter, "At least one condition. Here `project` matches exactly.")
  filter!: MemoryFilter;
}

@ObjectType({ description: "What a bulk forget would take.", simpleResolvers: true })
class ForgetPreview {
  @Required(() => Int, "How many of the matching memories the caller may forget.")
  count!: number;

  @Required(() => [Memory], "The newest 20 of them.")
  sample!: Memory[];
}

@InputType({ description: "A bulk forget, of at most 10,000 memories." })
class ForgetMemoriesInput {
  @Required(() => MemoryFilter, "At least one condition. Here `project` matches exactly.")
  filter!: MemoryFilter;

  @Required(
    () => Int,
    "The preview's count. With any other number of matches, nothing is forgotten.",
  )
  expectedCount!: number;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@ObjectType({ description: "A bulk forget that was carried out.", simpleResolvers: true })
class ForgetMemoriesPayload {
  @Required(() => ID, "Pass this to `restoreMemories` to undo it.")
  batchId!: string;

  @Required(() => Int, "How many memories were forgotten.")
  count!: number;
}

@ObjectType({ description: "A bulk change that was undone.", simpleResolvers: true })
class RestoreMemoriesPayload {
  @Required(() => Int, "How many memories came back.")
  restored!: number;

  @Required(
    () => Int,
    "How many stay forgotten, because the same text has been written again since.",
  )
  skipped!: number;
}

@Resolver()
export class ForgetResolver {
  @Mutation(() => ForgetMemoryPayload, {
    description: "Takes a memory out of use and out of sight. An admin can restore it.",
  })
  async forgetMemory(
    @Ctx() { hub, caller }: Context,
    @Args(() => OneMemoryArgs) args: OneMemoryArgs,
  ): Promise<ForgetMemoryPayload> {
    return { memoryId: await memories.forgetMemory(hub, caller, args) };
  }

  @Mutation(() => Memory, {
    description: "Takes a memory out of recall, and leaves it readable on request.",
  })
  archiveMemory(
    @Ctx() { hub, caller }: Context,
    @Args(() => OneMemoryArgs) args: OneMemoryArgs,
  ): Promise<core.DeliveredMemory> {
    return memories.archiveMemory(hub, caller, args);
  }

  @Mutation(() => Memory, {
    description: "Brings back an archived memory or, for an admin, a forgotten one.",
  })
  restoreMemory(
    @Ctx() { hub, caller }: Context,
    @Args(() => OneMemoryArgs) args: OneMemoryArgs,
  ): Promise<core.DeliveredMemory> {
    return memories.restoreMemory(hub, caller, args);
  }

  @Query(() => ForgetPreview, { description: "Shows what `forgetMemories` would forget." })
  forgetPreview(
    @Ctx() { hub, caller }: Context,
    @Args(() => ForgetPreviewArgs) args: ForgetPreviewArgs,
  ): Promise<memories.ForgetPreview> {
    return memories.previewForget(hub, caller, args);
  }

  @Mutation(() => ForgetMemoriesPayload, {
    description: "Forgets every matching memory that the caller may change, all or none.",
  })
  forgetMemories(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ForgetMemoriesInput) input: ForgetMemoriesInput,
  ): Promise<ForgetMemoriesPayload> {
    return memories.forgetMemories(hub, caller, input);
  }

  @Mutation(() => RestoreMemoriesPayload, { description: "Undoes a bulk forget. For admins." })
  restoreMemories(
    @Ctx() { hub, caller }: Context,
    @Arg("batchId", () => ID, { description: "As `forgetMemories` returned it." }) batchId: string,
  ): Promise<memories.RestoredBatch> {
    return memories.restoreBatch(hub, caller, batchId);
  }
}
