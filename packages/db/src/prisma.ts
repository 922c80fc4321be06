import { PrismaPg } from "@prisma/adapter-pg";
import PQueue from "p-queue";
import type pg from "pg";
import { serverFaultIn } from "./errors.js";
import { Prisma, PrismaClient } from "./generated/client.js";
import {
  APPLY_SETTINGS,
  IGNORED_A_FAILURE,
  Statements,
  type OnStage,
  type Scope,
  type SqlTx,
} from "./transaction.js";

type Models = Pick<Prisma.TransactionClient, Uncapitalize<Prisma.ModelName>>;

/** A transaction that takes SQL and Prisma's models. */
export type Tx = SqlTx & Models;

/** Work on all of a tenant. A `snapshot` sees every table as of one moment. */
export type WholeTenant = "snapshot" | "change";

export type Terms = Scope & { whole?: WholeTenant };

const MODELS = Object.keys(Prisma.ModelName).map(
  (name) => name.replace(/^./, (first) => first.toLowerCase()) as keyof Models,
);
/** An archive moves at the pace of its reader. */
const LONG_PAUSES = { idle_in_transaction_session_timeout: "1h" };
const A_DAY_MS = 86_400_000;

export function openPrisma(pool: pg.Pool): PrismaClient {
  return new PrismaClient({
    adapter: new PrismaPg(pool),
    errorFormat: "minimal",
    // The pool and PostgreSQL have their own time limits.
    transactionOptions: { maxWait: A_DAY_MS, timeout: A_DAY_MS },
  });
}

export function prismaTransaction<T>(
  prisma: PrismaClient,
  terms: Terms,
  given: Record<string, string>,
  work: (tx: Tx) => Promise<T>,
  onStage: OnStage,
): Promise<T> {
  const statements = new Statements();
  // Prisma doesn't promise an order for statements that overlap, and a posted one must keep its place.
  const queue = new PQueue({ concurrency: 1 });
  let failed = false;
  queue.on("error", (error) => (failed ||= serverFaultIn(error) !== null));

  const inOrder = prisma.$extends({
    query: {
      $allModels: {
        $allOperations: ({ args, query }) => statements.run(() => queue.add(() => query(args))),
      },
    },
  });
  return inOrder.$transaction(
    async (client) => {
      const settings = JSON.stringify({ ...given, ...(terms.whole && LONG_PAUSES) });
      await client.$executeRawUnsafe(APPLY_SETTINGS, settings);
      const tx = statements.through({
        query: async (text, values) =>
          (await queue.add(() => client.$queryRawUnsafe<Row[]>(text, ...values))).map(convertRow),
        execute: (text, values) => queue.add(() => client.$executeRawUnsafe(text, ...values)),
      });
      // Prisma builds a model when it is first read, and building them all takes a millisecond.
      for (const model of MODELS) Object.defineProperty(tx, model, { get: () => client[model] });

      onStage("working");
      const result = await work(tx as Tx).finally(() => {
        statements.end();
        return queue.onIdle();
      });
      await statements.afterPosted(Promise.resolve());
      if (failed) throw new Error(IGNORED_A_FAILURE);
      onStage("committing");
      return result;
    },
    terms.whole === "snapshot" ? { isolationLevel: "RepeatableRead" } : {},
  );
}

type Row = Record<string, unknown>;

/** The same SQL runs in both kinds of transaction, so its rows must hold the types that `pg` gives. */
function convertRow(row: Row): Row {
  for (const column of Object.keys(row)) row[column] = convert(row[column]);
  return row;
}

function convert(value: unknown): unknown {
  if (value instanceof Prisma.Decimal) return value.toNumber();
  if (value instanceof Uint8Array) return Buffer.from(value);
  return Array.isArray(value) ? value.map(convert) : value;
}
