import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HubConfig, RunningServer } from "@memhub/api";
import { MemhubError } from "@memhub/client";
import { sayHub, useHub } from "../terminal.js";
import { placeOf } from "./local-profile.js";

/** The hub's database, for a command on the server that does one thing and ends. */
export async function openHubBriefly(config: HubConfig): Promise<RunningServer["hub"]> {
  const { createHub } = await import("@memhub/api");
  const brief = { ...config, embedder: { kind: "none" }, runsJobs: false } as const;
  const hub = await createHub(brief).catch((error: Error) => {
    if (!error.message.startsWith("Another hub is using")) throw error;
    const message = "The hub is running, and its database takes one process. Stop it first.";
    throw new MemhubError("CONFLICT", message);
  });
  useHub(await placeOf(config.storage));
  sayHub();
  return hub;
}

/** The same, but a mistyped folder doesn't become a new hub. */
export async function openExistingHub(config: HubConfig): Promise<RunningServer["hub"]> {
  const { storage } = config;
  if (storage.kind === "embedded" && !existsSync(join(storage.dataDir, "postgres"))) {
    throw new MemhubError("NOT_FOUND", `There is no hub in ${storage.dataDir}. Check --data-dir.`);
  }
  return openHubBriefly(config);
}
