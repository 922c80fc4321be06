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
import { DateTime } from "../graphql/scalars.js";
import { Memory } from "./types.js";

@ArgsType()
export class RevertPreviewArgs {
  @Required(() => ID, "The agent.")
  agentId!: string;

  @Required(() => DateTime, "The moment from which its work is taken back.")
  since!: Date;
}

@InputType({ description: "What to take back. Suspend the agent first, so that the count holds." })
class RevertAgentInput {
  @Required(() => ID, "The agent.")
  agentId!: string;

  @Required(() => DateTime, "The moment from which its work is taken back.")
  since!: Date;

  @Required(() => Int, "The preview's count. With any other, nothing changes.")
  expectedCount!: number;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@ObjectType({ description: "What a revert changes.", simpleResolvers: true })
export class RevertCounts {
  @Required(() => Int, "How many memories in all.")
  count!: number;

  @Required(() => Int, "Memories that the agent wrote.")
  forgotten!: number;

  @Required(() => Int, "Older memories that it edited or promoted.")
  rolledBack!: number;

  @Required(() => Int, "Older memories that it superseded.")
  revived!: number;

  @Required(() => Int, "Older memories that it forgot or archived.")
  restored!: number;

  @Required(
    () => Int,
    "Older memories that may keep an edit of the agent's, because someone else has edited them since.",
  )
  skipped!: number;
}

@ObjectType({ description: "What a revert would change.", simpleResolvers: true })
class RevertPreview extends RevertCounts {
  @Required(() => [Memory], "The newest 20 of the memories that would be forgotten.")
  sample!: Memory[];

  @Required(() => [Memory], "The first 100 of the `skipped` memories, for a person to look over.")
  skippedMemories!: Memory[];
}

@ObjectType({ description: "A revert that was carried out.", simpleResolvers: true })
class RevertAgentPayload extends RevertCounts {
  @Required(() => ID, "Pass this to `restoreMemories` to bring back what was forgotten.")
  batchId!: string;

  @Required(() => [Memory], "The first 100 of the `skipped` memories, for a person to look over.")
  skippedMemories!: Memory[];
}

@Resolver()
export class UndoResolver {
  @Mutation(() => ID, {
    description: "Destroys a memory's text in every table, for good. For admins.",
  })
  eraseMemory(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The memory." }) id: string,
  ): Promise<string> {
    return memories.eraseMemory(hub, caller, id);
  }

  @Query(() => RevertPreview, { description: "Shows what `revertAgent` would change. For admins." })
  revertPreview(
    @Ctx() { hub, caller }: Context,
    @Args(() => RevertPreviewArgs) args: RevertPreviewArgs,
  ): Promise<memories.RevertCounts & memories.Skipped & { sample: core.DeliveredMemory[] }> {
    return memories.previewRevert(hub, caller, args);
  }

  @Mutation(() => RevertAgentPayload, {
    description:
      "Takes back what one agent did to memories since a moment, all or none. For admins.",
  })
  revertAgent(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => RevertAgentInput) input: RevertAgentInput,
  ): Promise<memories.RevertCounts & memories.Skipped & { batchId: string }> {
    return memories.revertAgent(hub, caller, input);
  }
}
