import { findPii, maskPii, type PiiKind, type PiiSpan } from "@memhub/text";
import { escapeRegExp } from "es-toolkit";
import type { Caller } from "./actors.js";
import { seesPersonalData } from "./rights.js";

/** One piece of personal data in one of a memory's fields. */
export interface Personal extends PiiSpan {
  field: string;
  value: string;
}

/** Rebuilds a JSON value with each of its texts, keys and long numbers passed through `edit`. */
export function mapTexts<Value>(value: Value, edit: (text: string) => string): Value {
  if (typeof value === "string") return edit(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, edit)) as Value;
  if (typeof value === "number" && value >= 1e8) {
    const edited = edit(String(value));
    return (edited === String(value) ? value : edited) as Value;
  }
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, item]) => [edit(key), mapTexts(item, edit)]);
  return Object.fromEntries(entries) as Value;
}

export function findPersonal(fields: object): Personal[] {
  const found: Personal[] = [];
  for (const [field, value] of Object.entries(fields)) {
    mapTexts(value, (text) => {
      for (const span of findPii(text)) {
        found.push({ ...span, field, value: text.slice(span.start, span.end) });
      }
      return text;
    });
  }
  return found;
}

/** Replaces personal data, by default of every kind, in a text or throughout a JSON value. */
export function masked<Value>(value: Value, masks: (kind: PiiKind) => boolean = () => true): Value {
  return mapTexts(value, (text) =>
    maskPii(
      text,
      findPii(text).filter(({ kind }) => masks(kind)),
    ),
  );
}

type Known = readonly Pick<Personal, "kind" | "value">[];

/** Masks, in any case, what was found elsewhere in a memory: a tag or a label has no cue of its own. */
export function maskedAgain<Value>(value: Value, found: Known): Value {
  if (found.length === 0) return value;
  const find = finderOfKnown(found);
  return mapTexts(value, (text) => maskPii(text, find(text)));
}

/** Finds these values, and the parts of these names, wherever they stand alone. */
export function finderOfKnown(found: Known): (text: string) => PiiSpan[] {
  const kinds = new Map<string, PiiKind>();
  for (const { kind, value: whole } of found) {
    const names = kind === "PERSON" ? whole.split(" ").filter((name) => name.length > 2) : [];
    for (const each of [whole, ...names]) kinds.set(each.toLowerCase(), kind);
  }
  if (kinds.size === 0) return () => [];
  const literals = [...kinds.keys()].toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const alone = new RegExp(`(?<![a-zà-ž0-9])(?:${literals.join("|")})(?![a-zà-ž0-9])`, "gi");
  return (text) =>
    [...text.matchAll(alone)].map(({ 0: match, index }) => ({
      kind: kinds.get(match.toLowerCase()) ?? "PERSON",
      start: index,
      end: index + match.length,
    }));
}

/** A name found by its cue in one sentence is still a name where it stands alone. */
export function isPersonal(name: string, found: readonly Pick<Personal, "value">[]): boolean {
  const folded = name.toLowerCase();
  return found.some(({ value }) => {
    const known = value.toLowerCase();
    return known.includes(folded) || folded.includes(known);
  });
}

/** Free text, such as a reason, as this caller may see it. */
export function textFor<Text extends string | null>(caller: Caller, text: Text): Text {
  return seesPersonalData(caller) ? text : masked(text);
}
