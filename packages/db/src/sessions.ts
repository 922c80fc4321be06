import PQueue from "p-queue";
import type pg from "pg";
import { withSession, type Connection, type Session } from "./connection.js";
import { DatabaseUnavailable, isLostConnection, serverFaultIn } from "./errors.js";
import { openPrisma, prismaTransaction, type Terms, type Tx } from "./prisma.js";
import { routineTransaction, type RoutineTerms } from "./routine.js";
import type { OnStage, SqlTx } from "./transaction.js";

/** Requests go ahead of background work in the queue for a connection. */
export type Lane = "request" | "background";

export interface PoolLoad {
  size: number;
  busy: number;
  /** Transactions and statements that wait for a connection. */
  waiting: number;
}

export interface Sessions {
  asApplication<T>(terms: Terms, lane: Lane, work: (tx: Tx) => Promise<T>): Promise<T>;
  asRoutine<T>(terms: RoutineTerms, lane: Lane, work: (tx: SqlTx) => Promise<T>): Promise<T>;
  asOwner<Row extends pg.QueryResultRow>(
    sql: string,
    values?: unknown[],
    lane?: Lane,
  ): Promise<pg.QueryResult<Row>>;
  inOwnerTransaction<T>(work: (session: Session) => Promise<T>): Promise<T>;
  /** Passes on a fault that has no caller. Of an outage, it passes on only the first. */
  report: (error: Error) => void;
  load: () => PoolLoad;
  transactionCount(): number;
  drain(): Promise<void>;
}

const PRIORITY: Record<Lane, number> = { request: 1, background: 0 };

/** Hands out the pool's connections. Work waits in a queue, because the pool knows no priorities. */
export function shareConnection(
  { pool, size }: Connection,
  onError: (error: Error) => void,
): Sessions {
  const queue = new PQueue({ concurrency: size });
  const prisma = openPrisma(pool);
  let transactions = 0;
  let away = false;

  function report(error: Error): void {
    const outage = error instanceof DatabaseUnavailable || isLostConnection(error);
    if (!(outage && away)) onError(error);
    away ||= outage;
  }
  pool.on("error", report).on("connect", () => (away = false));

  /** Runs a transaction again after a deadlock, and turns a lost connection into an outage. */
  async function attempt<T>(transaction: (onStage: OnStage) => Promise<T>, tries = 3): Promise<T> {
    transactions += 1;
    let stage = "beginning" as "beginning" | "working" | "committing";
    try {
      return await transaction((reached) => {
        stage = reached;
        if (reached === "working") away = false;
      });
    } catch (cause) {
      if (tries > 1 && isDeadlock(cause)) return attempt(transaction, tries - 1);
      if (stage !== "beginning" && !isLostConnection(cause)) throw cause;
      const outage = new DatabaseUnavailable(stage === "committing", cause);
      report(outage);
      throw outage;
    }
  }

  function transact<T>(lane: Lane, transaction: (onStage: OnStage) => Promise<T>): Promise<T> {
    return queue.add(() => attempt(transaction), { priority: PRIORITY[lane] });
  }

  /** pg-boss drops the errors of its polls, so a session lost under one is reported from here. */
  function borrow<T>(lane: Lane, work: (session: Session) => Promise<T>): Promise<T> {
    return queue.add(() => withSession(pool, work, report), { priority: PRIORITY[lane] });
  }

  return {
    asApplication: (terms, lane, work) =>
      transact(lane, (onStage) => prismaTransaction(prisma, terms, work, onStage)),
    asRoutine: (terms, lane, work) =>
      transact(lane, (onStage) => routineTransaction(pool, terms, work, onStage)),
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
