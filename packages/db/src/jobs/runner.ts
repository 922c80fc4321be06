import { randomUUID } from "node:crypto";
import { EventEmitter, once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import type { Sessions } from "../sessions.js";
import type { SqlTx } from "../transaction.js";
import { openLeases, RENEW_MS } from "./leases.js";

const POLL_MS = 1_000;
const RETRY_MS = 5_000;
const STOP_MS = 10_000;

export interface RunningJob {
  /**
   * Marks the job done in the transaction that holds its effect, so that both commit or neither.
   * Throws if the job is left to another attempt. Call it before taking any other lock.
   */
  finishIn(tx: SqlTx): Promise<void>;
}

export type JobHandler<Data> = (data: Data, job: RunningJob) => Promise<void>;

export interface JobEnd {
  queue: string;
  jobId: string;
  seconds: number;
  /** An attempt is `overtaken` if the job has passed to another one. It then changes nothing. */
  outcome: "done" | "failed" | "overtaken";
  error?: unknown;
}

interface Runner {
  work<Data>(queue: string, run: JobHandler<Data>): void;
  stop(): Promise<void>;
}

class Overtaken extends Error {}

/** One look at all queues, where `fetch` would take a transaction for each. */
const DUE = "SELECT DISTINCT name FROM pgboss.job WHERE state < 'active' AND start_after < now()";

/**
 * Takes jobs with `fetch`, because pg-boss's `work` takes one job a second and stores errors with
 * whatever text they quote.
 */
export async function startRunner(
  boss: PgBoss,
  setUp: PgBoss.Db,
  sessions: Sessions,
  onEnd?: (end: JobEnd) => void,
): Promise<Runner> {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const leases = await openLeases(boss, sessions);
  const scheduler = await startScheduler(setUp, sessions, signal);
  const db: PgBoss.Db = { executeSql: (text, values) => sessions.asOwner(text, values) };

  const due = new EventEmitter().setMaxListeners(0);

  /** `step` says whether to go on without a pause. */
  async function repeat(
    pause: () => Promise<unknown>,
    step: () => Promise<boolean | null>,
  ): Promise<void> {
    while (!signal.aborted) {
      const goOn = await step().catch(sessions.report);
      if (!goOn) await pause().catch(() => null);
    }
  }

  async function wakeQueues(): Promise<null> {
    for (const { name } of (await sessions.asOwner<{ name: string }>(DUE)).rows) due.emit(name);
    return null;
  }

  async function finish(tx: SqlTx, queue: string, id: string): Promise<void> {
    // `complete` doesn't say whether the job was still active, but only then does it store a mark.
    const mark = randomUUID();
    await boss.complete(queue, id, { mark }, { db: through(tx) });
    const marked = await tx.$queryRaw<unknown[]>`
      SELECT 1 FROM pgboss.job WHERE name = ${queue} AND id = ${id}::uuid AND output ->> 'mark' = ${mark}`;
    if (marked.length === 0) throw new Overtaken();
  }

  async function runJob<Data>(job: PgBoss.Job<Data>, run: JobHandler<Data>): Promise<boolean> {
    const { name: queue, id: jobId } = job;
    const began = performance.now();
    let ending: Pick<JobEnd, "outcome" | "error"> = { outcome: "done" };
    try {
      await run(job.data, { finishIn: (tx) => finish(tx, queue, jobId) });
    } catch (error) {
      ending = error instanceof Overtaken ? { outcome: "overtaken" } : { outcome: "failed", error };
    }
    if (ending.outcome === "done") await boss.complete(queue, jobId, {}, { db });
    if (ending.outcome === "failed") await boss.fail(queue, jobId, {}, { db });
    onEnd?.({ queue, jobId, seconds: (performance.now() - began) / 1000, ...ending });
    // What failed this job may well fail the next.
    return ending.outcome !== "failed";
  }

  const loops = [
    repeat(() => sleep(RENEW_MS, null, { signal }), leases.failLapsed),
    repeat(() => sleep(POLL_MS, null, { signal }), wakeQueues),
  ];
  return {
    work<Data>(queue: string, run: JobHandler<Data>) {
      const runNext = (job: PgBoss.Job<Data>): Promise<boolean> => runJob(job, run);
      loops.push(
        repeat(
          () => once(due, queue, { signal }),
          () => leases.withNextJob(queue, runNext),
        ),
      );
    },
    async stop() {
      stopping.abort();
      const stopped = Promise.allSettled([...loops, scheduler.stop({ graceful: false })]);
      await Promise.race([stopped, sleep(STOP_MS, null, { ref: false })]);
    },
  };
}

/**
 * A second pg-boss adds the scheduled jobs and archives old ones. It doesn't await all of its
 * statements, and one that failed would end the process, so each is tried until it succeeds.
 */
async function startScheduler(
  setUp: PgBoss.Db,
  sessions: Sessions,
  stopping: AbortSignal,
): Promise<PgBoss> {
  async function untilDone(text: string, values: unknown[]): Promise<{ rows: unknown[] }> {
    try {
      return await sessions.asOwner(text, values);
    } catch (error) {
      // pg-boss keeps the process alive until its poll returns. The statements that it doesn't await
      // take an answer without `rows` for none changed.
      if (stopping.aborted) return {} as never;
      sessions.report(error as Error);
      await sleep(RETRY_MS, null, { ref: false });
      return untilDone(text, values);
    }
  }

  let started = false;
  const scheduler = new PgBoss({
    db: {
      executeSql: (text, values) =>
        started ? untilDone(text, values) : setUp.executeSql(text, values),
    },
  });
  await scheduler.on("error", (error) => stopping.aborted || sessions.report(error)).start();
  started = true;
  return scheduler;
}

/** Makes a call to pg-boss part of a transaction. */
export function through(tx: SqlTx): PgBoss.Db {
  return {
    executeSql: async (text, values) => ({
      rows: await tx.$queryRawUnsafe<unknown[]>(text, ...values),
    }),
  };
}
