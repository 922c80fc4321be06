import { IANAZone } from "luxon";
import { z } from "zod";
import { HubError } from "./errors.js";
import { isId } from "./ids.js";
import { LIMITS } from "./limits.js";

type Field<T> = z.ZodType<T, T>;

const HAS_NUL = "contains a NUL character (U+0000); remove it";

/** A client that cuts a text to length may leave half an emoji, which PostgreSQL can't store. */
function wellFormed(value: string): string {
  return value.replaceAll(/\p{Surrogate}/gu, "\uFFFD");
}

function faultIn(value: string): string | null {
  return value.includes("\0") ? HAS_NUL : null;
}

export function text(maximum: number): Field<string> {
  return z
    .string()
    .overwrite(wellFormed)
    .superRefine((value, context) => {
      const tooLong =
        value.length > 2 * maximum ||
        (value.length > maximum && Array.from(value).length > maximum);
      if (tooLong) return context.addIssue({ code: "too_big", origin: "string", maximum });
      const blank = `is blank; give 1 to ${maximum.toLocaleString("en")} characters`;
      const message = value.trim() === "" ? blank : faultIn(value);
      if (message) context.addIssue({ code: "custom", message });
    });
}

/** One trimmed line: a name, a tag or a label. */
export function line(maximum: number): Field<string> {
  return text(maximum)
    .transform((value) => value.trim())
    .refine((value) => !/\p{Cc}/u.test(value), "must be one line without control characters");
}

export const name: Field<string> = line(LIMITS.name);
export const reason: Field<string> = text(LIMITS.reason);
export const id: Field<string> = z.string().refine(isId, "is not an id that the hub gave out");

export const moment: Field<Date> = z
  .date()
  .refine(
    (value) => value.getUTCFullYear() >= 1000 && value.getUTCFullYear() <= 9999,
    "must be in the years 1000 to 9999",
  );

/** A moment that was given with its offset from UTC, in minutes, which tells its day for the writer. */
export type LocalMoment = Date & { utcOffset?: number };

export const timeZone: Field<string> = line(LIMITS.name).refine(
  (value) => IANAZone.isValidZone(value),
  "is not a time zone; give an IANA name such as Europe/Lisbon",
);

export const json: Field<unknown> = z
  .unknown()
  .superRefine((value, context) => {
    const message = faultInJson(value, 0);
    if (message) return context.addIssue({ code: "custom", message });
    if (Buffer.byteLength(JSON.stringify(value) ?? "") > LIMITS.metadataBytes) {
      context.addIssue({ code: "too_big", origin: "json", maximum: LIMITS.metadataBytes });
    }
  })
  .transform(wellFormedJson);

function wellFormedJson(value: unknown): unknown {
  if (typeof value === "string") return wellFormed(value);
  if (Array.isArray(value)) return value.map(wellFormedJson);
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [wellFormed(key), wellFormedJson(member)]),
  );
}

function faultInJson(value: unknown, depth: number): string | null {
  if (typeof value === "string") return faultIn(value);
  if (typeof value === "number" && !Number.isFinite(value)) return "holds a number out of range";
  if (typeof value !== "object" || value === null) return null;
  if (depth >= LIMITS.metadataDepth) return `may be nested at most ${LIMITS.metadataDepth} deep`;
  const keys = Object.keys(value);
  if (new Set(keys.map(wellFormed)).size < keys.length) {
    return "has two keys that differ only in a lone surrogate; rename one";
  }
  for (const [key, member] of Object.entries(value)) {
    const fault = faultIn(key) ?? faultInJson(member, depth + 1);
    if (fault) return fault;
  }
  return null;
}

/** A field for which null says the same as leaving it out. */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined, z.input<Schema> | null>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** The form in which names are compared: `Platform` and `platform` are one fleet. */
export function handleOf(givenName: string): string {
  return givenName.normalize("NFKC").toLowerCase();
}

/** Refuses with the first fault, naming its field and never repeating its value. */
export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: describe });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.join(".") || "input";
  const overLimit = issue?.code === "too_big" && issue.origin !== "number";
  throw new HubError(
    overLimit ? "LIMIT_EXCEEDED" : "BAD_USER_INPUT",
    `${field} ${issue?.message}.`,
    { field },
  );
}

function describe(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "too_big":
      return `${issue.origin === "number" ? "must be" : "may have"} at most ${amount(issue.maximum, issue.origin)}`;
    case "too_small":
      return `${issue.origin === "number" ? "must be" : "needs"} at least ${amount(issue.minimum, issue.origin)}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_type":
      return issue.input == null ? "is required" : `must be of type ${issue.expected}`;
    default:
      return "is not valid";
  }
}

const UNITS: Record<string, string> = { string: "character", array: "item", json: "byte" };

function amount(count: number | bigint, origin: string): string {
  const number = count.toLocaleString("en");
  const unit = UNITS[origin];
  return unit ? `${number} ${unit}${count === 1 ? "" : "s"}` : number;
}
