import { randomUUID } from "node:crypto";
import type PgBoss from "pg-boss";
import type { Sessions } from "../sessions.js";

const LEASES = "leases";
/** A job whose process has shown no sign of life for this long is given to another. */
const LEASE_SECONDS = 15;
export const RENEW_MS = 4_000;

/** One attempt at a job. */
interface Attempt {
  queue: string;
  jobId: string;
  retryCount: number;
}

export interface Leases {
  /**
   * Runs the queue's next job, if there is one, under a lease. If `run` throws, the lease is left
   * to lapse.
   */
  withNextJob<Data, T>(
    queue: string,
    run: (job: PgBoss.Job<Data>) => Promise<T>,
  ): Promise<T | null>;
  /** Fails a job whose lease has lapsed, so that it runs again. False if no lease has lapsed. */
  failLapsed: () => Promise<boolean>;
}

/**
 * pg-boss 10 has no heartbeat, so it can't tell a long job from a dead one. A lease is a second job,
 * due in a few seconds, that fails the first. A live process keeps replacing it with a later one.
 */
export async function openLeases(boss: PgBoss, sessions: Sessions): Promise<Leases> {
  await boss.createQueue(LEASES);
  // A renewal that waited behind every request would come too late under load.
  const urgent: PgBoss.Db = {
    executeSql: (text, values) => sessions.asOwner(text, values, "request"),
  };

  function inTransaction<T>(work: (db: PgBoss.Db) => Promise<T>): Promise<T> {
    return sessions.inOwnerTransaction((session) =>
      work({ executeSql: (text, values) => session.query(text, values) }),
    );
  }

  async function addLease(attempt: Attempt, db: PgBoss.Db): Promise<string> {
    const id = randomUUID();
    await boss.send(LEASES, attempt, { id, startAfter: LEASE_SECONDS, db });
    return id;
  }

  async function keepLease<T>(id: string, attempt: Attempt, work: () => Promise<T>): Promise<T> {
    let current = id;
    async function renew(): Promise<void> {
      const next = await addLease(attempt, urgent);
      const previous = current;
      current = next;
      await boss.deleteJob(LEASES, previous, { db: urgent });
    }
    const renewal = setInterval(() => void renew().catch(sessions.report), RENEW_MS).unref();
    const result = await work().finally(() => clearInterval(renewal));
    await boss.deleteJob(LEASES, current, { db: urgent });
    return result;
  }

  return {
    async withNextJob<Data, T>(queue: string, run: (job: PgBoss.Job<Data>) => Promise<T>) {
      const taken = await inTransaction(async (db) => {
        const [job] = await boss.fetch<Data>(queue, { includeMetadata: true, db });
        if (!job) return null;
        const attempt = { queue, jobId: job.id, retryCount: job.retryCount };
        return { job, attempt, leaseId: await addLease(attempt, db) };
      });
      return taken && keepLease(taken.leaseId, taken.attempt, () => run(taken.job));
    },
    failLapsed: () =>
      inTransaction(async (db) => {
        const [lease] = await boss.fetch<Attempt>(LEASES, { db });
        if (!lease) return false;
        const { queue, jobId, retryCount } = lease.data;
        const job = await boss.getJobById(queue, jobId, { includeArchive: false, db });
        if (job?.state === "active" && job.retryCount === retryCount) {
          await boss.fail(queue, jobId, {}, { db });
        }
        await boss.deleteJob(LEASES, lease.id, { db });
        return true;
      }),
  };
}
