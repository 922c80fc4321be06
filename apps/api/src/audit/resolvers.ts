import * as core from "@memhub/core";
import * as audit from "@memhub/core/audit";
import * as identity from "@memhub/core/identity";
import { Arg, Args, ArgsType, Ctx, FieldResolver, Query, Resolver, Root } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Optional } from "../graphql/fields.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { Actor } from "../identity/types.js";
import {
  AuditEvent,
  AuditFilter,
  AuditTarget,
  AuditVerification,
  Receipt,
  ReceiptFilter,
  Refusal,
} from "./types.js";

@ArgsType()
class AuditEventsArgs extends PageArgs {
  @Optional(() => AuditFilter, "By default, every event.")
  filter?: AuditFilter | null;

  @Optional(() => Boolean, "Start from the latest event.")
  newestFirst?: boolean | null;
}

@ArgsType()
class ReceiptsArgs extends PageArgs {
  @Optional(() => ReceiptFilter, "By default, every receipt.")
  filter?: ReceiptFilter | null;

  @Optional(() => Boolean, "List in the order shown, as a replay reads.")
  oldestFirst?: boolean | null;
}

const AuditEventConnection = connectionOf(AuditEvent);
const ReceiptConnection = connectionOf(Receipt);
const RefusalConnection = connectionOf(Refusal);

@Resolver(() => AuditEvent)
export class AuditResolver {
  @FieldResolver(() => AuditTarget, {
    nullable: true,
    description: "What it was done to, by name. For a review, that is its memory or its skill.",
  })
  async target(
    @Ctx() context: Context,
    @Root() { sequence, targetId }: audit.AuditEvent,
  ): Promise<core.AuditTarget | null> {
    if (!targetId) return null;
    return (await context.loadOne(core.findAuditTargets, `${sequence}`))?.target ?? null;
  }

  @Query(() => AuditEventConnection, { description: "The audit chain, oldest first. For people." })
  auditEvents(
    @Ctx() { hub, caller }: Context,
    @Args(() => AuditEventsArgs) args: AuditEventsArgs,
  ): Promise<core.Page<audit.AuditEvent>> {
    return audit.listAuditEvents(hub, caller, args);
  }

  @Query(() => AuditVerification, {
    description: "Checks every link of the audit chain. For people.",
  })
  verifyAudit(
    @Ctx() { hub, caller }: Context,
    @Arg("savedHash", () => String, {
      nullable: true,
      description: "An earlier `headHash`, kept elsewhere. The chain must still have it.",
    })
    savedHash: string | null,
  ): Promise<audit.AuditVerification> {
    return audit.verifyAudit(hub, caller, { savedHash });
  }
}

@Resolver(() => Receipt)
export class ReceiptResolver {
  @Query(() => ReceiptConnection, { description: "Who was shown what, newest first. For people." })
  receipts(
    @Ctx() { hub, caller }: Context,
    @Args(() => ReceiptsArgs) args: ReceiptsArgs,
  ): Promise<core.Page<audit.Receipt>> {
    return audit.listReceipts(hub, caller, args);
  }

  @FieldResolver(() => Actor, { description: "Who was shown the memories." })
  actor(@Ctx() context: Context, @Root() receipt: audit.Receipt): Promise<core.Actor | null> {
    return context.loadOne(identity.findActors, receipt.actorId);
  }

  @FieldResolver(() => String, {
    nullable: true,
    description: "What was asked. For admins, and reading it is audited.",
  })
  async question(@Ctx() context: Context, @Root() receipt: audit.Receipt): Promise<string | null> {
    return (await context.loadOne(audit.readQuestions, receipt.id))?.question ?? null;
  }
}

@Resolver(() => Refusal)
export class RefusalResolver {
  @Query(() => RefusalConnection, {
    description: "Requests that permissions or policy refused, newest first. For people.",
  })
  refusals(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Promise<core.Page<audit.Refusal>> {
    return audit.listRefusals(hub, caller, args);
  }

  @FieldResolver(() => Actor, { description: "Who was refused." })
  actor(@Ctx() context: Context, @Root() refusal: audit.Refusal): Promise<core.Actor | null> {
    return context.loadOne(identity.findActors, refusal.actorId);
  }
}
