import pg from "pg";
import { ignore, withSession, type Borrowed } from "./connection.js";
import {
  APPLY_SETTINGS,
  IGNORED_A_FAILURE,
  Statements,
  type Driver,
  type OnStage,
  type SqlTx,
} from "./transaction.js";

export interface RoutineTerms {
  tenantId: string;
  /** It only reads, and sends all its statements at once, so its commit can go out with them. */
  oneRoundTrip?: boolean;
}

interface Routine extends RoutineTerms {
  settings: Record<string, string>;
  limitMs: number;
  keepsStatements: boolean;
}

/** A kept plan outlives the size that its tables had, so it is made anew at times. */
const KEEP_PLANS = { plan_cache_mode: "force_generic_plan" };
const USES_OF_A_PLAN = 500;

const INT8_ARRAY: number = 1016;
const parseInt8Array = pg.types.getTypeParser(INT8_ARRAY) as (text: string) => (string | null)[];
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, BigInt);
types.setTypeParser(INT8_ARRAY, (text) => parseInt8Array(text).map((n) => n && BigInt(n)));
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
types.setTypeParser(pg.types.builtins.DATE, (day) => new Date(day));
// The session is in UTC, so each ends in "+00".
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (at) => new Date(`${at.replace(" ", "T")}:00`));

/** A transaction on `pg` alone, whose statements are prepared and don't wait for each other. */
export function routineTransaction<T>(
  pool: pg.Pool,
  { oneRoundTrip, settings, limitMs, keepsStatements }: Routine,
  work: (tx: SqlTx) => Promise<T>,
  onStage: OnStage,
): Promise<T> {
  return withSession(
    pool,
    async (session) => {
      session.routines += 1;
      const driver = driverOf(session, keepsStatements);
      const discard = session.routines % USES_OF_A_PLAN === 0 ? "; DISCARD PLANS" : "";
      const statements = new Statements(
        Promise.all([
          session.send({ text: `BEGIN${oneRoundTrip ? " READ ONLY" : ""}${discard}` }),
          driver.execute(APPLY_SETTINGS, [JSON.stringify({ ...settings, ...KEEP_PLANS })]),
        ]),
      );
      async function commit(): Promise<void> {
        const { command } = await statements.afterPosted(session.send({ text: "COMMIT" }));
        if (command !== "COMMIT") throw new Error(IGNORED_A_FAILURE);
      }

      onStage("working");
      const working = work(statements.through(driver)).finally(() => statements.end());
      const committed = oneRoundTrip ? commit() : undefined;
      // If a statement fails, its error is the one to tell.
      committed?.catch(ignore);
      const result = await working;
      if (!committed) onStage("committing");
      await (committed ?? commit());
      return result;
    },
    { limitMs },
  );
}

function driverOf(session: Borrowed, prepares: boolean): Driver {
  const send = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
    session.send({ text, values, types, name: prepares ? session.nameOf(text) : undefined });
  return {
    query: async (text, values) => (await send(text, values)).rows,
    execute: async (text, values) => (await send(text, values)).rowCount ?? 0,
  };
}
