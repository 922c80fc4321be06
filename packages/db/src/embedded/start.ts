import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { openPool, type Connection } from "../connection.js";
import { DatabaseSetupError } from "../errors.js";
import { lockFolder } from "./folder-lock.js";
import type { WorkerSettings } from "./worker.js";

const WORKER = new URL("../../dist/embedded/worker.js", import.meta.url);

/** Runs PGlite in a worker thread, where its queries don't block the event loop. */
export async function startEmbedded(dataDir: string): Promise<Connection> {
  // The socket admits the superuser without a password, so only this user may enter its folder.
  // It can't live in the data folder: a socket's path is limited to about 100 bytes.
  const socketDir = await mkdtemp(join(tmpdir(), "memhub-"));
  const settings: WorkerSettings = {
    clusterDir: join(dataDir, "postgres"),
    socketPath: join(socketDir, ".s.PGSQL.5432"),
  };
  let unlock: (() => Promise<void>) | undefined;
  async function giveBack(): Promise<void> {
    await rm(socketDir, { recursive: true, force: true });
    await unlock?.();
  }

  let worker: Worker;
  try {
    unlock = await lockFolder(dataDir, settings.socketPath, stopBeforeCorrupting);
    worker = await startWorker(settings);
  } catch (error) {
    await giveBack();
    throw error;
  }

  // PGlite is a single session: a second connection's statements would join the first's transaction.
  const pool = openPool({
    host: socketDir,
    port: 5432,
    user: "postgres",
    database: "postgres",
    ssl: false,
    max: 1,
    idleTimeoutMillis: 0,
    // The session outlives a connection, and the next one prepares its statements again.
    onConnect: (session) => session.query("ROLLBACK; DEALLOCATE ALL"),
  });
  return {
    pool,
    size: 1,
    async close() {
      await pool.end();
      worker.postMessage("close");
      await once(worker, "message");
      await worker.terminate();
      await giveBack();
    },
  };
}

async function startWorker(settings: WorkerSettings): Promise<Worker> {
  const worker = new Worker(WORKER, { workerData: settings, execArgv: [] });
  try {
    await once(worker, "message");
    return worker;
  } catch (error) {
    throw new DatabaseSetupError(
      `Can't open the embedded database in ${settings.clusterDir}: ${(error as Error).message}.`,
      { cause: error },
    );
  }
}

function stopBeforeCorrupting(cause: Error): never {
  throw new DatabaseSetupError("This hub has lost the lock on its data folder.", { cause });
}
