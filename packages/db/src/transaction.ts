import { ignore } from "./connection.js";
import { sql, type Sql } from "./sql.js";

/** A transaction that takes SQL only. */
export interface SqlTx {
  $queryRaw<Rows = unknown>(text: TemplateStringsArray | Sql, ...values: unknown[]): Promise<Rows>;
  /** Returns how many rows it changed. */
  $executeRaw(text: TemplateStringsArray | Sql, ...values: unknown[]): Promise<number>;
  /** For a statement that a library wrote, with `$1` for its first value. */
  $queryRawUnsafe<Rows = unknown>(text: string, ...values: unknown[]): Promise<Rows>;
  /**
   * Sends a statement without waiting for it. If the server refuses it, whatever is sent next fails
   * with its error, and so does the commit. `onRows` is called before the transaction returns.
   */
  $post<Row>(statement: Sql, onRows?: (rows: Row[]) => void): void;
}

/** Sends statements to one transaction, in the order in which it is given them. */
export interface Driver {
  query(text: string, values: unknown[]): Promise<unknown[]>;
  execute(text: string, values: unknown[]): Promise<number>;
}

/** Tells how far a transaction has come, which decides what a lost connection means. */
export type OnStage = (stage: "working" | "committing") => void;

/** What row-level security lets a transaction see: one tenant's rows, or the list of tenants. */
export type Scope = { tenantId: string } | { directory: true };

export const IGNORED_A_FAILURE = "The transaction went on past a failed statement.";

/** Takes the settings as JSON. */
export const APPLY_SETTINGS =
  "SELECT count(set_config(key, value, true)) FROM json_each_text($1::json)";

/** What each transaction sets first, for itself only. */
export function settingsFor(scope: Scope): Record<string, string> {
  return {
    role: "memhub_app",
    "memhub.tenant": "tenantId" in scope ? scope.tenantId : "",
    "memhub.directory": "directory" in scope ? "on" : "off",
    // Prisma takes the session to be in UTC.
    timezone: "UTC",
    jit: "off",
    // Plans are made for the largest tenant, and the others must not pay for reading its rows.
    enable_seqscan: "off",
    // This frees the locks of a replica that has vanished.
    idle_in_transaction_session_timeout: "120s",
    // Otherwise a vector index would stop before a filter has let enough rows through.
    "hnsw.iterative_scan": "relaxed_order",
  };
}

/** The statements of one transaction. */
export class Statements {
  #open = true;
  #posted: Promise<unknown>;

  /** `begun` is the transaction's beginning, if that was sent and not waited for. */
  constructor(begun: Promise<unknown> = Promise.resolve()) {
    (this.#posted = begun).catch(ignore);
  }

  async run<T>(send: () => Promise<T>): Promise<T> {
    this.#assertOpen();
    return this.afterPosted(send());
  }

  /** After one failure every statement fails, so the error of a posted one is told first. */
  async afterPosted<T>(answer: Promise<T>): Promise<T> {
    answer.catch(ignore);
    await this.#posted;
    return answer;
  }

  /** Refuses whatever still arrives, which would run in the session's next transaction. */
  end(): void {
    this.#open = false;
  }

  through(driver: Driver): SqlTx {
    const parts = (given: TemplateStringsArray | Sql, more: unknown[]): [string, unknown[]] => {
      const { text, values } = "raw" in given ? sql(given, ...more) : given;
      return [text, values.map(asParameter)];
    };
    const tx: SqlTx = {
      $queryRaw: (text, ...values) => this.run(() => driver.query(...parts(text, values))) as never,
      $executeRaw: (text, ...values) => this.run(() => driver.execute(...parts(text, values))),
      $queryRawUnsafe: (text, ...values) =>
        this.run(() => driver.query(text, values.map(asParameter))) as never,
      $post: (statement, onRows) => {
        this.#assertOpen();
        this.#posted = onRows
          ? tx.$queryRaw<never[]>(statement).then(onRows)
          : tx.$executeRaw(statement);
        this.#posted.catch(ignore);
      },
    };
    return tx;
  }

  #assertOpen(): void {
    if (!this.#open) throw new Error("The transaction has ended.");
  }
}

/** Gives a value the form that `pg` and Prisma both pass on unchanged. */
function asParameter(value: unknown): unknown {
  if (value instanceof Float32Array) return asVector(value);
  return value instanceof Uint8Array ? value : asText(value);
}

function asText(value: unknown): unknown {
  if (value === null || value === undefined) return null;
  if (Array.isArray(value)) return value.map(asText);
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array) return `\\x${Buffer.from(value).toString("hex")}`;
  return typeof value === "object" ? JSON.stringify(value) : (value as string | number).toString();
}

/** pgvector's binary form, because PGlite takes longer to read digits than to search. */
function asVector(vector: Float32Array): Buffer {
  const bytes = Buffer.alloc(4 + vector.byteLength);
  bytes.writeUInt16BE(vector.length);
  vector.forEach((number, at) => bytes.writeFloatBE(number, 4 + 4 * at));
  return bytes;
}
