import type { Card } from "./card.js";

export const USUAL_BUDGET = 2_000;
/** For a result's own fields around its list: a receipt, a cursor, the notice. */
export const FRAME_TOKENS = 100;
/** About what an item costs once its text is cut to the shortest. */
export const ITEM_TOKENS = 100;
/** Below this a text says too little to be worth its byline. */
const SHORTEST_TEXT = 160;

interface Worded {
  text: string;
  cut?: true | undefined;
}

/** As the hub counts for a bootstrap. It errs high for prose, and is about right for ids. */
export function tokensIn(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / 3);
}

export function clip<Item extends Worded>(item: Item, length: number = SHORTEST_TEXT): Item {
  if (item.text.length <= length) return item;
  const start = item.text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
  return { ...item, text: `${start}…`, cut: true };
}

/**
 * For a result in which a memory may stand in several places. Returns what gives each place its
 * card: the first gets the text, cut to the budget, and later ones only the id and the date.
 */
export function eachTextOnce(cards: readonly Card[], budget: number): (id: string) => object {
  const distinct = cards.filter(({ id }, at) => cards.findIndex((card) => card.id === id) === at);
  const fitted = new Map(fit(distinct, budget).map((card) => [card.id, card]));
  const given = new Set<string>();
  return (id) => {
    const card = fitted.get(id);
    const whole = !given.has(id) && card;
    given.add(id);
    return whole || { id, date: card?.date };
  };
}

/**
 * Cuts the longest texts, all to one length, until the items fit. It leaves none out, because the
 * hub has put each on a receipt: ask the hub for no more than there is room for.
 */
export function fit<Item extends Worded>(items: readonly Item[], budget: number): Item[] {
  const cutTo = (length: number): Item[] => items.map((item) => clip(item, length));

  let [fits, tooLong] = [1, Math.max(0, ...items.map(({ text }) => text.length)) + 1];
  if (tokensIn(items) <= budget) return [...items];
  while (tooLong - fits > 1) {
    const length = Math.floor((fits + tooLong) / 2);
    if (tokensIn(cutTo(length)) <= budget) fits = length;
    else tooLong = length;
  }
  return cutTo(fits);
}
