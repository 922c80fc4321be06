import pg from "pg";
import type { Send } from "./models.js";
import { sql, type Sql } from "./sql.js";

/** Prisma's raw queries, sent straight to the driver: its own layers cost more than most queries. */
export interface Statements {
  $queryRaw<Rows = unknown>(text: TemplateStringsArray | Sql, ...values: unknown[]): Promise<Rows>;
  /** Returns how many rows it changed. */
  $executeRaw(text: TemplateStringsArray | Sql, ...values: unknown[]): Promise<number>;
  /** For a statement that a library wrote, with `$1` for its first value. */
  $queryRawUnsafe<Rows = unknown>(text: string, ...values: unknown[]): Promise<Rows>;
}

/** Every session keeps a plan for each name, and filters combine to many texts. */
const MOST_NAMES = 400;
const names = new Map<string, string>();

pg.defaults.parseInputDatesAsUTC = true;
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, BigInt);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
types.setTypeParser(pg.types.builtins.DATE, (day) => new Date(day));
// The session is in UTC, so each ends in "+00".
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, (at) => new Date(`${at.replace(" ", "T")}:00`));

export function statementsThrough(send: Send, prepared: boolean): Statements {
  function run(given: TemplateStringsArray | Sql, more: unknown[]): Promise<pg.QueryResult> {
    const { text, values } = "raw" in given ? sql(given, ...more) : given;
    const name = prepared ? nameOf(text) : undefined;
    return send({ text, values: values.map(asParameter), types, name });
  }
  return {
    $queryRaw: async (text, ...values) => (await run(text, values)).rows as never,
    $executeRaw: async (text, ...values) => (await run(text, values)).rowCount ?? 0,
    $queryRawUnsafe: async (text, ...values) => (await send({ text, values, types })).rows as never,
  };
}

/** A `Float32Array` goes in pgvector's binary form: PGlite takes longer to read digits than to search. */
function asParameter(value: unknown): unknown {
  if (!(value instanceof Float32Array)) return value;
  const bytes = Buffer.alloc(4 + value.byteLength);
  bytes.writeUInt16BE(value.length);
  value.forEach((number, at) => bytes.writeFloatBE(number, 4 + 4 * at));
  return bytes;
}

function nameOf(text: string): string | undefined {
  if (!names.has(text) && names.size < MOST_NAMES) names.set(text, `memhub_${names.size}`);
  return names.get(text);
}
