import { subscribe } from "node:diagnostics_channel";
import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";

export interface WorkerSettings {
  clusterDir: string;
  socketPath: string;
}

const { clusterDir, socketPath } = workerData as WorkerSettings;

function open(dataDir: string): Promise<PGlite> {
  return PGlite.create({ dataDir, extensions: { vector } });
}

// Built aside and then moved, so that an interrupted first start leaves no half-made cluster.
if (!existsSync(clusterDir)) {
  const draft = `${clusterDir}.draft`;
  await rm(draft, { recursive: true, force: true });
  await (await open(draft)).close();
  await rename(draft, clusterDir);
}

// The server writes once for each message, and each write wakes the hub. It answers all that has
// arrived within one turn of the event loop, so holding its writes for that turn joins them.
subscribe("net.server.socket", (accepted) => {
  const { socket } = accepted as { socket: Socket };
  socket.on("data", () => {
    socket.cork();
    setImmediate(() => socket.uncork());
  });
});

const db = await open(clusterDir);
// The pool holds one connection; the second place lets it reconnect before the first is noticed gone.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 2 });
await server.start();

parentPort?.once("message", async () => {
  await server.stop();
  await db.close();
  parentPort?.postMessage("closed");
});
parentPort?.postMessage("ready");
