import * as core from "@memhub/core";
import {
  Arg,
  Args,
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
import { Actor } from "../identity/types.js";
import { Memory } from "../memories/types.js";
import { RevertCounts, RevertPreviewArgs } from "../memories/undo-resolver.js";

@ObjectType({
  description: "What a quarantine changes, and whom that concerns.",
  simpleResolvers: true,
})
class QuarantineReach extends RevertCounts {
  @Required(() => Int, "Versions of skills that the agent wrote.")
  skills!: number;

  @Required(() => Int, "How many other agents were shown any of it.")
  reached!: number;
}

@ObjectType({ description: "What a quarantine would change.", simpleResolvers: true })
class QuarantinePreview extends QuarantineReach {
  @Required(() => [Memory], "The newest 20 of the memories that would be withdrawn.")
  sample!: Memory[];

  @Required(() => [Actor], "The first 100, by name, of the agents that were shown any of it.")
  readers!: Actor[];

  @Required(() => [Memory], "The first 100 of the `skipped` memories, for a person to look over.")
  skippedMemories!: Memory[];
}

@ObjectType({ description: "A quarantine that was carried out.", simpleResolvers: true })
export class Quarantine extends QuarantineReach {
  @Required(() => ID, "Pass this to `undoQuarantine`.")
  id!: string;

  @Required(() => ID, "The agent.")
  agentId!: string;

  @Required(() => DateTime, "The moment from which its work was taken back.")
  since!: Date;

  @Required(() => DateTime, "When it was carried out.")
  createdAt!: Date;

  @Optional(() => DateTime, "When it was undone.")
  undoneAt!: Date | null;
}

@InputType({ description: "Whom to quarantine." })
class QuarantineAgentInput {
  @Required(() => ID, "The agent.")
  agentId!: string;

  @Required(() => DateTime, "The moment from which its work is taken back.")
  since!: Date;

  @Optional(() => String, "Why, for the audit trail.")
  reason?: string | null;
}

@ObjectType({ description: "A quarantine that was undone.", simpleResolvers: true })
class UndoQuarantinePayload {
  @Required(() => Quarantine, "The quarantine.")
  quarantine!: Quarantine;

  @Required(() => Int, "How many memories and versions of skills are as they were before it.")
  restored!: number;

  @Required(() => Int, "How many were left, because something else has changed them since.")
  skipped!: number;
}

@Resolver()
export class QuarantineResolver {
  @Query(() => QuarantinePreview, {
    description: "Shows what `quarantineAgent` would change, and who was shown it. For admins.",
  })
  quarantinePreview(
    @Ctx() { hub, caller }: Context,
    @Args(() => RevertPreviewArgs) args: RevertPreviewArgs,
  ): Promise<core.QuarantinePreview> {
    return core.previewQuarantine(hub, caller, args);
  }

  @Mutation(() => Quarantine, {
    description:
      "Suspends an agent, takes back what it did since a moment, and corrects all who were shown any of it. For admins.",
  })
  quarantineAgent(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => QuarantineAgentInput) input: QuarantineAgentInput,
  ): Promise<core.Quarantine> {
    return core.quarantineAgent(hub, caller, input);
  }

  @Mutation(() => UndoQuarantinePayload, {
    description:
      "Puts back what a quarantine took, and lifts the suspension that it made. For admins.",
  })
  undoQuarantine(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The quarantine." }) id: string,
    @Arg("reason", () => String, { nullable: true, description: "Why, for the audit trail." })
    reason: string | null,
  ): Promise<UndoQuarantinePayload> {
    return core.undoQuarantine(hub, caller, { id, reason });
  }
}
