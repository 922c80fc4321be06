import { createHub, SetupError, type Hub } from "@memhub/core";
import { limitV8Memory } from "./v8-flags.js";
import { createApp } from "./http/app.js";
import { stopListening } from "./http/listen.js";
import { takePort } from "./http/port.js";
import { recordRequests } from "./monitoring/requests.js";
import type { RunningServer, ServerOptions } from "./server.js";

/** A hub that runs jobs. Its port serves only health and metrics. */
export async function startWorker({
  host,
  port,
  config,
}: Pick<ServerOptions, "host" | "port" | "config">): Promise<Omit<RunningServer, "founded">> {
  if (config.storage.kind === "embedded") {
    throw new SetupError(
      "A worker needs DATABASE_URL. On the embedded database, `memhub serve` runs the jobs itself.",
    );
  }
  limitV8Memory(config);
  const { server, url, open } = await takePort(host, port);
  let hub: Hub;
  try {
    hub = await createHub(config);
  } catch (error) {
    open(null);
    await stopListening(server);
    throw error;
  }
  const draining = new AbortController();
  open(createApp(hub, recordRequests(hub), draining.signal));
  return {
    url,
    hub,
    async close() {
      draining.abort();
      await hub.close();
      await stopListening(server);
    },
  };
}
