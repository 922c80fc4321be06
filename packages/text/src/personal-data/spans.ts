import type { Span } from "./kinds.js";

/** Stands in for text that is already accounted for. No rule takes it for a letter or a space. */
export const BLANK: string = "\uFFFC";

/**
 * Latin, Greek and Cyrillic, for a character class. `\p{L}` is several times slower to compile, and
 * takes in Chinese, which puts no space between a sentence and a value.
 */
export const LETTERS: string = "A-Za-zÀ-ÖØ-öø-ɏΆ-ӿḀ-ỿ\\u0300-\\u036f";

/** The text around a match. It is short, so that judging a match takes constant time. */
export interface Surroundings {
  before: string;
  after: string;
}

export function around(text: string, { start, end }: Span): Surroundings {
  return { before: text.slice(Math.max(0, start - 48), start), after: text.slice(end, end + 48) };
}

export function findSpans(
  text: string,
  pattern: RegExp,
  accepts: (value: string, surroundings: Surroundings) => boolean = () => true,
): Span[] {
  const spans: Span[] = [];
  for (const match of text.matchAll(pattern)) {
    const span = { start: match.index, end: match.index + match[0].length };
    if (accepts(match[0], around(text, span))) spans.push(span);
  }
  return spans;
}

/** Sorts spans and joins those that overlap. */
export function union(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** Blanks sorted spans that don't overlap, keeping every offset. */
export function blank(text: string, spans: Span[]): string {
  let blanked = "";
  for (const { start, end } of spans) {
    blanked += text.slice(blanked.length, start) + BLANK.repeat(end - start);
  }
  return blanked + text.slice(blanked.length);
}
