import pg from "pg";
import { lendModels, type Models, type Send } from "./models.js";
import type { Sql } from "./sql.js";
import { statementsThrough, type Statements } from "./statements.js";

export interface Posts {
  /**
   * Sends a statement without waiting for it, which saves a round trip. If the server refuses it, whatever
   * is sent next fails with its error, and so does the commit.
   */
  $post(statement: Sql): void;
}

export type Tx = Models & Statements & Posts;

/** Work on all of a tenant. A `snapshot` sees every table as of one moment. */
export type WholeTenant = "snapshot" | "change";

export interface Terms {
  /** What row-level security lets it see. With neither, it sees no row. */
  tenantId?: string;
  directory?: boolean;
  /** Its statements are planned once for any values. For frequent ones, shaped to need no better. */
  routine?: boolean;
  whole?: WholeTenant;
  /** It only reads, and sends all its statements at once, so its end needn't wait for their answers. */
  glance?: boolean;
}

export interface Transaction {
  tx: Tx;
  commit: () => Promise<void>;
  /** Makes `tx` refuse whatever still arrives, which would run in the session's next transaction. */
  end: () => void;
}

/**
 * Prisma takes the session to be in UTC. The timeout frees the locks of a vanished replica. Without an
 * iterative scan, a vector index would stop before a filter has let enough rows through.
 */
const SETTINGS = `
  SET LOCAL ROLE memhub_app;
  SET LOCAL timezone = 'UTC';
  SET LOCAL jit = off;
  SET LOCAL idle_in_transaction_session_timeout = '120s';
  SET LOCAL hnsw.iterative_scan = relaxed_order`;
/** A plan outlives the size that its tables had, so it scans none, and is made anew now and then. */
const ROUTINE = "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off";
/** An archive moves at the pace of its reader. */
const PATIENT = "SET LOCAL idle_in_transaction_session_timeout = '1h'";
const USES_OF_A_PLAN = 500;

const uses = new WeakMap<pg.PoolClient, number>();
let modelsThrough: ReturnType<typeof lendModels> | undefined;

export async function begin(session: pg.PoolClient, terms: Terms): Promise<Transaction> {
  const { tenantId = "", directory = false, routine = false, whole, glance } = terms;
  const used = (uses.get(session) ?? 0) + 1;
  uses.set(session, used % USES_OF_A_PLAN);
  /** What was sent and not waited for. */
  let ahead: Promise<unknown> = sendOn(session, {
    text: `
    BEGIN ${whole === "snapshot" ? "ISOLATION LEVEL REPEATABLE READ" : ""} ${glance ? "READ ONLY" : ""};
    ${SETTINGS};
    ${whole ? PATIENT : ""};
    SET LOCAL memhub.tenant = ${pg.escapeLiteral(tenantId)};
    SET LOCAL memhub.directory = ${directory ? "on" : "off"};
    ${routine ? ROUTINE : ""}; ${used === USES_OF_A_PLAN ? "DISCARD PLANS" : ""}`,
  });
  // A routine's first statements go out with its beginning, and fail if that does.
  if (routine) ahead.catch(() => {});
  else await ahead;

  let open = true;
  const assertOpen = (): void => {
    if (!open) throw new Error("The transaction has ended.");
  };
  /** After one failure every statement fails, and the first is the one to tell. */
  async function inTurn(statement: pg.QueryConfig): Promise<pg.QueryResult> {
    const answer = sendOn(session, statement);
    answer.catch(() => {});
    await ahead;
    return answer;
  }
  const send: Send = async (statement) => {
    assertOpen();
    return inTurn(statement);
  };
  const statements = statementsThrough(send, routine);
  const $post = (statement: Sql): void => {
    assertOpen();
    (ahead = statements.$executeRaw(statement)).catch(() => {});
  };
  const models = (modelsThrough ??= lendModels())(send);
  return {
    tx: Object.setPrototypeOf({ ...statements, $post }, models) as Tx,
    async commit() {
      const { command } = await inTurn({ text: "COMMIT" });
      if (command !== "COMMIT") throw new Error("The transaction went on past a failed statement.");
    },
    end: () => (open = false),
  };
}

/** Statements that are sent in one turn of the event loop share one write, and run in that order. */
function sendOn(session: pg.PoolClient, statement: pg.QueryConfig): Promise<pg.QueryResult> {
  const { stream } = session.connection;
  stream.cork();
  process.nextTick(() => stream.uncork());
  return session.query(statement);
}
