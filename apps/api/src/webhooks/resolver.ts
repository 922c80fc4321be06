import type * as core from "@memhub/core";
import * as feeds from "@memhub/core/feeds";
import * as identity from "@memhub/core/identity";
import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { connectionOf, PageArgs } from "../graphql/paging.js";
import { Actor } from "../identity/types.js";
import {
  CreateWebhookInput,
  CreateWebhookPayload,
  SetWebhookPausedInput,
  Webhook,
  WebhookDelivery,
} from "./types.js";

const WebhookConnection = connectionOf(Webhook);
const WebhookDeliveryConnection = connectionOf(WebhookDelivery);

@Resolver(() => Webhook)
export class WebhookResolver {
  @Query(() => WebhookConnection, {
    description: "The tenant's webhooks, oldest first. For admins.",
  })
  webhooks(
    @Ctx() { hub, caller }: Context,
    @Args(() => PageArgs) args: PageArgs,
  ): Promise<core.Page<feeds.Webhook>> {
    return feeds.listWebhooks(hub, caller, args);
  }

  @Query(() => Webhook, { nullable: true, description: "One webhook. For admins." })
  webhook(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The webhook." }) id: string,
  ): Promise<feeds.Webhook | null> {
    return feeds.findWebhook(hub, caller, id);
  }

  @Mutation(() => CreateWebhookPayload, { description: "Creates a webhook. For admins." })
  createWebhook(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => CreateWebhookInput) input: CreateWebhookInput,
  ): Promise<{ webhook: feeds.Webhook; secret: string }> {
    return feeds.createWebhook(hub, caller, input);
  }

  @Mutation(() => Webhook, {
    description: "Stops or resumes sending. Nothing is skipped meanwhile. For admins.",
  })
  setWebhookPaused(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => SetWebhookPausedInput) input: SetWebhookPausedInput,
  ): Promise<feeds.Webhook> {
    return feeds.setWebhookPaused(hub, caller, input);
  }

  @Mutation(() => ID, { description: "Deletes a webhook and its history. For admins." })
  deleteWebhook(
    @Ctx() { hub, caller }: Context,
    @Arg("id", () => ID, { description: "The webhook." }) id: string,
  ): Promise<string> {
    return feeds.deleteWebhook(hub, caller, id);
  }

  @FieldResolver(() => Actor, { description: "Whose permissions decide what is sent." })
  async owner(@Ctx() context: Context, @Root() webhook: feeds.Webhook): Promise<core.Actor | null> {
    return context.loadOne(identity.findActors, webhook.ownerId);
  }

  @FieldResolver(() => WebhookDeliveryConnection, {
    complexity: 500,
    description: "Its latest 200 attempts, newest first.",
  })
  deliveries(
    @Ctx() { hub, caller }: Context,
    @Root() webhook: feeds.Webhook,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<core.Page<feeds.WebhookDelivery>> {
    return feeds.listDeliveries(hub, caller, webhook.id, page);
  }
}
