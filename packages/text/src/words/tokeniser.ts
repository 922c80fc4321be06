// Stored postings depend on what this file calls a letter. A change needs them to be rebuilt.

export interface Token {
  /** `whole` matched the shape's own pattern; `unspaced` is a run of a script such as Chinese. */
  readonly type: "whole" | "word" | "unspaced" | "mark";
  readonly text: string;
  /** UTF-16 offsets; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
}

/** The marks that a reader takes as part of a word. The patterns must have no capturing group. */
export interface WordShape {
  /** Before the first letter, as in `--force`. */
  readonly prefix?: RegExp;
  /** Between two letters, as in `auth-service` and `don't`. */
  readonly joint?: RegExp;
  /** After the last letter, as in `C++`. */
  readonly suffix?: RegExp;
  /** What is never split, such as a URL. */
  readonly whole?: RegExp;
}

/** Scripts that don't put spaces between words, or that glue particles to them. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
const LETTERS = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`;

/** Makes a function that splits a text into words of the shape, and each other mark on its own. */
export function tokeniser(shape: WordShape = {}): (text: string, limit?: number) => Token[] {
  const { prefix, joint, suffix, whole } = shape;
  const word = `${group(prefix)}?${LETTERS}(?:${group(joint)}${LETTERS})*${group(suffix)}?`;
  const pattern = new RegExp(String.raw`(${group(whole)})|(${word})|(${UNSPACED}+)|\S`, "gu");
  return (text, limit = Infinity) => {
    const tokens: Token[] = [];
    for (const match of text.matchAll(pattern)) {
      const { 0: found, index: start } = match;
      const type = match[1] ? "whole" : match[2] ? "word" : match[3] ? "unspaced" : "mark";
      if (tokens.push({ type, text: found, start, end: start + found.length }) >= limit) break;
    }
    return tokens;
  };
}

/** A missing pattern matches nothing. */
function group(pattern: RegExp | undefined): string {
  return `(?:${pattern?.source ?? "[]"})`;
}

const tokenise = tokeniser({ joint: /['’-]/ });

/** The words of plain prose, in lower case. `don't` and `read-only` are one word each. */
export function wordsOf(text: string): string[] {
  return tokenise(text.toLowerCase().replaceAll("’", "'"))
    .map((token) => token.text)
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
}

let segmenter: Intl.Segmenter | undefined;

/** Splits an unspaced run by ICU's dictionary. The cost is quadratic, so pass short runs. */
export function unspacedWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}
