import { join, resolve } from "node:path";
import type { EmbedderConfig } from "@memhub/models";
import envPaths from "env-paths";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import type { HubConfig } from "../kernel/config.js";
import { SetupError } from "../kernel/errors.js";

const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" });

const redisUrl = z.url({ protocol: /^rediss?$/, error: "must look like redis://host:6379" });

const count = z
  .string()
  .regex(/^[1-9]\d{0,8}$/, "must be a whole number above 0")
  .transform(Number);

/** Every variable that the hub reads. docs/configuration.md explains them. */
const variables = z
  .object({
    DATABASE_URL: z.string(),
    MEMHUB_DATABASE_CONNECTIONS: count,
    MEMHUB_STATEMENT_SECONDS: count.refine((seconds) => seconds <= 86_400, "must be at most 86400"),
    REDIS_URL: redisUrl,
    MEMHUB_REDIS_SENTINELS: z
      .string()
      .transform(wordsIn)
      .refine(
        (urls) => urls.length > 0 && urls.every((url) => redisUrl.safeParse(url).success),
        "must list sentinels, such as redis://one:26379,redis://two:26379",
      ),
    MEMHUB_DATA_DIR: z.string(),
    MEMHUB_ENCRYPTION_KEY: z
      .string()
      .transform((list) => list.split(",").map((key) => key.trim()))
      .refine(
        (keys) => keys.every((key) => key.length >= 32),
        "must have at least 32 characters, such as `openssl rand -hex 32` prints",
      ),
    MEMHUB_OPERATOR_KEY: z.string(),
    MEMHUB_METRICS_KEY: z.string(),
    MEMHUB_PUBLIC_URL: httpUrl
      .pipe(
        z
          .string()
          .regex(/^\w+:\/\/[^/?#@]+\/?$/, "must have no path, as in https://memhub.example.com"),
      )
      .transform((url) => new URL(url).origin),
    MEMHUB_OIDC_ISSUER: httpUrl.refine(
      (url) => /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/i.test(url),
      "must be an https:// URL, unless it is on localhost",
    ),
    MEMHUB_OIDC_CLIENT_ID: z.string().trim(),
    MEMHUB_OIDC_CLIENT_SECRET: z.string().trim(),
    MEMHUB_OIDC_SCOPES: z
      .string()
      .transform((list) => [...new Set(["openid", ...wordsIn(list)])].join(" ")),
    MEMHUB_OIDC_GROUPS_CLAIM: z.string().trim(),
    MEMHUB_SESSION_HOURS: count.refine((hours) => hours <= 720, "must be at most 720"),
    MEMHUB_CONNECTION_DAYS: count.refine((days) => days <= 365, "must be at most 365"),
    MEMHUB_ASSISTANT_HOSTS: z
      .string()
      .toLowerCase()
      .transform(wordsIn)
      .refine(
        (hosts) => hosts.every((host) => /^[a-z\d.-]+$/.test(host)),
        "must list host names, such as claude.ai,localhost",
      ),
    MEMHUB_CLIENT_DOCUMENTS: oneOf(["on", "off"]),
    MEMHUB_DRAIN_SECONDS: z
      .string()
      .regex(/^\d{1,3}$/, "must be a whole number from 0 to 999")
      .transform(Number),
    MEMHUB_RATE_LIMIT: z.string().regex(/^(off|[1-9]\d*)$/i, "must be requests a minute, or off"),
    MEMHUB_LOG_LEVEL: oneOf(["debug", "info", "warn", "error", "silent"]),
    MEMHUB_EMBEDDING_MODEL: z.string(),
    MEMHUB_EMBEDDING_REVISION: z.string(),
    MEMHUB_EMBEDDING_FILE: z.string(),
    MEMHUB_EMBEDDING_POOLING: oneOf(["mean", "cls"]),
    MEMHUB_EMBEDDING_QUERY_PREFIX: z.string(),
    MEMHUB_EMBEDDING_PASSAGE_PREFIX: z.string(),
    MEMHUB_EMBEDDING_URL: httpUrl,
    MEMHUB_EMBEDDING_KEY: z.string(),
    MEMHUB_MULTILINGUAL: oneOf(["auto", "on", "off"]),
    MEMHUB_RERANKER_MODEL: z.string(),
    MEMHUB_MODEL_CACHE: z.string(),
    HF_ENDPOINT: httpUrl,
    MEMHUB_WEBHOOK_ALLOW: z
      .string()
      .transform(wordsIn)
      .refine(
        (ranges) => ranges.every((range) => ipaddr.isValidCIDR(range)),
        "must list networks, such as 10.0.0.0/8,127.0.0.1/32",
      ),
    MEMHUB_LLM_URL: httpUrl,
    MEMHUB_LLM_MODEL: z.string(),
    MEMHUB_LLM_KEY: z.string(),
    MEMHUB_LLM_TIMEOUT_MS: count,
    MEMHUB_LLM_DAILY_TOKENS: count,
  })
  .partial();
type Variables = z.output<typeof variables>;

export const SETTING_NAMES: readonly string[] = Object.keys(variables.shape);

function wordsIn(list: string): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}

function oneOf<const Value extends string>(values: Value[]): z.ZodType<Value, string> {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, `must be one of ${values.join(", ")}`) as z.ZodType<Value, string>);
}

/** An empty variable counts as unset, as container tools pass unset ones. */
export function readSettings(env: NodeJS.ProcessEnv, dataDir?: string): HubConfig {
  const parsed = variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, v]) => v)));
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `${path.join()} ${message}.`);
    throw new SetupError(faults.join(" "));
  }
  const set = parsed.data;
  if (set.MEMHUB_REDIS_SENTINELS && !set.REDIS_URL) {
    throw new SetupError(
      "MEMHUB_REDIS_SENTINELS needs REDIS_URL to name the primary, as in redis://mymaster.",
    );
  }
  const rateLimit = set.MEMHUB_RATE_LIMIT?.toLowerCase() ?? "6000";
  const usualDataDir = join(envPaths("memhub", { suffix: "" }).data, "hub");
  const folder = resolve(dataDir ?? set.MEMHUB_DATA_DIR ?? usualDataDir);
  const statementMs = set.MEMHUB_STATEMENT_SECONDS && set.MEMHUB_STATEMENT_SECONDS * 1000;
  return {
    dataDir: folder,
    encryptionKeys: set.MEMHUB_ENCRYPTION_KEY,
    storage: set.DATABASE_URL
      ? {
          kind: "server",
          url: set.DATABASE_URL,
          connections: set.MEMHUB_DATABASE_CONNECTIONS,
          statementMs,
        }
      : { kind: "embedded", dataDir: folder, statementMs },
    redisUrl: set.REDIS_URL,
    redisSentinels: set.MEMHUB_REDIS_SENTINELS,
    embedder: embedderIn(set),
    multilingual: set.MEMHUB_MULTILINGUAL,
    modelHub: { cacheDir: set.MEMHUB_MODEL_CACHE, hubUrl: set.HF_ENDPOINT },
    rerankerModel: set.MEMHUB_RERANKER_MODEL,
    languageModel: languageModelIn(set),
    operatorKey: set.MEMHUB_OPERATOR_KEY,
    metricsKey: set.MEMHUB_METRICS_KEY,
    publicUrl: set.MEMHUB_PUBLIC_URL,
    identityProvider: identityProviderIn(set),
    sessionHours: set.MEMHUB_SESSION_HOURS,
    connectionDays: set.MEMHUB_CONNECTION_DAYS,
    assistantHosts: set.MEMHUB_ASSISTANT_HOSTS,
    clientDocuments: set.MEMHUB_CLIENT_DOCUMENTS !== "off",
    drainSeconds: set.MEMHUB_DRAIN_SECONDS,
    requestsPerMinute: rateLimit === "off" ? null : Number(rateLimit),
    webhookRanges: set.MEMHUB_WEBHOOK_ALLOW,
    logLevel: set.MEMHUB_LOG_LEVEL ?? "info",
  };
}

function identityProviderIn(set: Variables): HubConfig["identityProvider"] {
  const { MEMHUB_OIDC_ISSUER: issuer, MEMHUB_OIDC_CLIENT_ID: clientId } = set;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId)
    throw new SetupError("Set both MEMHUB_OIDC_ISSUER and MEMHUB_OIDC_CLIENT_ID, or neither.");
  return {
    issuer,
    clientId,
    clientSecret: set.MEMHUB_OIDC_CLIENT_SECRET,
    scopes: set.MEMHUB_OIDC_SCOPES,
    groupsClaim: set.MEMHUB_OIDC_GROUPS_CLAIM ?? "groups",
  };
}

function embedderIn(set: Variables): EmbedderConfig {
  const model = set.MEMHUB_EMBEDDING_MODEL;
  if (model?.toLowerCase() === "none") return { kind: "none" };
  const prefixes = {
    queryPrefix: set.MEMHUB_EMBEDDING_QUERY_PREFIX,
    passagePrefix: set.MEMHUB_EMBEDDING_PASSAGE_PREFIX,
  };
  if (set.MEMHUB_EMBEDDING_URL) {
    if (!model) throw new SetupError("MEMHUB_EMBEDDING_URL also needs MEMHUB_EMBEDDING_MODEL.");
    const endpoint = { baseUrl: set.MEMHUB_EMBEDDING_URL, apiKey: set.MEMHUB_EMBEDDING_KEY };
    return { kind: "remote", model, ...endpoint, ...prefixes };
  }
  return {
    kind: "local",
    model,
    revision: set.MEMHUB_EMBEDDING_REVISION,
    file: set.MEMHUB_EMBEDDING_FILE,
    pooling: set.MEMHUB_EMBEDDING_POOLING,
    cacheDir: set.MEMHUB_MODEL_CACHE,
    hubUrl: set.HF_ENDPOINT,
    ...prefixes,
  };
}

function languageModelIn(set: Variables): HubConfig["languageModel"] {
  const { MEMHUB_LLM_URL: baseUrl, MEMHUB_LLM_MODEL: model } = set;
  if (!baseUrl && !model) return undefined;
  if (!baseUrl || !model)
    throw new SetupError("Set both MEMHUB_LLM_URL and MEMHUB_LLM_MODEL, or neither.");
  return {
    baseUrl,
    model,
    apiKey: set.MEMHUB_LLM_KEY,
    timeoutMs: set.MEMHUB_LLM_TIMEOUT_MS ?? 20_000,
    dailyTokens: set.MEMHUB_LLM_DAILY_TOKENS ?? 1_000_000,
  };
}
