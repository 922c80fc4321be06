import { quickFetch } from "../quick-fetch.js";
import { findRunning, type Running } from "./find.js";

/** For so long, a hub that has just answered is taken to be there. */
const TRUSTED_MS = 1_000;

/** The personal hub, started if need be. Its `fetch` follows it to the port of its next start. */
export async function connectToPersonalHub(): Promise<Running & { fetch: typeof fetch }> {
  let hub = await ensureRunning();
  let seenAt = Date.now();
  return {
    ...hub,
    async fetch(address, request) {
      if (Date.now() - seenAt > TRUSTED_MS) {
        hub = await ensureRunning();
        seenAt = Date.now();
      }
      const { pathname, search } = new URL(address as string | URL);
      return quickFetch(hub.url + pathname + search, request);
    },
  };
}

async function ensureRunning(): Promise<Running> {
  const running = await findRunning();
  return running && !running.isOutdated ? running : (await import("./control.js")).start();
}
