import type { Feature } from "../../kernel/hub.js";
import { startFeeds } from "./subscribe.js";
import { startWebhooks } from "./webhooks/dispatch.js";
import { resealWebhooks } from "./webhooks/manage.js";

export type { CorrectionKind } from "../../kernel/records.js";
export { feedCursor } from "../../ledger/cursors.js";
export {
  acknowledgeCorrections,
  correctionFeed,
  listCorrections,
  pendingCorrections,
  tellSession,
  type Correction,
} from "./corrections.js";
export { memoryFeed, type MemoryEvent } from "./memory-events.js";
export { auditFeed, reviewFeed, type ReviewEvent } from "./oversight.js";
export { pageFeed, type FeedPage } from "./page.js";
export { Stream } from "./stream.js";
export { endSubscriptions, subscribe, tailsOf } from "./subscribe.js";
export type { Feed, FeedEvent } from "./topic.js";
export { createWebhook } from "./webhooks/create.js";
export {
  deleteWebhook,
  findWebhook,
  listDeliveries,
  listWebhooks,
  setWebhookPaused,
  type Webhook,
  type WebhookDelivery,
} from "./webhooks/manage.js";
export type { WebhookTopic } from "./webhooks/messages.js";

export const feedsFeature: Feature = {
  async start(hub) {
    await resealWebhooks(hub);
    startFeeds(hub);
    return startWebhooks(hub);
  },
};
