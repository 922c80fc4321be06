import { wordSet } from "./lists.js";
import { tokeniser } from "./tokeniser.js";

// Embeddings can't tell "port 443" from "port 8443", so words decide: two texts merge only if they
// differ in words that carry no value, and what remains stands in the same order.

/** These never change a claim. */
const FILLER = wordSet("a an the please simply currently note that also o os as um uma 的 了");
/** These may come, go or be swapped for each other, as long as nothing else moves. */
const LIGHT = wordSet("is are be set configured located on at in of its");
/** These open a phrase that says when or where. */
const PREPOSITIONS = wordSet("on at in for by during before after until when if");
/** Each of these stands for the first of its line. */
const SYNONYMS = new Map(
  [
    "use uses using with via through",
    "has have",
    "run runs happen happens",
    "need needs require requires",
    "every each",
  ].flatMap((line) =>
    line.split(" ").map((word, _, [first = word]): [string, string] => [word, first]),
  ),
);

/** A mark can carry a value, as in `-5` and `1.2`, so every one stays with the word that it touches. */
const MARKS = /[^\s\p{L}\p{M}\p{N}。、]{1,20}/u;
const tokenise = tokeniser({ prefix: MARKS, joint: MARKS, suffix: MARKS, whole: /\.+(?!\S)/ });
const OUTER_PUNCTUATION = /^["“‘'(]+|["”’').,;:!。、]+$/gu;

export interface Wording {
  /** Equal for any two texts that may make the same claim. */
  signature: string;
  /** Without fillers. */
  words: string[];
  /** Without light words either. */
  core: string[];
}

export function wordingOf(text: string): Wording {
  const words = text
    .normalize("NFKC")
    // A full stop after code would be taken for a path.
    .replaceAll(/(?<=\S)`\.(?=\s|$)/g, "`")
    .split("`")
    .flatMap((part, at) => (at % 2 === 0 ? proseIn(part) : codeIn(part)));
  const core = words
    .filter(({ text: word, isCode }, at) => isCode || !isLight(word, words[at + 1]?.text))
    .map(({ text: word, isCode }) => (isCode ? word : (SYNONYMS.get(word) ?? word)));
  return { signature: core.toSorted().join(" "), words: words.map((word) => word.text), core };
}

export function makeSameClaim(a: Wording, b: Wording): boolean {
  if (a.signature !== b.signature || a.core.length < 2) return false;
  return a.core.join(" ") === b.core.join(" ") || frontsAPhrase(a, b) || frontsAPhrase(b, a);
}

/** "On Fridays, deploys are frozen" is "deploys are frozen on Fridays". */
function frontsAPhrase({ words }: Wording, other: Wording): boolean {
  const [fronted, plain] = [words.join(" "), other.words.join(" ")];
  return (
    PREPOSITIONS.has(words[0] ?? "") &&
    fronted.length === plain.length &&
    ` ${fronted} ${fronted} `.includes(` ${plain} `)
  );
}

interface Word {
  text: string;
  isCode: boolean;
}

function proseIn(part: string): Word[] {
  const tokens = tokenise(part)
    .flatMap(({ type, text }) => (type === "unspaced" ? Array.from(text) : bare(text)))
    .filter(Boolean);
  return tokens
    .map((token, at) => ({ text: folded(token, tokens[at - 1]), isCode: false }))
    .filter(({ text }) => !FILLER.has(text));
}

/** In code, every character counts. */
function codeIn(part: string): Word[] {
  return (part.match(/\S+/g) ?? []).map((text) => ({ text, isCode: true }));
}

/** `.` and `..` are paths, where a word's last full stop is punctuation. */
function bare(token: string): string {
  return /^\.+$/.test(token) ? token : token.replace(OUTER_PUNCTUATION, "");
}

/** Case counts in flags, paths, units and labels: `-f`, `/Tmp`, `5 Mb`, `plan A`. */
function folded(token: string, previous: string | undefined): string {
  const isWord = /^\p{L}[\p{L}\p{M}'’-]*$/u.test(token);
  const isUnit = token.length <= 4 && /\d$/.test(previous ?? "");
  const isLabel = token.length === 1 && previous !== undefined;
  return isWord && !isUnit && !isLabel ? token.toLowerCase() : token;
}

/** "On" is a value unless a noun follows it, and "in 5 minutes" isn't "at 5 minutes". */
function isLight(word: string, next: string | undefined): boolean {
  if (!LIGHT.has(word) || next === undefined) return false;
  return word === "on" ? !PREPOSITIONS.has(next) : !(word === "in" && /^\d/.test(next));
}
