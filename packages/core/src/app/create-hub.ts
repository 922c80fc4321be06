import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { DatabaseSetupError, DatabaseUnavailable, openDatabase, serverFaultIn } from "@memhub/db";
import {
  createEmbedder,
  createLanguageModel,
  createReranker,
  MULTILINGUAL_MODEL,
} from "@memhub/models";
import { extractGraph, findPii } from "@memhub/text";
import { conversationsFeature } from "../features/conversations/index.js";
import { enrichmentFeature } from "../features/enrichment/index.js";
import { feedsFeature } from "../features/feeds/index.js";
import { graphFeature } from "../features/graph/index.js";
import { learningFeature } from "../features/learning/index.js";
import { memoriesFeature } from "../features/memories/index.js";
import { privacyFeature } from "../features/privacy/index.js";
import { recallFeature } from "../features/recall/index.js";
import { retentionFeature } from "../features/retention/index.js";
import { skillsFeature } from "../features/skills/index.js";
import { supersessionFeature } from "../features/supersession/index.js";
import { trustFeature } from "../features/trust/index.js";
import type { HubConfig } from "../kernel/config.js";
import { SetupError } from "../kernel/errors.js";
import type { Feature, Hub } from "../kernel/hub.js";
import { createMetrics } from "../kernel/metrics.js";
import { createRateLimit } from "../kernel/rate-limit.js";
import { createTurns, type Shares } from "../kernel/turns.js";
import { createWakeUps } from "../kernel/wake-ups.js";
import { openKeyring } from "./encryption-key.js";
import { addGauges } from "./gauges.js";
import { createLog } from "./log.js";
import { onDemand } from "./on-demand.js";
import { connectToRedis } from "./redis.js";

/** Their hooks run in this order. A feature with neither a job nor a hook needn't be listed. */
const FEATURES: Feature[] = [
  memoriesFeature,
  recallFeature,
  enrichmentFeature,
  conversationsFeature,
  graphFeature,
  privacyFeature,
  supersessionFeature,
  learningFeature,
  trustFeature,
  skillsFeature,
  retentionFeature,
  feedsFeature,
];

/** Opens the database and starts the jobs. The embedding model may still be loading on return. */
export async function createHub(config: HubConfig): Promise<Hub> {
  const log = createLog(config);
  const metrics = createMetrics();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const embedder = createEmbedder(config.embedder);
  const db = await openDatabase(config.storage, (err) => log.error({ err }, "Database fault"), {
    runsJobs: config.runsJobs,
    closing: closing.signal,
    onJobEnd(end) {
      metrics.jobEnded(end);
      const { error: err, ...job } = end;
      if (end.outcome === "failed") log.warn({ ...job, err }, "A job failed");
      else log.debug(job, "A job ended");
    },
  }).catch(async (error: unknown) => {
    await embedder.close();
    throw asSetupError(error);
  });
  const keyring = await openKeyring(config, db, log).catch(async (error: unknown) => {
    await Promise.all([embedder.close(), db.close()]);
    throw asSetupError(error);
  });
  const redis = config.redisUrl
    ? await connectToRedis(config.redisUrl, config.redisSentinels, log)
    : null;
  const waits: (() => Promise<unknown>)[] = [];

  const hub: Hub = {
    config,
    db,
    embedder,
    multilingual: onDemand(
      "multilingual model",
      () => createEmbedder({ ...MULTILINGUAL_MODEL, ...config.modelHub }),
      { log, closing: closing.signal },
    ),
    reranker: onDemand(
      "reranker",
      () => createReranker({ ...config.modelHub, model: config.rerankerModel }),
      { log, closing: closing.signal },
    ),
    keyring,
    languageModel: config.languageModel
      ? createLanguageModel(config.languageModel, closing.signal)
      : null,
    log,
    metrics,
    rateLimit: createRateLimit(config.requestsPerMinute, redis),
    turns: createTurns(sharesFor(config)),
    wakeUps: createWakeUps(redis),
    redisState: () => redis && (redis.status === "ready" ? "up" : "down"),
    features: FEATURES,
    closing: closing.signal,
    async close() {
      if (closing.signal.aborted) return;
      closing.abort();
      const models = [embedder, hub.multilingual.started, hub.reranker.started];
      await Promise.all(models.flatMap((model) => model?.close() ?? []));
      for (const wait of waits) await wait();
      await db.close();
      hub.wakeUps.close();
      redis?.disconnect();
    },
  };
  addGauges(hub, redis);
  try {
    for (const feature of FEATURES) {
      const wait = await feature.start?.(hub);
      if (wait) waits.push(wait);
    }
  } catch (error) {
    await hub.close();
    throw asSetupError(error);
  }
  return hub;
}

/** Enough to keep the processors busy. With a remote embedder, most of a request is waiting. */
function sharesFor({ embedder }: HubConfig): Shares {
  const slack = embedder.kind === "remote" ? 4 : 1;
  return { alone: 16 * slack, shared: Math.min(Math.max(availableParallelism(), 2), 6) * slack };
}

/** What whoever starts the hub can put right is told in one line. */
function asSetupError(error: unknown): unknown {
  if (error instanceof DatabaseSetupError) return new SetupError(error.message);
  const cause = serverFaultIn(error)?.message;
  if (error instanceof DatabaseUnavailable)
    return new SetupError(`${error.message} ${cause ?? ""}`.trim());
  return cause ? new SetupError(`The database refused a statement at the start: ${cause}.`) : error;
}

/** Loads the word lists, which blocks for a moment, so that the first write doesn't have to. */
export function warmUp(): void {
  const sentence = "Memhub keeps parcelbot's notes for 30 days.";
  findPii(sentence);
  extractGraph(sentence);
}
