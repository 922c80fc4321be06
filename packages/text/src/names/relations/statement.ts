import type { Mention } from "../mentions/mention.js";
import type { Token } from "../prose/tokens.js";

export type Argument = Pick<Mention, "name" | "kind" | "weight">;

export interface Statement {
  readonly subject: Argument;
  readonly predicate: string;
  readonly object: Argument;
}

export interface ParsedSentence {
  readonly text: string;
  readonly tokens: readonly Token[];
  /** For each token, the main mention that covers it. */
  readonly mentionAt: readonly (Mention | undefined)[];
  /** Whom "I" means. */
  readonly speaker: Argument | undefined;
  /** What "it", "she" or "they" means: the name that opened the sentence before. */
  readonly topic: Argument | undefined;
}

export function statement(
  left: Argument,
  predicate: string,
  right: Argument,
  backward: boolean,
): Statement {
  return backward
    ? { subject: right, predicate, object: left }
    : { subject: left, predicate, object: right };
}
