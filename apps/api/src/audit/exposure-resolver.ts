import type * as core from "@memhub/core";
import * as audit from "@memhub/core/audit";
import type * as memories from "@memhub/core/memories";
import {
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
import { DateTime } from "../graphql/scalars.js";
import { Actor } from "../identity/types.js";
import { MemoryStatus } from "../memories/enums.js";
import { Revision } from "../memories/types.js";
import { ReceiptItem } from "./types.js";

@ArgsType()
class ExposureArgs extends PageArgs {
  @Required(() => ID, "The memory.")
  memoryId!: string;
}

@ObjectType({ description: "How one agent or person was shown a memory.", simpleResolvers: true })
class Exposure {
  @Required(() => Actor, "Who.")
  actor!: Actor;

  @Required(() => DateTime, "The first time.")
  firstShownAt!: Date;

  @Required(() => DateTime, "The latest time.")
  lastShownAt!: Date;

  @Required(() => Int, "How many of its receipts have the memory.")
  times!: number;

  @Required(() => Int, "The latest revision that it was shown.")
  revision!: number;

  @Required(() => [Int], "Every revision that it was shown, earliest first.")
  revisions!: number[];
}

@ObjectType({
  description: "How a memory stood when it was shown, and now.",
  simpleResolvers: true,
})
class ReceiptItemHistory {
  @Required(() => MemoryStatus, "Its status at the moment of the receipt.")
  statusThen!: core.MemoryStatus;

  @Required(() => MemoryStatus, "Its status now.")
  statusNow!: core.MemoryStatus;

  @Optional(() => DateTime, "When the text that was shown was replaced, if it reads otherwise now.")
  editedAt!: Date | null;
}

const ExposureConnection = connectionOf(Exposure);

@Resolver(() => ReceiptItem)
export class ExposureResolver {
  @Query(() => ExposureConnection, { description: "Who was shown a memory, and when. For people." })
  exposure(
    @Ctx() { hub, caller }: Context,
    @Args(() => ExposureArgs) args: ExposureArgs,
  ): Promise<core.Page<audit.Exposure>> {
    return audit.listExposure(hub, caller, args);
  }

  @FieldResolver(() => ReceiptItemHistory, {
    nullable: true,
    description:
      "What has become of the memory. Null if it is erased, or the caller may not read it.",
  })
  history(
    @Ctx() context: Context,
    @Root() item: audit.ReceiptItem,
  ): Promise<audit.ItemHistory | null> {
    return context.loadOne(audit.findItemHistories, audit.showingKey(item));
  }

  @FieldResolver(() => Revision, {
    nullable: true,
    description:
      "The memory as it then read, unless it was erased. For admins, and reading it is audited.",
  })
  async shown(
    @Ctx() context: Context,
    @Root() item: audit.ReceiptItem,
  ): Promise<memories.Revision | null> {
    return (await context.loadOne(audit.replayRevisions, audit.revisionKey(item)))?.shown ?? null;
  }
}
