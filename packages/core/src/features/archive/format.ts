import { z } from "zod";
import { id, name } from "../../kernel/input.js";

// An archive is JSON Lines in gzip: a header, each table's heading followed by its rows as arrays,
// and a seal over every line before it. docs/operations.md specifies it.

export const FORMAT = "memhub-archive";
export const VERSION = 1;

export const header = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  exportedAt: z.iso.datetime(),
  tenant: z.object({ id, name, createdAt: z.iso.datetime() }),
});
export type Header = z.output<typeof header>;

export const heading = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
export type Heading = z.output<typeof heading>;

export const seal = z.object({ sha256: z.string() });
export type Seal = z.output<typeof seal>;

/** Rows travel between the file and the database in batches of about this size. */
export const BATCH_CHARACTERS = 2_000_000;
