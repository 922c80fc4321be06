import pg from "pg";
import { Prisma } from "./generated/client.js";

export type Sql = Prisma.Sql;

/** A fragment of SQL whose interpolated values are sent as parameters. */
export const sql: typeof Prisma.sql = Prisma.sql;

/** A table alias or other name written in the source. Never pass it users' text. */
export const raw: typeof Prisma.raw = Prisma.raw;

/** A quoted string, for the places where PostgreSQL takes no parameter. */
export function literal(text: string): Sql {
  return raw(pg.escapeLiteral(text));
}

const enclosed = new WeakSet<Sql>();

/** Conditions that differ only by a `TRUE` among them come out as the same text. */
export function allOf(conditions: readonly Sql[]): Sql {
  const [first = sql`TRUE`, ...more] = conditions.filter(
    ({ strings }) => strings[0] !== "TRUE" || strings.length > 1,
  );
  if (more.length === 0 && enclosed.has(first)) return first;
  const all = Prisma.join([first, ...more], ") AND (", "((", "))");
  enclosed.add(all);
  return all;
}

export function anyOf(conditions: readonly Sql[]): Sql {
  return conditions.length > 0 ? Prisma.join(conditions, ") OR (", "((", "))") : sql`FALSE`;
}
