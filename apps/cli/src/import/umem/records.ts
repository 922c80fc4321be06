import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Client } from "@memhub/client";
import { z } from "zod";
import { badInput } from "../../failure.js";
import { choiceOf, folded } from "../../input/choices.js";
import { fieldOf, label } from "../../input/fields.js";
import { moment } from "../../input/moment.js";
import { readText } from "../../input/text.js";
import type { Destination } from "../destination.js";
import type { Outcome, Place, Report } from "../report.js";
import { isRefusal } from "../store.js";
import { FILES, type Store } from "./stores.js";

const text = z.string("must be text");
const tags = z.array(text, "must be a list").nullish();
const STATUSES = ["active", "stale", "proposed", "draft"] as const;
const RETIRED = ["archived", "purged", "inactive", "disabled", "ignored"] as const;
const visibility = fieldOf(choiceOf(["private", "shared"])).nullish();

/** Keys are folded, so that their letter case can't make a private record a shared one. */
function foldedKeys(given: unknown): unknown {
  if (!given || typeof given !== "object" || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [folded(key), value]));
}

const details = z.object({
  visibility,
  title: text.nullish(),
  tags,
  evidence: z.array(z.object({ summary: text.nullish() })).nullish(),
});

const record = z.preprocess(
  foldedKeys,
  z.object(
    {
      schemaversion: z.literal([1, "1"], "is from a UMem that this import doesn't know").nullish(),
      id: label,
      content: text.nullish(),
      name: text.nullish(),
      slug: text.nullish(),
      description: text.nullish(),
      scope: fieldOf(choiceOf(["project", "global"])).nullish(),
      status: fieldOf(choiceOf([...STATUSES, ...RETIRED])).nullish(),
      createdat: fieldOf(moment).nullish(),
      tags,
      visibility,
      metadata: z.preprocess(foldedKeys, details).nullish(),
    },
    "must be a JSON object",
  ),
);

export interface UmemRecord extends z.output<typeof record> {
  place: Place;
  isGlobal: boolean;
  isPrivate: boolean;
  /** From `.umem/`, which UMem shares with nobody. */
  isLocal: boolean;
  isRetired: boolean;
}

export interface Importing {
  hub: Client;
  report: Report;
  destinationOf: (
    record: Pick<UmemRecord, "isGlobal" | "isPrivate"> & { isLocal?: boolean },
  ) => Destination;
  /** Counts one item's outcome, or reports why it was refused. */
  attempt(
    place: Place,
    work: () => Promise<Outcome | { skipped: string } | undefined>,
  ): Promise<void>;
}

/** Of records with one id, the first store's counts. A broken line is reported, and passed over. */
export async function readRecords(
  stores: Store[],
  kind: keyof typeof FILES,
  report: Report,
): Promise<UmemRecord[]> {
  const records = new Map<string, UmemRecord>();
  for (const store of stores) {
    for (const name of FILES[kind]) {
      const file = relative(process.cwd(), join(store.folder, name));
      if (!existsSync(file) || (store.only && store.only !== name)) continue;
      let place: Place = { file };
      const attempt = async (read: () => Promise<void> | void): Promise<void> => {
        try {
          await read();
        } catch (error) {
          if (!isRefusal(error)) throw error;
          report.refuse(place, error);
        }
      };
      await attempt(async () => {
        for (const [index, line] of (await readText(file)).split("\n").entries()) {
          if (!line.trim()) continue;
          place = { file, line: index + 1 };
          await attempt(() => {
            const read = classify(parseLine(line), place, store, name);
            if (!records.has(read.id)) records.set(read.id, read);
          });
        }
      });
    }
  }
  return [...records.values()];
}

function parseLine(line: string): z.output<typeof record> {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw badInput("The line isn't JSON. Each record must be on a line of its own.");
  }
  const { data, error } = record.safeParse(json);
  if (data) return data;
  const faults = error.issues.map(
    ({ path, message }) => `${path.join(".") || "A line"} ${message}.`,
  );
  throw badInput(faults.join(" "));
}

function classify(
  read: z.output<typeof record>,
  place: Place,
  store: Store,
  file: string,
): UmemRecord {
  return {
    ...read,
    place,
    isGlobal: read.scope ? read.scope === "global" : store.kind === "global",
    isLocal: store.kind === "local",
    isPrivate:
      file.includes("private_") || [read.visibility, read.metadata?.visibility].includes("private"),
    isRetired: RETIRED.some((status) => status === read.status),
  };
}
