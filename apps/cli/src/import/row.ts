import type { MemoryType, RememberInput, Scope } from "@memhub/client";
import { z } from "zod";
import { badInput } from "../failure.js";
import { folded, scope, trust, writableType } from "../input/choices.js";
import { fieldOf, label } from "../input/fields.js";
import { localMoment, moment } from "../input/moment.js";
import { fraction } from "../input/numbers.js";
import { fromCaura } from "./formats/caura.js";
import type { Origin, Translation } from "./formats/format.js";
import { fromMcpMemory } from "./formats/mcp-memory.js";
import { fromMem0 } from "./formats/mem0.js";
import {
  audienceLimit,
  audienceNamed,
  fieldsOf,
  isGiven,
  isObject,
  retiredBy,
  type Fields,
} from "./marks.js";

export interface Row extends Origin {
  id?: string;
  input: RememberInput;
  /** The widest audience that the row allows, and the field that says so. */
  limit?: { scope: Scope; field: string };
  /** The fleet whose team memory it was in Caura. */
  homeFleet?: string;
  /** The field that says that it no longer holds. */
  retired?: string;
  /** The ids of the rows that it replaces. */
  replaces: string[];
}

const commaSeparated = z.string().transform((list) => list.split(",").filter((tag) => tag.trim()));

const optionalFields = {
  type: fieldOf(writableType),
  scope: fieldOf({ ...scope, read: (word) => scope.read(word) ?? narrowScope(word) }),
  fleet: label,
  minTrust: fieldOf(trust),
  key: label,
  project: label,
  thread: label,
  endUser: label,
  role: z
    .string()
    .toUpperCase()
    .pipe(z.enum(["USER", "ASSISTANT", "TOOL", "SYSTEM"])),
  speaker: label,
  source: label,
  title: label,
  tags: z.union([z.array(label), commaSeparated], "must be a list of text"),
  importance: fieldOf(fraction),
  metadata: z.unknown(),
  occurredAt: fieldOf(localMoment),
  expiresAt: fieldOf(moment),
  idempotencyKey: label,
  id: label,
} satisfies Partial<Record<keyof RememberInput | "id", z.ZodType>>;

const row = z
  .object(optionalFields)
  .partial()
  .extend({ content: z.string("must be given, as text") });
type Field = keyof typeof row.shape;
const FIELDS = new Map(Object.keys(row.shape).map((field) => [folded(field), field]));

/** What Caura, Mem0 and others call a field. A value that doesn't fit it stays in the metadata. */
const OTHER_NAMES: Partial<Record<Field, string[]>> = {
  content: ["memory", "text", "fact", "pagecontent", "body", "note", "data"],
  id: ["uuid", "memoryid"],
  type: ["memorytype"],
  tags: ["categories", "labels"],
  importance: ["weight"],
  source: ["sourceuri"],
  thread: ["runid"],
  endUser: ["userid", "enduserid"],
  speaker: ["actorid"],
  occurredAt: ["tsvalidstart", "validat", "createdat", "timestamp", "date"],
  expiresAt: ["tsvalidend", "invalidat", "expirationdate"],
};

const END_USER_NAMES = ["userid", "enduser", "enduserid"];

const CAURA_TYPES = new Map<unknown, MemoryType>([
  ["semantic", "FACT"],
  ["intention", "PLAN"],
  ["commitment", "TASK"],
  ["cancellation", "EPISODE"],
]);

/** Another system's word may narrow the audience, but "shared" or "public" can't widen it. */
function narrowScope(word: string): Scope | undefined {
  const named = audienceNamed(word);
  return named === "ORG" && folded(word) !== "scopeorg" ? undefined : named;
}

/** One record is one row, except for an entity with several observations. */
export function readRows(record: unknown, head: () => unknown): Row[] {
  if (typeof record === "string") return [readRow({ content: record })];
  if (!isObject(record)) throw badInput("A row must be a JSON object.");
  const rows = fromCaura(record, head) ?? fromMem0(record, head) ?? fromMcpMemory(record, head);
  return rows?.map(readTranslation) ?? [readRow(record)];
}

function readTranslation({ record, skipped, stated, ...origin }: Translation): Row {
  const read = { ...readRow(record), ...origin };
  Object.assign(read.input, stated);
  // A format that has statuses says itself which rows are out of use.
  if (origin.isPast === undefined) return { ...read, retired: skipped ?? read.retired };
  const { expiresAt, ...input } = read.input;
  const homeFleet = label.safeParse(fieldsOf(record).get("fleetid")).data;
  const own = { ...read, homeFleet, retired: skipped, replaces: [] };
  if (!expiresAt || new Date(expiresAt).getTime() > Date.now()) return own;
  const metadata = { ...(input.metadata as object), expiredAt: expiresAt };
  return { ...own, isPast: true, input: { ...input, metadata } };
}

/** Fields that a memory doesn't have are kept in its metadata. */
function readRow(record: Record<string, unknown>): Row {
  const known = new Map<string, unknown>();
  const others = new Map<string, unknown>();
  for (const [key, value] of Object.entries(record)) {
    const field = FIELDS.get(folded(key));
    const isForeignWord =
      (field === "type" || field === "role") &&
      isGiven(value) &&
      !optionalFields[field].safeParse(value).success;
    if (value === undefined) continue;
    // An export that lost a customer's id would otherwise share their words with all the others.
    if (END_USER_NAMES.includes(folded(key)) && typeof value === "string" && !value.trim())
      throw badInput(`${key} is blank. Give the end user's id, or null if it is about nobody.`);
    if (!field || isForeignWord) others.set(key, value);
    else if (known.has(field)) throw badInput(`${field} is given twice. Keep one.`);
    else if (value !== null && value !== "") known.set(field, value);
  }
  const foreign = fieldsOf(Object.fromEntries(others));
  const ownExpiry = known.has("expiresAt");
  adoptOtherNames(known, others);

  const parsed = row.safeParse(Object.fromEntries(known));
  if (!parsed.success) {
    throw badInput(
      parsed.error.issues.map(({ path, message }) => `${path.join(".")} ${message}.`).join(" "),
    );
  }
  const { id, metadata, ...input } = parsed.data;
  if (id && input.source) others.set("id", id);
  const given = isObject(metadata) ? metadata : metadata !== undefined && { metadata };
  const inner = fieldsOf(metadata);
  const hasEnded = !ownExpiry && input.expiresAt && Date.parse(input.expiresAt) <= Date.now();
  const limits = [foreign, inner].map(audienceLimit);
  const homeFleet = label.safeParse(foreign.get("fleetid")).data;
  return {
    id,
    input: { source: id, ...input, metadata: { ...Object.fromEntries(others), ...given } },
    limit:
      limits.find((limit) => limit?.scope === "AGENT") ??
      (input.endUser ? undefined : endUserLimit(foreign)) ??
      (input.endUser || input.scope ? undefined : endUserLimit(inner)) ??
      limits.find(Boolean),
    homeFleet: audienceNamed(foreign.get("visibility")) === "ORG" ? undefined : homeFleet,
    retired: retiredBy(foreign) ?? (hasEnded ? `it ended on ${input.expiresAt}` : undefined),
    replaces: [foreign.get("supersedes"), foreign.get("supersedesid")]
      .flat()
      .flatMap((each) => label.safeParse(each).data ?? []),
  };
}

function adoptOtherNames(known: Map<string, unknown>, others: Map<string, unknown>): void {
  for (const [field, names] of Object.entries(OTHER_NAMES)) {
    for (const name of names) {
      const key = [...others.keys()].find((each) => folded(each) === name);
      if (known.has(field) || key === undefined) continue;
      const given = others.get(key);
      const value = (field === "type" && CAURA_TYPES.get(given)) || given;
      if (!isGiven(value) || !row.shape[field as Field].safeParse(value).success) continue;
      known.set(field, value);
      others.delete(key);
    }
  }
}

/** A row about one user, who isn't named so that it can be theirs, mustn't reach all the others. */
function endUserLimit(fields: Fields): Row["limit"] {
  const field = END_USER_NAMES.find((name) => fields.has(name));
  return field ? { scope: "AGENT", field: "it is about one user" } : undefined;
}
