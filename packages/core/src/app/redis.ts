import { Redis } from "ioredis";
import type { Logger } from "pino";

/**
 * Redis holds nothing that can't be lost, so the hub starts and runs without it. Commands fail at
 * once while it is away, and each outage is logged once.
 */
export async function connectToRedis(url: string, log: Logger): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    connectTimeout: 2_000,
    commandTimeout: 500,
    retryStrategy: (attempt) => Math.min(attempt * 100, 2_000),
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
  await redis.connect().catch(() => undefined);
  return redis;
}
