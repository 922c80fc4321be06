import { isIPv4 } from "node:net";
import { deburr } from "es-toolkit/string";
import { parsePhoneNumberFromString } from "libphonenumber-js";
import { z } from "zod";
import { line } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const NUMBER = /^\+?[\d\s()./-]+$/;
/** Scripts whose words stand apart. In others, a name runs on into the text around it. */
const SPACED = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]`;
/** A line break or a tab as pasted JSON and logs spell it. Its letter is no part of a word. */
const ESCAPED_SPACE = String.raw`\\[nrt]`;
const GAP = String.raw`(?:${ESCAPED_SPACE}|[^\p{L}\p{N}]){0,3}`;
const SHORTEST_PHONE = 7;
const IN_A_CODE = String.raw`(?:${SPACED}|\d)`;
const JOINER = "[-_‐]";
const FILE_TYPE = "(?:csv|docx?|html?|jsonl?|log|md|pdf|txt|xlsx?|xml|ya?ml|zip)";
/** `cust-1-eu` and `cust-1.5` are other codes than `cust-1`, while `cust-1.csv` is a file about it. */
const CODE_GOES_ON = String.raw`(?:${JOINER}|\.(?!${FILE_TYPE}\b))?${IN_A_CODE}`;
const CODE_BEGAN = String.raw`${IN_A_CODE}${JOINER}?`;

export const identifiers = z
  .array(
    line(LIMITS.title).refine(
      (text) => Array.from(wordsOf(folded(text)).join("")).length >= 2,
      "needs at least two letters or digits",
    ),
  )
  .min(1)
  .max(LIMITS.identifiers);

/** Says where a text first mentions the person, or null if it doesn't. */
export type Finder = (text: string) => { start: number; end: number } | null;

/** Finds any of a person's names, addresses and numbers, however they are cased or punctuated. */
export function finderOf(given: readonly string[]): Finder {
  const pattern = new RegExp(given.map((each) => patternOf(folded(each))).join("|"), "u");
  return (text) => {
    const match = pattern.exec(folded(text));
    if (!match) return null;
    const { index, 0: found } = match;
    return { start: unfolded(text, index), end: unfolded(text, index + found.length) };
  };
}

function folded(text: string): string {
  return text
    .replaceAll(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .toLowerCase()
    .normalize("NFKD")
    .replaceAll(/[\p{Mn}\p{Cf}]/gu, "")
    .replaceAll(/[^\P{sc=Latin}a-z]/gu, (letter) => deburr(letter))
    .replaceAll("ς", "σ")
    .replaceAll(/%20|\s+/g, " ")
    .replaceAll("%40", "@");
}

/** The place in `text` that becomes `place` when it is folded. */
function unfolded(text: string, place: number): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (folded(text.slice(0, middle)).length < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

function patternOf(identifier: string): string {
  if (EMAIL.test(identifier)) {
    // `jo.ann@` is not `ann@`.
    return String.raw`${notAfter(String.raw`[a-z\d][._+-]?`)}${literally(identifier)}(?![.-]?[a-z\d])`;
  }
  const digits = identifier.replaceAll(/\D/g, "");
  if (NUMBER.test(identifier) && digits.length >= SHORTEST_PHONE) {
    const national = parsePhoneNumberFromString(identifier)?.nationalNumber ?? digits;
    const spaced = Array.from(national.replace(/^0(?=\d{7})/, "")).join(GAP);
    const number = String.raw`(?<!\d)(?:(?:\+|00)\d{1,3}|0)?${spaced}(?!\d)|${apart(Array.from(digits))}`;
    return String.raw`(?:${number})(?!${JOINER}${IN_A_CODE}|\.\d)`;
  }
  const words = wordsOf(identifier);
  if (digits && !identifier.includes(" ")) return wholeId(identifier);
  if (digits || (words.length > 1 && !identifier.includes(" "))) return wholeCode(identifier);
  // Ann is not Ann-Marie.
  if (words.length === 1) return `${apart(words)}(?!${JOINER}${IN_A_CODE})`;
  return words.length === 2 ? `${apart(words)}|${apart(words.toReversed())}` : apart(words);
}

/** An id with digits, with its own separators: `acct-7` is neither "acct 7 days" nor `acct-7:eu`. */
function wholeId(identifier: string): string {
  const id = identifier.replaceAll(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  const own = [...new Set(id.split(WORD))].filter(Boolean);
  const began = [CODE_BEGAN, ...own.map((each) => IN_A_CODE + literally(each))];
  if (/^\d/.test(id)) began.push(String.raw`\d\.`);
  // After an address, a colon brings its port. A dot is judged with the file types.
  const after = [...own, ...(isIPv4(id) ? [] : [":"])].filter((each) => each !== ".");
  const goesOn = [CODE_GOES_ON, ...after.map((each) => literally(each) + IN_A_CODE)];
  const text = literally(id).replaceAll(/[-‐]/g, "[-‐]");
  return `${notAfter(began.join("|"))}${text}(?!${goesOn.join("|")})`;
}

function literally(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

/** A handle or a street address, and not a part of a longer one. */
function wholeCode(identifier: string): string {
  const words = [...identifier.matchAll(WORD)];
  const parts = words.map(({ 0: word, index }, place) => {
    const next = words[place + 1];
    if (!next) return word;
    if (!/\d$/.test(word)) return word + GAP;
    // After a number the gap matters: `cust-1-2` is neither `cust-12` nor `cust-1, 2 days ago`.
    const spaced = identifier.slice(index + word.length, next.index).includes(" ");
    return word + (spaced ? GAP : String.raw`[^\p{L}\p{N} ]`);
  });
  const began = /^\d/.test(identifier) ? String.raw`${CODE_BEGAN}|\d\.` : CODE_BEGAN;
  return `${notAfter(began)}${parts.join("")}(?!${CODE_GOES_ON})`;
}

function notAfter(pattern: string): string {
  return `(?:(?<!${pattern})|(?<=${ESCAPED_SPACE}))`;
}

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The words in this order, and not as part of a longer word or number. */
function apart(words: readonly string[]): string {
  const characters = Array.from(words.join(""));
  const [before, after] = [characters[0], characters.at(-1)].map((edge = "") =>
    [SPACED, String.raw`\d`].find((kind) => new RegExp(kind, "u").test(edge)),
  );
  return `${before ? notAfter(before) : ""}${words.join(GAP)}${after ? `(?!${after})` : ""}`;
}
