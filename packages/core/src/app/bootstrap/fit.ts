import { estimateTokens } from "@memhub/models";

export interface Entry<Item> {
  item: Item;
  text: string;
  /** Stands in for a text that would take too much of the budget. */
  shortened?: string | undefined;
}

export interface Section<Item> {
  heading: string;
  entries: Entry<Item>[];
}

export interface Fitted<Item> {
  text: string;
  items: Item[];
  /** Whether anything was left out or shortened. */
  truncated: boolean;
}

/** A text that has a shorter form takes at most this share of the budget. */
const LARGEST_SHARE = 0.25;

/**
 * Fits sections into a budget. Nothing else gets in unless all of `first` did. The other sections
 * then take turns, so that a long one doesn't starve those after it.
 */
export function fit<Item>(
  first: Section<Item>,
  rest: Section<Item>[],
  budget: number,
): Fitted<Item> {
  const taken = new Map<Section<Item>, Entry<Item>[]>(
    [first, ...rest].map((section) => [section, []]),
  );
  let left = budget;
  let truncated = false;

  function take(section: Section<Item>, entry: Entry<Item>): void {
    const kept = taken.get(section) ?? [];
    const cost = (text: string): number =>
      estimateTokens(`${kept.length === 0 ? `${section.heading}\n\n` : ""}${text}\n`);
    const room = entry.shortened ? Math.min(left, budget * LARGEST_SHARE) : left;
    const text = cost(entry.text) <= room ? entry.text : entry.shortened;
    truncated ||= text !== entry.text;
    if (text === undefined || cost(text) > left) return;
    left -= cost(text);
    kept.push({ ...entry, text });
  }

  for (const entry of first.entries) take(first, entry);
  const turns = truncated ? 0 : Math.max(0, ...rest.map(({ entries }) => entries.length));
  for (let turn = 0; turn < turns; turn++) {
    for (const section of rest) {
      const entry = section.entries[turn];
      if (entry) take(section, entry);
    }
  }

  const filled = [...taken].filter(([, entries]) => entries.length > 0);
  return {
    text: filled
      .map(([{ heading }, entries]) => [heading, ...entries.map(({ text }) => text)].join("\n"))
      .join("\n\n"),
    items: filled.flatMap(([, entries]) => entries.map(({ item }) => item)),
    truncated,
  };
}
