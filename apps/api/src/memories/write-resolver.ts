import type * as core from "@memhub/core";
import * as memories from "@memhub/core/memories";
import type { GraphQLResolveInfo } from "graphql";
import { Arg, Ctx, Info, Mutation, ObjectType, Resolver } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { asksFor, Optional, Required } from "../graphql/fields.js";
import { Settlement } from "../supersession/types.js";
import { Memory } from "./types.js";
import { RememberInput, UpdateMemoryInput } from "./write-inputs.js";

@ObjectType({
  description: "A write that is committed and can be recalled.",
  simpleResolvers: true,
})
class RememberPayload extends Settlement {
  @Required(() => Boolean, "True if the hub already had it, and nothing was added.")
  duplicate!: boolean;

  @Required(
    () => [Memory],
    "Up to five active memories that this one may have outdated, likeliest first. If it has, say so with `settleMemory`.",
  )
  related!: Memory[];
}

@ObjectType({ description: "Why one item of a batch was refused.", simpleResolvers: true })
class ItemError {
  @Required(() => String, "One of the codes that `extensions.code` has for a whole request.")
  code!: string;

  @Required(() => String, "What was wrong, and what to do.")
  message!: string;
}

@ObjectType({
  description: "What became of one item of a batch. Exactly one field is set.",
  simpleResolvers: true,
})
class RememberResult {
  @Optional(() => RememberPayload, "Set if the item was stored.")
  stored!: RememberPayload | null;

  @Optional(() => ItemError, "Set if the item was refused.")
  error!: ItemError | null;
}

@Resolver()
export class WriteResolver {
  @Mutation(() => RememberPayload, { description: "Stores a memory." })
  remember(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => RememberInput) input: RememberInput,
    @Info() info: GraphQLResolveInfo,
  ): Promise<memories.Remembered> {
    if (!asksFor(info, "related")) input.related = false;
    return memories.remember(hub, caller, input);
  }

  @Mutation(() => [RememberResult], {
    description:
      "Stores up to 100 memories. One result for each input, in order; a refused item doesn't stop the others.",
  })
  rememberMany(
    @Ctx() { hub, caller }: Context,
    @Arg("inputs", () => [RememberInput], { description: "The memories to store." })
    inputs: RememberInput[],
    @Info() info: GraphQLResolveInfo,
  ): Promise<memories.RememberResult[]> {
    if (!asksFor(info, "related")) for (const input of inputs) input.related = false;
    return memories.rememberMany(hub, caller, inputs);
  }

  @Mutation(() => Memory, {
    description:
      "Edits a memory, keeping the revision before. An edit that needs approval leaves an active memory as it is, with a `heldEdit`.",
  })
  updateMemory(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => UpdateMemoryInput) input: UpdateMemoryInput,
  ): Promise<core.DeliveredMemory> {
    return memories.updateMemory(hub, caller, input);
  }
}
