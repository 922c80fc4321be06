import type { Token } from "../prose/tokens.js";
import { PREDICATES } from "./predicates.js";

export interface Phrase {
  readonly predicate: string;
  readonly words: readonly string[];
  readonly backward: boolean;
  readonly needsCopula: boolean;
  /** How many of the two sides must be names rather than plain nouns. */
  readonly namesNeeded: number;
}

const MAX_GAP = 3;

const PHRASES = PREDICATES.flatMap(({ name, forward, backward }) => [
  ...forward.split(",").map((written) => parsePhrase(name, written.trim(), false)),
  ...(backward?.split(",") ?? []).map((written) => parsePhrase(name, written.trim(), true)),
]).sort((a, b) => b.words.length - a.words.length);

const BY_FIRST_WORD = new Map<string | undefined, Phrase[]>();
for (const phrase of PHRASES) {
  BY_FIRST_WORD.set(phrase.words[0], [...(BY_FIRST_WORD.get(phrase.words[0]) ?? []), phrase]);
}

function parsePhrase(predicate: string, written: string, backward: boolean): Phrase {
  const words = written.replace(/^!/, "").split(" ");
  const needsCopula = words[0] === "is";
  const namesNeeded = written.startsWith("!") ? 2 : 1;
  return { predicate, words: words.slice(needsCopula ? 1 : 0), backward, needsCopula, namesNeeded };
}

export function opensPhrase(lower: string): boolean {
  return BY_FIRST_WORD.has(lower);
}

/** The longest predicate phrase that starts at a token, and the token after it. */
export function phraseAt(
  tokens: readonly Token[],
  at: number,
): { phrase: Phrase; end: number } | undefined {
  if (tokens[at]?.type !== "word") return undefined;
  for (const phrase of BY_FIRST_WORD.get(tokens[at]?.lower) ?? []) {
    const end = matchEnd(tokens, at, phrase.words);
    if (end !== undefined) return { phrase, end };
  }
  return undefined;
}

/** "*" stands for a few words: "stores its sessions in". */
function matchEnd(
  tokens: readonly Token[],
  at: number,
  words: readonly string[],
): number | undefined {
  const [word, ...rest] = words;
  if (word === undefined) return at;
  const token = tokens[at];
  if (word !== "*") {
    if (token?.lower === word) return matchEnd(tokens, at + 1, rest);
    // "depends heavily on"
    return token?.lower.endsWith("ly") === true && tokens[at + 1]?.lower === word
      ? matchEnd(tokens, at + 2, rest)
      : undefined;
  }
  for (let gap = 1; gap <= MAX_GAP; gap++) {
    const skipped = tokens[at + gap - 1];
    if (skipped?.type !== "word" || /^(?:no|nothing|from|to|and)$/.test(skipped.lower)) break;
    const end = matchEnd(tokens, at + gap, rest);
    if (end !== undefined) return end;
  }
  return undefined;
}
