import PQueue from "p-queue";
import type pg from "pg";
import { withSession, type Connection } from "./connection.js";
import { DatabaseUnavailable } from "./errors.js";
import { isLostConnection, serverFaultIn } from "./faults.js";
import { begin, type Terms, type Tx } from "./transaction.js";

export type { Tx };
/** Requests go ahead of jobs. `routine` is a request that comes so often that its plans are kept. */
export type Lane = "request" | "routine" | "background";

export interface PoolLoad {
  size: number;
  busy: number;
  /** Transactions and statements that wait for a connection. */
  waiting: number;
}

export interface Sessions {
  asApplication<T>(terms: Terms, lane: Lane, work: (tx: Tx) => Promise<T>): Promise<T>;
  asOwner<Row extends pg.QueryResultRow>(
    sql: string,
    values?: unknown[],
    lane?: Lane,
  ): Promise<pg.QueryResult<Row>>;
  inOwnerTransaction<T>(work: (session: pg.PoolClient) => Promise<T>): Promise<T>;
  /** Passes on a fault that has no caller. Of an outage, it passes on only the first. */
  report: (error: Error) => void;
  load: () => PoolLoad;
  transactionCount(): number;
  drain(): Promise<void>;
}

const PRIORITY: Record<Lane, number> = { request: 1, routine: 1, background: 0 };

/** Hands out the pool's connections. Work waits in a queue, because the pool knows no priorities. */
export function shareConnection(
  { pool, size }: Connection,
  onError: (error: Error) => void,
): Sessions {
  const queue = new PQueue({ concurrency: size });
  let transactions = 0;
  let away = false;

  function report(error: Error): void {
    const outage = error instanceof DatabaseUnavailable || isLostConnection(error);
    if (!(outage && away)) onError(error);
    away ||= outage;
  }
  pool.on("error", report).on("connect", () => (away = false));

  async function transact<T>(terms: Terms, work: (tx: Tx) => Promise<T>, tries = 3): Promise<T> {
    transactions += 1;
    let stage = "beginning" as "beginning" | "working" | "committing";
    try {
      return await withSession(pool, async (session) => {
        const { tx, commit, end } = await begin(session, terms);
        [stage, away] = ["working", false];
        const working = work(tx).finally(end);
        const committed = terms.glance ? commit() : undefined;
        // If a statement fails, its error is the one to tell.
        committed?.catch(() => {});
        const result = await working;
        if (!committed) stage = "committing";
        await (committed ?? commit());
        return result;
      });
    } catch (cause) {
      if (tries > 1 && isDeadlock(cause)) return transact(terms, work, tries - 1);
      if (stage !== "beginning" && !isLostConnection(cause)) throw cause;
      const outage = new DatabaseUnavailable(stage === "committing", cause);
      report(outage);
      throw outage;
    }
  }

  /** pg-boss drops the errors of its polls, so a session lost under one is reported from here. */
  function borrow<T>(lane: Lane, work: (session: pg.PoolClient) => Promise<T>): Promise<T> {
    return queue.add(() => withSession(pool, work, report), { priority: PRIORITY[lane] });
  }

  return {
    asApplication: (terms, lane, work) =>
      queue.add(() => transact(terms, work), { priority: PRIORITY[lane] }),
    asOwner: (sql, values, lane = "background") =>
      borrow(lane, (session) => session.query(sql, values)),
    inOwnerTransaction: (work) =>
      borrow("background", async (session) => {
        // The timeout frees the locks of a frozen replica.
        await session.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '30s'");
        const result = await work(session);
        await session.query("COMMIT");
        return result;
      }),
    report,
    load: () => ({ size, busy: queue.pending, waiting: queue.size }),
    transactionCount: () => transactions,
    drain: () => queue.onIdle(),
  };
}

/** Locks are taken in one order where they can be; a change that finds more to lock can't keep it. */
function isDeadlock(error: unknown): boolean {
  return serverFaultIn(error)?.sqlState === "40P01";
}
