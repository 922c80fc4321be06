import type * as feeds from "@memhub/core/feeds";
import { ID, InputType, Int, ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime, Json } from "../graphql/scalars.js";
import { MemoryFilter } from "../memories/types.js";

const WebhookTopic: object = enumOf<feeds.WebhookTopic>("WebhookTopic", "What a webhook sends.", {
  MEMORY_EVENTS: "What an agent's `memoryEvents` subscription would give.",
  CORRECTIONS: "An agent's corrections.",
  REVIEWS: "That a review was opened, decided or withdrawn, without the memory's text.",
});

@ObjectType({ description: "A URL that is sent a feed, in order, signed as Standard Webhooks." })
export class Webhook {
  @Required(() => ID, "The webhook's id.")
  id!: string;

  @Required(() => String, "Where messages go.")
  url!: string;

  @Required(() => WebhookTopic, "What is sent.")
  topic!: feeds.WebhookTopic;

  @Optional(() => Json, "The filter on memory events.")
  filter!: unknown;

  @Optional(() => String, "The standing query.")
  question!: string | null;

  @Required(() => Int, "How often in a row the next message has failed.")
  failures!: number;

  @Optional(
    () => DateTime,
    "Since when nothing has been sent. A receiver pauses it by answering 410.",
  )
  pausedAt!: Date | null;

  @Required(() => DateTime, "When it was created.")
  createdAt!: Date;
}

@ObjectType({ description: "One attempt to send one message.", simpleResolvers: true })
export class WebhookDelivery {
  @Required(() => ID, "The attempt's id.")
  id!: string;

  @Required(() => String, "The `webhook-id` header, which is the same on every attempt.")
  messageId!: string;

  @Required(() => Int, "Counts from 1 for each message.")
  attempt!: number;

  @Required(() => DateTime, "When it began.")
  at!: Date;

  @Required(() => Int, "How long it took.")
  durationMs!: number;

  @Optional(() => Int, "The receiver's HTTP status, if it answered.")
  status!: number | null;

  @Optional(() => String, "Null if the receiver accepted the message.")
  error!: string | null;
}

@InputType({ description: "A new webhook." })
export class CreateWebhookInput {
  @Required(() => String, "An http or https URL. A private address needs the operator's leave.")
  url!: string;

  @Required(() => WebhookTopic, "What to send.")
  topic!: feeds.WebhookTopic;

  @Optional(() => ID, "The agent whose permissions apply. Needed for all topics but `REVIEWS`.")
  agentId?: string | null;

  @Optional(() => MemoryFilter, "As for `memoryEvents`.")
  filter?: MemoryFilter | null;

  @Optional(() => String, "As for `memoryEvents`.")
  question?: string | null;

  @Optional(() => String, "Start from this cursor. By default, from now.")
  after?: string | null;
}

@ObjectType({ description: "A new webhook and its secret.", simpleResolvers: true })
export class CreateWebhookPayload {
  @Required(() => Webhook, "The new webhook.")
  webhook!: Webhook;

  @Required(() => String, "Verifies the signatures. It is shown only this once.")
  secret!: string;
}

@InputType({ description: "Pauses or resumes a webhook." })
export class SetWebhookPausedInput {
  @Required(() => ID, "The webhook.")
  id!: string;

  @Required(() => Boolean, "False also ends a back-off, so that it is tried at once.")
  paused!: boolean;
}
