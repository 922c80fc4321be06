import { estimateTokens } from "@memhub/models";
import { z } from "zod";
import { optional } from "../kernel/input.js";
import { LIMITS } from "../kernel/limits.js";
import type { Memory } from "./memory.js";

export const tokenBudget = optional(z.int().min(1).max(LIMITS.tokenBudget));

/** Below this a text says too little to be worth showing. */
const OPENING_LENGTH = 160;
/** For a memory's id, date, scope and tier, and the names of those fields. */
const BYLINE_TOKENS = 48;

/**
 * The first items whose memories fit, and always one, if the reader cuts long texts to their openings.
 * It is applied before delivery, so that a receipt names nothing that its reader had no room for.
 */
export function withinBudget<Item>(
  items: readonly Item[],
  budget: number | undefined,
  memoriesOf: (item: Item) => readonly Memory[],
): Item[] {
  if (budget === undefined) return [...items];
  const counted = new Set<string>();
  let left = budget;
  return items.filter((item, index) => {
    for (const { id, content, author, project, source } of memoriesOf(item)) {
      if (counted.has(id)) continue;
      counted.add(id);
      const words = [content.slice(0, OPENING_LENGTH), author.name, project, source].join(" ");
      left -= BYLINE_TOKENS + estimateTokens(words);
    }
    return left >= 0 || index === 0;
  });
}
