import type { ParsedComponents, ParsedResult } from "chrono-node";
import { casual as english } from "chrono-node/en";
import { isEnglish } from "./asked-terms.js";

const DAY_MS = 24 * 3600 * 1000;
const CHARACTERS_READ = 1_000;
/** People tell of things in the days after them, and a day in their zone isn't the day in UTC. */
const MARGIN_MS = { before: DAY_MS / 2, after: 7 * DAY_MS };
const NEAR = 0.5;
/** "Checkout is down today" tells when it is asked, more than when the answer was written. */
const IN_PASSING = 0.25;

const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/;
/** "2/3" is seldom a day, and "sat" and "sun" are seldom weekdays. */
const DOUBTFUL = /^(?:\d+\/\d+|[a-z]{3})$/;
const LANGUAGES = ["de", "es", "fi", "fr", "it", "ja", "nl", "pt", "ru", "sv", "uk", "zh"] as const;

/** Days, months or years that a question names, in milliseconds since the epoch. */
export interface Period {
  from: number;
  until: number;
  /** It came without a year, so it stands for every year's. */
  yearly: boolean;
  /** From 0 to 1: how surely the question is about that time. */
  weight: number;
}

export async function periodsIn(question: string, now: Date): Promise<Period[]> {
  const text = question.slice(0, CHARACTERS_READ);
  const dates = english.parse(text, { instant: now, timezone: 0 }).filter(namesDay);
  const missedYear = YEAR.test(text) && !dates.some((date) => YEAR.test(date.text));
  const foreign = missedYear && !isEnglish(text) ? await inOtherLanguages(text) : [];
  return (foreign.length > 0 ? foreign : dates).map((date) => periodOf(date, now));
}

/** From 0 to 1: how well a moment fits any of the periods. */
export function fitOf(moment: Date, periods: readonly Period[]): number {
  const fits = periods.map(({ from, until, yearly, weight }) => {
    const at = yearly ? new Date(moment).setUTCFullYear(new Date(from).getUTCFullYear()) : +moment;
    if (at >= from && at < until) return weight;
    return at >= from - MARGIN_MS.before && at < until + MARGIN_MS.after ? weight * NEAR : 0;
  });
  return Math.max(0, ...fits);
}

export function tellsTime(text: string): boolean {
  return english.parse(text.slice(0, CHARACTERS_READ)).length > 0;
}

/** Not "now", "at 3pm" or "for half an hour". */
function namesDay(date: ParsedResult): boolean {
  const { start, text } = date;
  if (DOUBTFUL.test(text) || start.isCertain("millisecond")) return false;
  return (["weekday", "month", "year"] as const).some((unit) => start.isCertain(unit));
}

/** Only dates with a year: one language's short words are another's months and weekdays. */
async function inOtherLanguages(text: string): Promise<ParsedResult[]> {
  const chrono = await import("chrono-node");
  return LANGUAGES.flatMap((language) => chrono[language].parse(text)).filter(
    (date) => YEAR.test(date.text) && date.start.isCertain("month"),
  );
}

function periodOf({ start, end, text }: ParsedResult, now: Date): Period {
  const hasYear = YEAR.test(text);
  const yearly = !hasYear && start.isCertain("month") && !start.isCertain("year");
  const from = startOf(start, 0);
  // "On Friday" looks back, though the next Friday may be nearer.
  const back = !start.isCertain("month") && from > now.getTime() ? 7 * DAY_MS : 0;
  return {
    from: from - back,
    until: startOf(end ?? start, 1) - back,
    yearly,
    weight: hasYear || (yearly && start.isCertain("day")) ? 1 : IN_PASSING,
  };
}

/** The start of the day, month or year that was named, or of one that many later. */
function startOf(date: ParsedComponents, later: number): number {
  const year = date.get("year") ?? 0;
  const month = (date.get("month") ?? 1) - 1;
  if (date.isCertain("day") || date.isCertain("weekday")) {
    return Date.UTC(year, month, (date.get("day") ?? 1) + later);
  }
  return date.isCertain("month") ? Date.UTC(year, month + later) : Date.UTC(year + later, 0);
}
