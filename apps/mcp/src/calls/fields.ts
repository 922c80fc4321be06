import { DateTime } from "luxon";
import { z } from "zod";

export const text = z.string().optional();
export const texts = z.array(z.string()).optional();
export const flag = z.boolean().optional();
export const share = z.number().min(0).max(1).optional();
export const scope = z.enum(["AGENT", "TEAM", "ORG"]);
export const limit = z.int().min(1).max(100).optional();
export const tokenBudget = z.int().min(200).max(100_000).optional().describe("Caps the result");

const IN_UTC = { zone: "utc", setZone: true };

/** A date with no offset is UTC, as on the command line. An offset is kept: it tells the day meant. */
export const moment = z.string().transform((given, context) => {
  const date = given.trim();
  const readings = [DateTime.fromISO(date, IN_UTC), DateTime.fromSQL(date, IN_UTC)];
  const read = readings.find((each) => each.isValid);
  // Luxon would also take a bare year, or a time of day, for a moment.
  if (read && /^\d{4}-\d\d-\d\d/.test(date)) return read.toISO();
  context.addIssue({ code: "custom", message: "must be a date such as 2026-03-01T09:30:00Z" });
  return z.NEVER;
});

/** docs/mcp.md has the fields of these. Spelling them out for each tool would double the list. */
export const record = z.custom<object>().meta({ type: "object" });
export const records = z.custom<object[]>().meta({ type: "array" });
