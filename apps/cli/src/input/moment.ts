import { createRequire } from "node:module";
import type * as luxon from "luxon";
import type { Reader } from "./options.js";

const IN_UTC = { zone: "utc", locale: "en-US" };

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

export const moment: Reader<string> = {
  expected:
    "a date such as 2024-03-01, 2024-03-01 10:00 (UTC) or 2024-03-01T10:00+01:00 (01/02/2024 is ambiguous)",
  read(text) {
    for (const reading of readingsOf(text.trim()))
      if (reading.isValid) return reading.toISO() ?? undefined;
    return undefined;
  },
};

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
