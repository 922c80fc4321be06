import { createRequire } from "node:module";
import type * as luxon from "luxon";
import type { Reader } from "./options.js";

const IN_UTC = { zone: "utc", setZone: true, locale: "en-US" };

/** Only spellings that mean the same to everyone: `01/02/2024` doesn't. */
const DAYS = [
  "yyyy-M-d",
  "yyyy/M/d",
  "d MMM yyyy",
  "d MMMM yyyy",
  "d-MMM-yyyy",
  "MMM d, yyyy",
  "MMMM d, yyyy",
];
const TIMES = ["", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a"];

/** Keeps the offset that was given, which tells the hub on which day something occurred. */
export const localMoment: Reader<string> = {
  expected:
    "a date such as 2024-03-01, 2024-03-01 10:00 (UTC) or 2024-03-01T10:00+01:00 (01/02/2024 is ambiguous)",
  read(text) {
    for (const reading of readingsOf(text.trim()))
      if (reading.isValid) return reading.toISO() ?? undefined;
    return undefined;
  },
};

export const moment: Reader<string> = {
  ...localMoment,
  read(text) {
    const local = localMoment.read(text);
    return local && new Date(local).toISOString();
  },
};

/** None if the machine's setting names no zone that the hub would know. */
export function localTimeZone(): string | undefined {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return timeZone === "Etc/Unknown" ? undefined : timeZone;
}

function* readingsOf(text: string): Generator<luxon.DateTime> {
  // Loaded late, since most runs of a command that takes a date are given none.
  const { DateTime } = createRequire(import.meta.url)("luxon") as typeof luxon;
  // Alone, these two would take a bare year, or a time of day, for a moment.
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    yield DateTime.fromISO(text, IN_UTC);
    yield DateTime.fromSQL(text, IN_UTC);
  }
  yield DateTime.fromRFC2822(text, IN_UTC);
  for (const day of DAYS) {
    for (const time of TIMES) yield DateTime.fromFormat(text, day + time, IN_UTC);
  }
}
