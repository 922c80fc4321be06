import { fork } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MemhubError } from "@memhub/client";
import lockfile from "proper-lockfile";
import { createProgress } from "../terminal.js";
import { findRunning, type Running } from "./find.js";
import { hasPersonalHub, PATHS } from "./state.js";

const STOP_WITHIN_MS = 60_000;

/** These belong to the project that the user stands in, or to another hub. */
const NOT_INHERITED = [
  "DATABASE_URL",
  "REDIS_URL",
  "MEMHUB_REDIS_SENTINELS",
  "NODE_OPTIONS",
  "MEMHUB_PUBLIC_URL",
  "MEMHUB_OPERATOR_KEY",
  "MEMHUB_DRAIN_SECONDS",
];

/** Starts the personal hub, or replaces an outdated one. Of many callers at once, one does it. */
export function start(): Promise<Running> {
  return withLock(async () => {
    const running = await findRunning();
    if (running && !running.isOutdated) return running;
    const progress = createProgress();
    if (process.stderr.isTTY) progress.show("Starting your personal hub…");
    if (running) await end(running);
    const fault = await launch();
    // A start whose command was killed goes on without the lock, and may have won the database.
    const started = await findRunning();
    progress.clear();
    if (started) return started;
    const cause = fault ?? "It doesn't answer.";
    throw new MemhubError("UNAVAILABLE", `The personal hub can't start. ${cause} See ${PATHS.log}`);
  });
}

/** Whether there was one to stop. */
export async function stop(): Promise<boolean> {
  if (!hasPersonalHub()) return false;
  return withLock(async () => {
    const running = await findRunning();
    if (running) await end(running);
    return Boolean(running);
  });
}

async function withLock<Result>(work: () => Promise<Result>): Promise<Result> {
  mkdirSync(PATHS.folder, { recursive: true, mode: 0o700 });
  const release = await lockfile
    .lock(PATHS.folder, {
      lockfilePath: join(PATHS.folder, "start.lock"),
      stale: 10_000,
      retries: { retries: 720, factor: 1, minTimeout: 250 },
      // The database has a lock of its own, so a second start does no harm.
      onCompromised: () => {},
    })
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
      throw new MemhubError("UNAVAILABLE", `The personal hub is still starting. See ${PATHS.log}`);
    });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** Resolves when the hub is ready, or with why it won't be. */
async function launch(): Promise<string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.includes(name));
  const log = openSync(PATHS.log, "a", 0o600);
  const child = fork(new URL("daemon.js", import.meta.url), {
    cwd: PATHS.folder,
    detached: true,
    env: { MEMHUB_LOG_LEVEL: "warn", MEMHUB_RATE_LIMIT: "off", ...Object.fromEntries(inherited) },
    execArgv: [],
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  const fault = await new Promise<string | undefined>((resolve) => {
    child.once("message", (message: { fault?: string }) => resolve(message.fault));
    child.once("error", ({ message }) => resolve(message));
    child.once("close", () => resolve("It ended while starting."));
  });
  if (child.connected) child.disconnect();
  child.unref();
  return fault;
}

async function end({ pid }: Running): Promise<void> {
  process.kill(pid, "SIGTERM");
  for (const deadline = Date.now() + STOP_WITHIN_MS; isAlive(pid); await sleep(50)) {
    if (Date.now() < deadline) continue;
    throw new MemhubError("UNAVAILABLE", `The personal hub, process ${pid}, is slow to stop.`);
  }
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nothing may ever collect an ended process.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
