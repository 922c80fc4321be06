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
  Query,
  Resolver,
  Root,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional, Required } from "../graphql/fields.js";
import { PageArgs } from "../graphql/paging.js";
import { OneMemoryArgs } from "../memories/forget-resolver.js";
import { MemoryConnection } from "../memories/read-resolver.js";
import { Memory } from "../memories/types.js";
import { Settlement, Supersession } from "./types.js";

@InputType({ description: "Two stored memories, one of which replaces the other." })
class SupersedeMemoryInput {
  @Required(() => ID, "The memory to retire.")
  id!: string;

  @Required(() => ID, "The active memory that replaces it.")
  successorId!: string;

  @Optional(() => String, "Why. It is kept with the link.")
  reason?: string | null;
}

@InputType({
  description: "A judgement of one memory against several others, such as its `related`.",
})
class SettleMemoryInput {
  @Required(() => ID, "The active memory that is current.")
  id!: string;

  @Optional(() => [ID], "At most 20 memories that it replaces.")
  supersedes?: string[] | null;

  @Optional(
    () => [ID],
    "At most 20 memories that hold beside it. They stop being shown as likely updates of each other.",
  )
  keeps?: string[] | null;

  @Optional(() => String, "Why. It is kept with the links.")
  reason?: string | null;
}

@Resolver(() => Memory)
export class SupersessionResolver {
  @Query(() => MemoryConnection, {
    description:
      "The memories that release 0.1.0 retired by their wording alone, and that nobody has checked. For admins.",
  })
  uncheckedSupersessions(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<core.DeliveredMemory>> {
    return supersession.listUncheckedSupersessions(hub, caller, page);
  }

  @Mutation(() => Memory, {
    description: "Says that one of the `uncheckedSupersessions` is right. For admins.",
  })
  confirmSupersession(
    @Ctx() { hub, caller }: Context,
    @Args(() => OneMemoryArgs) args: OneMemoryArgs,
  ): Promise<core.DeliveredMemory> {
    return supersession.confirmSupersession(hub, caller, args);
  }

  @Mutation(() => Settlement, {
    description:
      "Settles several memories at once, as their writer or as a reader. Where the caller may not retire one, a review opens.",
  })
  settleMemory(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => SettleMemoryInput) input: SettleMemoryInput,
  ): Promise<supersession.Settled> {
    return supersession.settleMemory(hub, caller, input);
  }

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

  @FieldResolver(() => [Memory], {
    description:
      "At most 5 active memories that probably outdate it, until `settleMemory` settles that.",
  })
  likelyUpdates(
    @Ctx() context: Context,
    @Root() { id }: core.DeliveredMemory,
  ): Promise<core.DeliveredMemory[]> {
    return unsettled(context, id, { later: true });
  }

  @FieldResolver(() => [Memory], {
    description: "At most 5 active memories that it probably outdates.",
  })
  likelyOutdates(
    @Ctx() context: Context,
    @Root() { id }: core.DeliveredMemory,
  ): Promise<core.DeliveredMemory[]> {
    return unsettled(context, id, { later: false });
  }
}

async function unsettled(
  context: Context,
  id: string,
  { later }: { later: boolean },
): Promise<core.DeliveredMemory[]> {
  const links = await context.load(supersession.findUnsettled, id);
  const found = await Promise.all(
    links
      .filter((link) => link.later === later)
      .map(({ otherId }) => context.load(memories.findMemories, otherId)),
  );
  return found.flat();
}
