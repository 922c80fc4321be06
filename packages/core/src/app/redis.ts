import { Redis, type RedisOptions } from "ioredis";
import pTimeout from "p-timeout";
import type { Logger } from "pino";

const CONNECT_MS = 2_000;

const pauseBefore = (attempt: number): number => Math.min(attempt * 100, 2_000);

/**
 * Redis holds nothing that can't be lost, so the hub starts and runs without it. Commands fail at
 * once while it is away, and each outage is logged once.
 */
export async function connectToRedis(
  url: string,
  sentinels: readonly string[] | undefined,
  log: Logger,
): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    connectTimeout: CONNECT_MS,
    commandTimeout: 500,
    retryStrategy: pauseBefore,
    ...(sentinels && throughSentinels(new URL(url), sentinels)),
  });
  let away = false;
  redis.on("error", ({ message, code }: NodeJS.ErrnoException) => {
    if (!away)
      log.warn(`Can't reach Redis (${message || code}). Check REDIS_URL. Going on without.`);
    away = true;
  });
  redis.on("ready", () => {
    if (away) log.info("Redis is back");
    away = false;
  });
  // Sentinels are asked until one answers, so the first attempt may never end.
  await pTimeout(redis.connect(), { milliseconds: CONNECT_MS }).catch(() => undefined);
  return redis;
}

function throughSentinels(primary: URL, sentinels: readonly string[]): RedisOptions {
  const urls = sentinels.map((url) => new URL(url));
  const signedIn = urls.find(({ password }) => password);
  const secure = primary.protocol === "rediss:";
  return {
    name: primary.hostname,
    sentinels: urls.map(({ hostname, port }) => ({
      host: hostname.replaceAll(/[[\]]/g, ""),
      port: Number(port || 26379),
    })),
    sentinelUsername: signedIn && decodeURIComponent(signedIn.username),
    sentinelPassword: signedIn && decodeURIComponent(signedIn.password),
    sentinelTLS: urls.some(({ protocol }) => protocol === "rediss:") ? {} : undefined,
    enableTLSForSentinelMode: secure,
    sentinelCommandTimeout: CONNECT_MS,
    sentinelRetryStrategy: pauseBefore,
    // A primary that hangs closes no connection, so only the sentinels can tell that it was replaced.
    failoverDetector: true,
  };
}
