import type { EmbedderStatus } from "@memhub/models";
import pTimeout from "p-timeout";
import type { Hub } from "../kernel/hub.js";

/** A database that has vanished refuses nothing; it only stays silent. */
const ANSWER_MS = 3_000;

export interface Health {
  ready: boolean;
  database: "up" | "down";
  embedder: EmbedderStatus["state"];
}

/** A hub whose model is unavailable is still ready: it recalls by keyword. */
export async function checkHealth(hub: Hub): Promise<Health> {
  const answer = hub.db.inDirectory(() => Promise.resolve("up" as const));
  const database = await pTimeout(answer, { milliseconds: ANSWER_MS }).catch(() => "down" as const);
  const embedder = hub.embedder.status().state;
  return { ready: database === "up" && embedder !== "loading", database, embedder };
}
