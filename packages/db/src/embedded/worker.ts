import { subscribe } from "node:diagnostics_channel";
import { rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { DatabaseSetupError } from "../errors.js";
import { openCluster } from "./cluster.js";

export interface WorkerSettings {
  clusterDir: string;
  socketPath: string;
}

/** After any but the first, the thread ends. A `refusal` is worded for whoever starts the hub. */
export type WorkerNews = { repairs: string[] } | { death: string } | { refusal: string } | "closed";

const { clusterDir, socketPath } = workerData as WorkerSettings;

function end(news: WorkerNews): never {
  parentPort?.postMessage(news);
  process.exit();
}

function fail(error: Error & { errno?: number }): never {
  if (error instanceof DatabaseSetupError) end({ refusal: error.message });
  // Emscripten's own errors have only a number. This one is its ENOSPC.
  end({ death: error.errno === 51 ? "No space left on device" : error.message });
}

// The server writes once for each message, and each write wakes the hub. It answers all that has
// arrived in the event loop's next turn, so holding its writes until the one after joins them.
subscribe("net.server.socket", (accepted) => {
  const { socket } = accepted as { socket: Socket };
  socket.on("data", () => {
    socket.cork();
    setImmediate(setImmediate, () => socket.uncork());
  });
});

const cluster = await openCluster(clusterDir, (death) => end({ death })).catch(fail);
await rm(socketPath, { force: true });
// The pool holds one connection; the second place lets it reconnect before the first is noticed gone.
const server = new PGLiteSocketServer({ db: cluster.db, path: socketPath, maxConnections: 2 });
await server.start();

parentPort?.once("message", async () => {
  await server.stop();
  await cluster.close().catch(fail);
  end("closed");
});
parentPort?.postMessage({ repairs: cluster.repairs } satisfies WorkerNews);
