import type * as core from "@memhub/core";
import * as memories from "@memhub/core/memories";
import * as supersession from "@memhub/core/supersession";
import {
  Arg,
  Args,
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
import { OneMemoryArgs } from "../memories/forget-resolver.js";
import { Memory } from "../memories/types.js";
import { Settlement, Supersession } from "./types.js";

@InputType({ description: "Two stored memories, one of which replaces the other." })
class SupersedeMemoryInput {
  @Required(() => ID, "The memory to retire.")
  id!: string;

  @Required(
    () => ID,
    "The active memory that replaces it. The caller must be able to change this one.",
  )
  successorId!: string;

  @Optional(() => String, "Why. It is kept with the link.")
  reason?: string | null;
}

@Resolver(() => Memory)
export class SupersessionResolver {
  @Mutation(() => Settlement, {
    description: "Retires a memory in favour of another, or opens a review if the caller may not.",
  })
  supersedeMemory(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => SupersedeMemoryInput) input: SupersedeMemoryInput,
  ): Promise<supersession.Settled> {
    return supersession.supersedeMemory(hub, caller, input);
  }

  @Mutation(() => Memory, {
    description: "Makes a superseded memory active again, beside its successor.",
  })
  undoSupersession(
    @Ctx() { hub, caller }: Context,
    @Args(() => OneMemoryArgs) args: OneMemoryArgs,
  ): Promise<core.DeliveredMemory> {
    return supersession.undoSupersession(hub, caller, args);
  }

  @FieldResolver(() => Memory, {
    nullable: true,
    description: "The memory that replaced it, if the caller may read that.",
  })
  async supersededBy(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): Promise<core.DeliveredMemory | null> {
    const link = await this.supersession(context, memory);
    return link && context.loadOne(memories.findMemories, link.successorId);
  }

  @FieldResolver(() => Supersession, {
    nullable: true,
    description: "Why it was replaced, if the caller may read its successor.",
  })
  async supersession(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): Promise<supersession.Supersession | null> {
    if (memory.status === "ACTIVE") return null;
    return context.loadOne(supersession.findSupersessions, memory.id);
  }

  @FieldResolver(() => [Memory], {
    description:
      "The readable part of its supersession chain, newest first, itself included. At most 100.",
  })
  async chain(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
    @Arg("first", () => Int, {
      nullable: true,
      description: "Only the newest so many, and itself.",
    })
    first?: number | null,
  ): Promise<core.DeliveredMemory[]> {
    const chain = await (first == null
      ? context.load(supersession.findChains, memory.id)
      : supersession.findChains(context.hub, context.caller, [memory.id], first));
    return chain.map(({ member }) => member);
  }

  @FieldResolver(() => [ID], { description: "The ids of `chain`. They leave no receipt." })
  async chainIds(@Ctx() context: Context, @Root() memory: core.DeliveredMemory): Promise<string[]> {
    const chain = await context.load(supersession.findChainIds, memory.id);
    return chain.map(({ memberId }) => memberId);
  }
}
