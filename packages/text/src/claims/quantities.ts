import { FREQUENCIES, MULTIPLIERS, NUMBER_WORDS, UNITS, type Unit } from "./words/units.js";

export interface Quantity {
  /** "count" for a bare number; otherwise what is measured, such as "duration" or "clock". */
  dimension: string;
  /** In the dimension's base unit. */
  amount: number;
  unitSize: number;
}

export interface Reading {
  quantity: Quantity;
  /** How many words it took. */
  length: number;
}

const COUNT: Unit = { dimension: "count", size: 1 };
const NUMERAL = /^([$€£])?(-?\d+(?:[.,]\d+)*)(?:st|nd|rd|th)?-?(\p{L}*)$/u;
const VERSION = /^\d+\.\d+\.\d+$/;
const CLOCK = /^(\d{1,2})(?::(\d\d))?(am|pm)?$/;
// A month is 28 to 31 days and a gigabyte 1,000 or 1,024 megabytes.
const CONVERSION_SLACK = 0.08;

/** Reads the quantity that starts at `words[at]`, if one does. */
export function readQuantity(words: readonly string[], at: number): Reading | null {
  return readClock(words, at) ?? readFrequency(words, at) ?? readMeasure(words, at);
}

export function sameQuantity(a: Quantity, b: Quantity): boolean {
  if (a.dimension !== b.dimension) return false;
  const slack = a.unitSize === b.unitSize ? 0 : CONVERSION_SLACK;
  return Math.abs(a.amount - b.amount) <= slack * Math.abs(a.amount);
}

function readClock(words: readonly string[], at: number): Reading | null {
  const [, hours, minutes, attached] = CLOCK.exec(words[at] ?? "") ?? [];
  if (hours !== undefined && words[at + 1] === "点") {
    return { quantity: { dimension: "clock", amount: Number(hours) * 60, unitSize: 1 }, length: 2 };
  }
  const detached = /^[ap]\.?m$/.test(words[at + 1] ?? "") ? words[at + 1] : undefined;
  const half = attached ?? detached;
  if (hours === undefined || (minutes ?? half) === undefined) return null;
  const hour = half ? (Number(hours) % 12) + (half.startsWith("p") ? 12 : 0) : Number(hours);
  const quantity = { dimension: "clock", amount: hour * 60 + Number(minutes ?? 0), unitSize: 1 };
  return { quantity, length: detached ? 2 : 1 };
}

function readFrequency(words: readonly string[], at: number): Reading | null {
  const word = words[at] ?? "";
  const unit = /^(?:an?|every|uma?)$/.test(word) ? UNITS.get(words[at + 1] ?? "") : undefined;
  // "A second region" is no duration.
  const spelled = unit?.dimension === "duration" && words[at + 1] !== "second";
  const amount = spelled ? unit.size : FREQUENCIES.get(word);
  if (amount === undefined) return null;
  return { quantity: { dimension: "duration", amount, unitSize: amount }, length: spelled ? 2 : 1 };
}

function readMeasure(words: readonly string[], at: number): Reading | null {
  const word = words[at] ?? "";
  const [, currency = "", digits, suffix = ""] = NUMERAL.exec(word) ?? [];
  const number = digits === undefined ? NUMBER_WORDS.get(word) : parseNumber(digits);
  if (number === undefined || Number.isNaN(number)) return null;
  if (suffix && !UNITS.has(suffix) && !MULTIPLIERS.has(suffix)) return null;

  let next = at + 1;
  const multiplier = MULTIPLIERS.get(suffix) ?? MULTIPLIERS.get(words[next] ?? "") ?? 1;
  if (MULTIPLIERS.has(words[next] ?? "")) next++;
  const attachedUnit = UNITS.get(currency) ?? UNITS.get(suffix);
  const unit = attachedUnit ?? UNITS.get(words[next] ?? "") ?? COUNT;
  if (!attachedUnit && unit !== COUNT) next++;

  const amount = number * multiplier * unit.size;
  const quantity = { dimension: unit.dimension, amount, unitSize: unit.size };
  return { quantity: unit === COUNT ? asRate(quantity, words, next) : quantity, length: next - at };
}

/** Looks past the noun, so that "100 requests per second" equals "6,000 requests per minute". */
function asRate(count: Quantity, words: readonly string[], next: number): Quantity {
  const per = words.slice(next, next + 2).findIndex((word) => /^(?:per|por|a|an)$/.test(word));
  const period = per < 0 ? undefined : UNITS.get(words[next + per + 1] ?? "");
  if (period?.dimension !== "duration") return count;
  return { dimension: "rate", amount: count.amount / period.size, unitSize: 1 / period.size };
}

function parseNumber(digits: string): number {
  if (VERSION.test(digits)) return Number.parseFloat(digits);
  return Number(digits.replace(/,(?=\d{3}(?!\d))/g, "").replace(",", "."));
}
