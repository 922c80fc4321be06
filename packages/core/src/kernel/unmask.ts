import { findPii, maskPii, PII_KINDS, type PiiSpan } from "@memhub/text";
import { groupBy, isEqual, isPlainObject, uniq } from "es-toolkit";
import { HubError } from "./errors.js";
import { mapTexts, type Personal } from "./personal-data.js";

// Someone who is shown a text masked sends its markers back with their edit. Each marker stands for
// the value that it hid. Where it can't be told which that is, the edit is refused.

const MARKER = new RegExp(String.raw`\[(?:${PII_KINDS.join("|")})\]`, "g");
const SENTENCE_END = /(?<=\n|[.!?] )/;
/** Changed sentences with markers, times those that were shown. */
const MOST_COMPARISONS = 1_000_000;

interface Hidden {
  marker: string;
  value: string;
}

interface Sentence {
  text: string;
  words: Set<string>;
  hidden: Hidden[];
}

export interface Masking {
  /** The input field, for a refusal. */
  field: string;
  /** What is hidden anywhere in the record, for a marker that was moved from another field. */
  elsewhere: readonly Pick<Personal, "kind" | "value">[];
  /** What was masked in a stored text. By default, all that is found in it. */
  spansIn?: (text: string) => readonly PiiSpan[];
}

/** An edited text or JSON value, with what its markers stand for in the stored one. */
export function unmasked<Value>(edited: Value, stored: unknown, masking: Masking): Value {
  if (!JSON.stringify(edited)?.match(MARKER)) return edited;
  const shownAs = (item: unknown): unknown => shownValue(item, masking);
  if (isEqual(edited, shownAs(stored))) return stored as Value;
  if (typeof edited === "string") {
    return unmaskedText(edited, typeof stored === "string" ? stored : "", masking) as Value;
  }
  if (Array.isArray(edited)) {
    const items: unknown[] = Array.isArray(stored) ? stored : [];
    const shown = items.map(shownAs);
    return edited.map((item: unknown, place) => {
      const same = (each: unknown): boolean => isEqual(each, item);
      const alike = items.filter((_, at) => same(shown[at]));
      const kept = edited.filter(same).length === alike.length;
      if (kept) return alike[edited.slice(0, place).filter(same).length];
      const inPlace =
        alike.length === 0 &&
        edited.length === items.length &&
        edited.every((other, at) => at === place || isEqual(other, shown[at]));
      return unmasked(item, inPlace ? items[place] : undefined, masking);
    }) as Value;
  }
  const members = isPlainObject(stored) ? stored : {};
  const entries = Object.entries(edited as object).map(([shownKey, member]) => {
    const keys = Object.keys(members).filter((key) => shownAs(key) === shownKey);
    const key = keys.length === 1 ? (keys[0] as string) : unmasked(shownKey, undefined, masking);
    return [key, unmasked(member, members[key], masking)];
  });
  return Object.fromEntries(entries) as Value;
}

function shownValue(stored: unknown, { spansIn = findPii }: Masking): unknown {
  return mapTexts(stored, (text) => maskPii(text, spansIn(text)));
}

function unmaskedText(edited: string, stored: string, masking: Masking): string {
  const { text, hidden } = withMarkers(stored, (masking.spansIn ?? findPii)(stored));
  const rest = [...hidden];
  const shown = sentencesOf(text).filter(hasMarkers);
  for (const sentence of shown) sentence.hidden = rest.splice(0, sentence.hidden.length);

  const sentences = sentencesOf(edited);
  for (const [sources, heirs] of bySource(sentences.filter(hasMarkers), shown, masking)) {
    const [had, wanted] = [sources, heirs].map((each) => each.flatMap((one) => one.hidden)) as [
      Hidden[],
      Hidden[],
    ];
    for (const marker of uniq(wanted.map((each) => each.marker))) {
      const gaps = wanted.filter((each) => each.marker === marker);
      const values = valuesOf(had, marker);
      const inOrder = values.length === gaps.length;
      const pool = values.length > gaps.length ? values : valuesOf(hidden, marker);
      gaps.forEach((gap, place) => {
        gap.value = (inOrder ? values[place] : undefined) ?? onlyValue(pool, marker, masking);
      });
    }
  }
  const values = sentences.flatMap((sentence) => sentence.hidden);
  return edited.replace(MARKER, (marker) => values.shift()?.value ?? marker);
}

/** The text as it was shown. A marker that is itself stored, under a masking policy, hides itself. */
function withMarkers(
  stored: string,
  spans: readonly PiiSpan[],
): { text: string; hidden: Hidden[] } {
  const hidden: Hidden[] = [];
  let position = 0;
  for (const { kind, start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= position) {
      hidden.push(...markersIn(stored.slice(position, start)), {
        marker: `[${kind}]`,
        value: stored.slice(start, end),
      });
    } else (hidden.at(-1) as Hidden).value += stored.slice(position, Math.max(position, end));
    position = Math.max(position, end);
  }
  return {
    text: maskPii(stored, spans),
    hidden: [...hidden, ...markersIn(stored.slice(position))],
  };
}

function markersIn(text: string): Hidden[] {
  return (text.match(MARKER) ?? []).map((marker) => ({ marker, value: marker }));
}

function sentencesOf(whole: string): Sentence[] {
  return whole.split(SENTENCE_END).map((text) => ({
    text: text.trim(),
    words: new Set(text.toLowerCase().match(/\p{L}+|\d+(?![.)] )/gu)),
    hidden: markersIn(text),
  }));
}

function hasMarkers({ hidden }: Sentence): boolean {
  return hidden.length > 0;
}

/** Groups edited sentences by the shown ones that they are most like. */
function bySource(
  edited: Sentence[],
  shown: Sentence[],
  masking: Masking,
): [Sentence[], Sentence[]][] {
  const unchanged = groupBy(shown, ({ text }) => ` ${text}`);
  const groups = new Map<Sentence | undefined, [Sentence[], Sentence[]]>();
  const kept = new Set(edited.map(({ text }) => text));
  const gone = shown.filter(({ text }) => !kept.has(text));
  const candidates = gone.length > 0 ? gone : shown;
  let comparisons = 0;
  for (const sentence of edited) {
    let sources = unchanged[` ${sentence.text}`];
    if (!sources) {
      if ((comparisons += candidates.length) > MOST_COMPARISONS)
        throw unclear("its markers", masking);
      const likeness = candidates.map((each) => sharedWords(sentence, each));
      const best = Math.max(...likeness);
      sources = candidates.filter((_, place) => likeness[place] === best);
    }
    const group = groups.get(sources[0]) ?? [sources, []];
    if (group[0].length !== sources.length) throw unclear("its markers", masking);
    groups.set(sources[0], group);
    group[1].push(sentence);
  }
  return [...groups.values()];
}

function sharedWords({ words: a }: Sentence, { words: b }: Sentence): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared);
}

function valuesOf(hidden: readonly Hidden[], marker: string): string[] {
  return hidden.filter((each) => each.marker === marker).map(({ value }) => value);
}

function onlyValue(near: string[], marker: string, masking: Masking): string {
  const far = masking.elsewhere
    .filter(({ kind }) => `[${kind}]` === marker)
    .map(({ value }) => value);
  const [value = marker, another] = uniq(near.length > 0 ? near : far);
  if (another !== undefined) throw unclear(marker, masking);
  return value;
}

function unclear(what: string, { field }: Masking): HubError {
  return new HubError(
    "BAD_USER_INPUT",
    `${field} was shown to you masked, and the hub can't tell what ${what} should now stand for. Nothing was changed. Keep each marker in its sentence, or write the value out.`,
    { field },
  );
}
