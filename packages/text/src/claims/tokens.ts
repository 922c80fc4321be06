import { stemmer } from "stemmer";
import { readQuantity, sameQuantity, type Quantity } from "./quantities.js";
import { isOrdinaryWord } from "./words/dictionary.js";
import { FUNCTION_WORDS } from "./words/grammar.js";
import { MONTHS, WEEKDAY } from "./words/units.js";

export type TokenKind = "word" | "name" | "code" | "quantity" | "date" | "grammar" | "punctuation";

export interface Token {
  kind: TokenKind;
  /** As written, in lower case. */
  text: string;
  /** The same for every inflection of a word. */
  stem: string;
  capitalised: boolean;
  quantity?: Quantity;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])+`;
const PIECE = new RegExp(
  [
    "`[^`]+`",
    String.raw`\d+ ?月(?: ?\d+ ?[日号])?`,
    `[${UNSPACED}]+`,
    String.raw`(?:[$€£@#]|(?<!\S)(?:--?|[.~]*/))?${LETTERS}(?:(?:[-./:@]+|(?<=\d),(?=\d))${LETTERS})*[+#]*`,
    "[,;:.。%=<>]",
  ].join("|"),
  "gu",
);
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const DATE =
  /^(?:\d{4}-\d\d-\d\d|\d\d?\/\d\d?\/\d+$|q[1-4]$|\d+ ?月|yesterday$|today$|tonight$|tomorrow$)/;
const DAY_OR_YEAR = /^(?:\d\d?(?:st|nd|rd|th)?|(?:19|20)\d\d)$/;
const MAX_WORDS = 50;
const SEGMENTER = new Intl.Segmenter("zh", { granularity: "word" });

/** Null for a text of more words than one claim has. */
export function tokenise(text: string): Token[] | null {
  const pieces = split(expandContractions(text));
  if (pieces.length > MAX_WORDS) return null;
  const words = pieces.map((piece) => piece.toLowerCase());
  const tokens: Token[] = [];
  for (let at = 0; at < words.length;) {
    const dateLength = lengthOfDate(words, at);
    const reading = dateLength > 0 ? null : readQuantity(words, at);
    const length = reading?.length ?? Math.max(dateLength, 1);
    const spelling = words.slice(at, at + length).join(" ");
    const capitalised = /^\p{Lu}/u.test(pieces[at] ?? "");
    const plainKind = reading ? "quantity" : kindOf(spelling, capitalised, tokens.at(-1));
    const kind = dateLength > 0 ? "date" : plainKind;
    const stem = stemOf(spelling, kind);
    tokens.push({ kind, text: spelling, stem, capitalised, quantity: reading?.quantity });
    at += length;
  }
  return tokens;
}

export function isContent(token: Token): boolean {
  return token.kind !== "grammar" && token.kind !== "punctuation";
}

export function isName(token: Token): boolean {
  return token.kind === "name" || token.kind === "code";
}

export function sameToken(a: Token, b: Token): boolean {
  // Versions 1.2 and 1.20 differ, and so do Robert and Roberts.
  if (a.quantity?.dimension === "count" && `${a.text}${b.text}`.includes("."))
    return a.text === b.text;
  if (a.kind === "name" && b.kind === "name") return a.text === b.text;
  return a.quantity && b.quantity ? sameQuantity(a.quantity, b.quantity) : a.stem === b.stem;
}

function expandContractions(text: string): string {
  return text
    .replace(/\b(?:can't|cannot)/gi, "can not")
    .replace(/\bmay\b(?! \d)/g, "can")
    .replace(/\bwon't/gi, "will not")
    .replace(/(não \S+) mais\b/gi, "$1")
    .replace(/n't\b/gi, " not")
    .replace(/'(?:s|m|re|ve|ll|d)\b/gi, "")
    .replace(/\b(?:any more|from now on|these days|going forward)\b/gi, "now");
}

function split(text: string): string[] {
  return (text.match(PIECE) ?? []).flatMap((piece) =>
    STARTS_UNSPACED.test(piece)
      ? // The segmenter glues a negation to the verb after it.
        piece
          .split(/(不再|不)/)
          .flatMap((run) => Array.from(SEGMENTER.segment(run), (s) => s.segment))
      : piece,
  );
}

function lengthOfDate(words: readonly string[], at: number): number {
  const word = words[at] ?? "";
  if (DATE.test(word) || WEEKDAY.test(word)) return 1;
  if (/^(?:19|20)\d\d$/.test(word) && /^(?:in|since|em)$/.test(words[at - 1] ?? "")) return 1;
  const month = DAY_OR_YEAR.test(word)
    ? at + (/^(?:of|de)$/.test(words[at + 1] ?? "") ? 2 : 1)
    : at;
  if (!MONTHS.has(words[month] ?? "")) return 0;
  return month - at + (DAY_OR_YEAR.test(words[month + 1] ?? "") ? 2 : 1);
}

function kindOf(text: string, capitalised: boolean, previous: Token | undefined): TokenKind {
  if (text.startsWith("`")) return "code";
  if (/^[,;.。]$/.test(text)) return "punctuation";
  const midSentence = previous !== undefined && !/^[.:。]$/.test(previous.text);
  // "Plan A" and "the US" are names, though spelled like grammar.
  if (capitalised && midSentence && text !== "i" && text !== "not") return "name";
  if (FUNCTION_WORDS.has(text)) return "grammar";
  return STARTS_UNSPACED.test(text) || isOrdinaryWord(text) ? "word" : "name";
}

function stemOf(text: string, kind: TokenKind): string {
  if (kind === "code") return text.slice(1, -1).trim();
  if (kind === "date") return text.replace(/s$/, "");
  return (kind === "word" || kind === "name") && /^[a-z]+$/.test(text) ? stemmer(text) : text;
}
