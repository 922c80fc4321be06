import { setTimeout as sleep } from "node:timers/promises";
import type { Embedder } from "@memhub/models";
import { clamp } from "es-toolkit";
import { LRUCache } from "lru-cache";
import type { Hub, SqlChange } from "../kernel/hub.js";
import { inRoutineChange, theHubIn } from "../ledger/change.js";
import { isDefaultModel } from "./calibration.js";
import { corpusOf } from "./corpus.js";
import { EMBED_BACKLOG } from "./indexing.js";

/** One quotation doesn't make a large tenant multilingual: it takes a text for so many memories. */
const ENOUGH = { forEach: 200, atMost: 100 };
/** Another process may take this long to hear that a tenant has become multilingual. */
const HEARS_MS = 5_000;
/** For this long after it was started, requests wait for a model that is loading from the disk. */
const LOADS_MS = 10_000;

/** By tenant. A tenant that has become multilingual stays so. */
const known = new LRUCache<string, { since: Date | null }>({ max: 10_000 });

export function multilingualMode({ config, embedder }: Hub): "auto" | "on" | "off" {
  if (config.embedder.kind === "none") return "off";
  const mode = config.multilingual ?? "auto";
  // Whoever chose another model chose it for their languages.
  return mode === "auto" && !isDefaultModel(embedder) ? "off" : mode;
}

/**
 * Null if the tenant doesn't use the multilingual model. `foreignTexts` is how many texts that aren't
 * English it is now writing or asking, which may make it begin to. No transaction may be open.
 */
export async function multilingualSince(
  hub: Hub,
  tenantId: string,
  foreignTexts: number = 0,
): Promise<Date | null> {
  const mode = multilingualMode(hub);
  if (mode !== "auto") return mode === "on" ? new Date(0) : null;
  const cached = known.get(tenantId);
  if (cached && (cached.since || foreignTexts === 0)) return cached.since;

  const since = await inRoutineChange(hub, theHubIn(tenantId), (change) =>
    countForeignTexts(change, foreignTexts),
  );
  known.set(tenantId, { since }, { ttl: since ? 0 : HEARS_MS });
  return since;
}

/** Makes the tenant multilingual once there are enough of them, and says since when it is. */
export async function countForeignTexts(
  { hub, tx, by, record, now }: SqlChange,
  count: number,
): Promise<Date | null> {
  const tenantId = by.tenant.id;
  const [tenant] = await tx.$queryRaw<{ since: Date | null }[]>`
    SELECT multilingual_since AS since FROM tenants WHERE id = ${tenantId}`;
  if (!tenant || tenant.since || count === 0) return tenant?.since ?? null;

  const { size } = await corpusOf(tx, tenantId);
  const enough = clamp(Math.ceil(size / ENOUGH.forEach), 1, ENOUGH.atMost);
  const [counted] = await tx.$queryRaw<{ since: Date | null }[]>`
    UPDATE tenants SET foreign_texts = foreign_texts + ${count}::int,
      multilingual_since = CASE WHEN foreign_texts + ${count}::int >= ${enough}::int THEN ${now()}::timestamptz END
    WHERE multilingual_since IS NULL RETURNING multilingual_since AS since`;
  // Without a row, another request has just made the change.
  if (!counted?.since) return counted ? null : now();

  record({ action: "tenant.became_multilingual", targetId: tenantId });
  await hub.db.jobs.add(tx, EMBED_BACKLOG, tenantId, { tenantId });
  const heard = new Date(+now() + 2 * HEARS_MS);
  await hub.db.jobs.add(tx, EMBED_BACKLOG, `${tenantId} again`, { tenantId }, heard);
  return counted.since;
}

/** Starts the model if need be. Null until it serves: a download is never waited for. */
export async function multilingualModel(hub: Hub): Promise<Embedder | null> {
  if (hub.closing.aborted) return null;
  const { model, startedAt } = hub.multilingual.start();
  for (;;) {
    const status = model.status();
    if (status.state === "ready") return model;
    if (status.state !== "loading" || status.download || Date.now() > startedAt + LOADS_MS) {
      return null;
    }
    await sleep(50);
  }
}
