import type { Storage } from "@memhub/db";
import type { EmbedderConfig, LanguageModelConfig, RerankerConfig } from "@memhub/models";
import type { DestinationStream, LevelWithSilent } from "pino";

export interface IdentityProvider {
  issuer: string;
  clientId: string;
  clientSecret?: string | undefined;
  scopes?: string | undefined;
  groupsClaim: string;
}

export interface HubConfig {
  storage: Storage;
  /** Holds the encryption key that the hub makes if none is set. */
  dataDir: string;
  /** The first encrypts. The others only decrypt, until what they encrypted has been encrypted anew. */
  encryptionKeys?: readonly string[] | undefined;
  redisUrl?: string | undefined;
  /** With these URLs, the host of `redisUrl` is the name under which the sentinels know the primary. */
  redisSentinels?: readonly string[] | undefined;
  embedder: EmbedderConfig;
  /** Which tenants also use the multilingual model. By default, those that write or ask in other languages. */
  multilingual?: "auto" | "on" | "off" | undefined;
  /** Where the multilingual model and the reranker are fetched from, and kept. */
  modelHub?: Pick<RerankerConfig, "cacheDir" | "hubUrl"> | undefined;
  rerankerModel?: string | undefined;
  /** `dailyTokens` is each tenant's budget for a UTC day. */
  languageModel?: (LanguageModelConfig & { dailyTokens: number }) | undefined;
  operatorKey?: string | undefined;
  /** Accepts the key `standalone`. The transport must then keep strangers out. */
  standalone?: boolean | undefined;
  /** One person's own hub, where no text is held for what it says to its readers. */
  personal?: boolean | undefined;
  /** For each key. Null lifts this limit, and the one on subscriptions. */
  requestsPerMinute: number | null;
  /** The private networks that webhooks may reach, in CIDR form. */
  webhookRanges?: readonly string[] | undefined;
  /** How long a subscriber may leave a full buffer unread. By default 30 seconds. */
  feedStallMs?: number | undefined;
  /** False leaves jobs to a worker. */
  runsJobs?: boolean | undefined;
  /** The origin at which people reach the hub, where a proxy stands in front. */
  publicUrl?: string | undefined;
  /** The OpenID provider for single sign-on. */
  identityProvider?: IdentityProvider | undefined;
  /** How long a console's session lasts. */
  sessionHours?: number | undefined;
  /** How long an assistant stays connected before its person must allow it again. */
  connectionDays?: number | undefined;
  /** The only hosts that assistants may be at. By default, any. */
  assistantHosts?: readonly string[] | undefined;
  /** False makes assistants register, for a hub that can't fetch their own descriptions. */
  clientDocuments?: boolean | undefined;
  /** Without it, only the hub's own machine may read the metrics. */
  metricsKey?: string | undefined;
  /** How long a server that is told to stop goes on serving, while it reports that it isn't ready. */
  drainSeconds?: number | undefined;
  logLevel: LevelWithSilent;
  /** By default, standard error. */
  logTo?: DestinationStream | undefined;
}
