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

export function allOf(conditions: readonly Sql[]): Sql {
  return conditions.length > 0 ? Prisma.join(conditions, ") AND (", "((", "))") : sql`TRUE`;
}

export function anyOf(conditions: readonly Sql[]): Sql {
  return conditions.length > 0 ? Prisma.join(conditions, ") OR (", "((", "))") : sql`FALSE`;
}
