import PgBoss from "pg-boss";
import { TAKE_SCHEMA_LOCK } from "../migrate.js";
import type { Sessions } from "../sessions.js";
import type { SqlTx } from "../transaction.js";
import { startRunner, through, type JobEnd, type JobHandler } from "./runner.js";

export interface JobOptions {
  /** False leaves jobs to other processes. This one can still add and schedule them. */
  runsJobs?: boolean | undefined;
  /** Once it is aborted, no further job is begun. */
  closing?: AbortSignal | undefined;
  onJobEnd?: ((end: JobEnd) => void) | undefined;
}

export interface QueueCount {
  queue: string;
  waiting: number;
  running: number;
  failed: number;
  /** How long the job that has been due the longest has waited. */
  lagSeconds: number;
}

export interface JobQueue {
  /** A queue must be declared before jobs are added to it. Declaring it again changes nothing. */
  declare(name: string): Promise<void>;
  /**
   * Adds a job that commits or rolls back with the transaction. While a job with the same key
   * still waits, no second one is added.
   */
  add(tx: SqlTx, name: string, key: string, data: object, startAfter?: Date): Promise<void>;
  /**
   * Runs the queue's jobs one at a time, if this process runs jobs. A job whose process dies runs
   * again, so it must either be harmless to repeat or call `finishIn`.
   */
  work<Data extends object>(name: string, run: JobHandler<Data>): Promise<void>;
  schedule(name: string, cron: string): Promise<void>;
  /** Across all tenants and processes. */
  count(): Promise<QueueCount[]>;
  stop(): Promise<void>;
}

const RETRIES = { retryLimit: 8, retryDelay: 5, retryBackoff: true };
/** Leases notice a dead process, so this only has to catch a job that hangs in a live one. */
const TIME_LIMIT = { expireInSeconds: 3_600 };

export async function startJobQueue(
  sessions: Sessions,
  { runsJobs = true, closing, onJobEnd }: JobOptions,
): Promise<JobQueue> {
  // Replicas that create queues at the same time deadlock, so they take turns at setting up.
  const setUp: PgBoss.Db = {
    executeSql: (text, values) =>
      sessions.inOwnerTransaction(async (session) => {
        await session.query(TAKE_SCHEMA_LOCK);
        return session.query(text, values);
      }),
  };
  const boss = new PgBoss({ db: setUp, supervise: false, schedule: false });
  await boss.on("error", sessions.report).start();
  // `finishIn` needs this. It is in no migration, because pg-boss makes its tables after those.
  await setUp.executeSql("GRANT UPDATE ON pgboss.job TO memhub_app", []);
  const runner = runsJobs ? await startRunner(boss, setUp, sessions, onJobEnd) : null;
  closing?.addEventListener("abort", () => void runner?.stop());

  return {
    declare: (name) => boss.createQueue(name, { name, policy: "short", ...RETRIES }),
    async add(tx, name, singletonKey, data, startAfter) {
      await boss.send(name, data, { ...TIME_LIMIT, singletonKey, startAfter, db: through(tx) });
    },
    work: (name, run) => Promise.resolve(runner?.work(name, run)),
    schedule: (name, cron) => boss.schedule(name, cron, {}, TIME_LIMIT),
    count: async () => (await sessions.asOwner<QueueCount>(COUNT)).rows,
    async stop() {
      await runner?.stop();
      await boss.stop({ graceful: false });
    },
  };
}

/** pg-boss has no call that gives a queue's failures or its lag. Only declared queues are `short`. */
const COUNT = `
  SELECT q.name AS queue,
         count(*) FILTER (WHERE state < 'active')::int AS waiting,
         count(*) FILTER (WHERE state = 'active')::int AS running,
         count(*) FILTER (WHERE state = 'failed')::int AS failed,
         greatest(extract(epoch FROM now() - min(start_after) FILTER (WHERE state < 'active')), 0)::float8
           AS "lagSeconds"
  FROM pgboss.queue q LEFT JOIN pgboss.job j ON j.name = q.name AND state <> 'completed'
  WHERE q.policy = 'short' GROUP BY q.name`;
