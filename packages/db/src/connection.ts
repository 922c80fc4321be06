import { Socket } from "node:net";
import pg from "pg";

/** A pool that logs in as the database's owner, and how to give it back. */
export interface Connection {
  pool: pg.Pool;
  size: number;
  close: () => Promise<void>;
}

/** One connection, which sends a statement without waiting for the answer to the last. */
export class Session extends pg.Client {
  readonly #socket: Socket;
  /** How many routine transactions it has begun. */
  routines: number = 0;

  constructor(config?: pg.ClientConfig) {
    const socket = new Socket();
    super({ ...config, pipeline: true, stream: () => socket });
    this.#socket = socket;
  }

  /** Statements sent in one turn of the event loop run in order. Without TLS they share one write. */
  send(statement: pg.QueryConfig): Promise<pg.QueryResult> {
    this.#socket.cork();
    process.nextTick(() => this.#socket.uncork());
    return this.query(statement);
  }
}

export function openPool(config: pg.PoolConfig): pg.Pool {
  return new pg.Pool({ ...config, Client: Session });
}

/** Borrows a session, and never returns one to the pool inside a failed transaction. */
export async function withSession<T>(
  pool: pg.Pool,
  work: (session: Session) => Promise<T>,
  onLoss: (error: Error) => void = ignore,
): Promise<T> {
  const session = (await pool.connect()) as Session & pg.PoolClient;
  // A lost connection fails the running query too; unheard, the event would end the process.
  session.on("error", onLoss);
  try {
    return await work(session);
  } catch (error) {
    await session.query("ROLLBACK").catch(ignore);
    throw error;
  } finally {
    session.off("error", onLoss).release();
  }
}

export function ignore(): void {}
