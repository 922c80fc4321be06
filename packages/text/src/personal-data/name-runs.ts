import type { Span } from "./kinds.js";
import { classify, type WordClass } from "./lexicon.js";
import { LETTERS } from "./spans.js";

export interface Word {
  text: string;
  type: WordClass;
}

/** Neighbouring words that could each be part of a name. */
export interface Run extends Span {
  /** Without initials and particles. */
  words: Word[];
  hasInitial: boolean;
  /** False in all capitals or none, where the case sets no word apart. */
  isCapitalised: boolean;
}

interface Token extends Span {
  text: string;
  type: WordClass | "initial" | "particle";
}

const LETTER = `[${LETTERS}]`;
// A word that touches a digit, a slash or an underscore is part of an identifier or a path.
const WORD = new RegExp(
  String.raw`(?<!${LETTER}|[\d_/\\$-]|\w[.'])(?:[OD]')?${LETTER}{1,30}(?:-${LETTER}{1,30})?` +
    String.raw`(?!${LETTER}|[\d_/\\=(-]|\.[a-z]|'t\b)`,
  "g",
);
const CAPITALISED = /^(?:Ma?c|[OD]'|D[ei]|L[ae])?\p{Lu}[\p{Ll}\p{M}]+(?:-\p{Lu}?[\p{Ll}\p{M}]+)?$/u;
const PARTICLE = /^(?:van|von|der|den|de|del|della|di|da|dos|das|du|la|le|bin|ibn|al|el|ter)$/;
const TITLE = /\b(?:Mr|Mrs|Ms|Dr|Prof)\.? $/;

export function findNameRuns(text: string): Run[] {
  // Someone who types no capitals gives names none either.
  const hasCapitals = /\p{Lu}/u.test(text);
  const groups: Token[][] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const span = { start, end: start + word.length };
    const group = groups.at(-1) ?? [];
    const previous = continues(group, span, text) ? group.at(-1) : undefined;
    const type = typeOf(text, span, previous, hasCapitals);
    if (!type) continue;
    if (previous) group.push({ ...span, text: word, type });
    else groups.push([{ ...span, text: word, type }]);
  }
  return groups.flatMap(toRun);
}

function continues(group: Token[], { start, end }: Span, text: string): boolean {
  const [first, last] = [group[0], group.at(-1)];
  if (!first || !last) return false;
  const gap = last.type === "initial" ? /^(?:\. ?| )$/ : /^ $/;
  const word = text.slice(start, end);
  const isSameCase =
    first.type === "initial" || CAPITALISED.test(first.text) === CAPITALISED.test(word);
  return (
    gap.test(text.slice(last.end, start)) &&
    (isSameCase || word.length === 1 || PARTICLE.test(word))
  );
}

function typeOf(
  text: string,
  { start, end }: Span,
  previous: Token | undefined,
  hasCapitals: boolean,
): Token["type"] | undefined {
  const word = text.slice(start, end);
  if (PARTICLE.test(word)) return previous && "particle";
  if (word.length === 1) {
    const isInitial = /\p{Lu}/u.test(word)
      ? text[end] === "." || (previous && word !== "I")
      : !hasCapitals && previous && text[end] === ".";
    return isInitial ? "initial" : undefined;
  }
  const type = classifyCompound(word);
  if (!CAPITALISED.test(word)) {
    const isListedName = type === "given" || type === "family";
    return isListedName || (!hasCapitals && type === "unknown") ? type : undefined;
  }
  // Many surnames are ordinary words: Baker, Young, Wells.
  const followsAName = previous && ["given", "ambiguous", "initial"].includes(previous.type);
  const followsATitle = TITLE.test(text.slice(Math.max(0, start - 7), start));
  return type !== "ordinary" || followsAName || followsATitle ? type : undefined;
}

function classifyCompound(word: string): WordClass {
  const types = word.split("-").map(classify);
  if (types.includes("given")) return types.includes("ordinary") ? "ambiguous" : "given";
  return types.includes("ordinary") ? "ordinary" : (types[0] ?? "unknown");
}

function toRun(tokens: Token[]): Run[] {
  const words = tokens.filter(
    (token): token is Token & Word => token.type !== "initial" && token.type !== "particle",
  );
  const [first, last] = [tokens[0], words.at(-1)];
  if (!first || !last) return [];
  const hasInitial = tokens.some(({ type, end }) => type === "initial" && end < last.end);
  const isCapitalised = CAPITALISED.test(last.text);
  return [{ start: first.start, end: last.end, words, hasInitial, isCapitalised }];
}
