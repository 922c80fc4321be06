import { stem } from "porter2";
import { STOP_WORDS } from "./stop-words.js";

// Stored postings were made by this file. A change to what it returns needs them to be rebuilt.

const LONGEST_TERM = 120;

/** Scripts that don't put spaces between words, or that glue particles to them. */
const UNSPACED =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]+)/u;
/** A word, or words joined as identifiers, versions, paths and addresses join them. */
const COMPOUND = /[\p{L}\p{N}\p{M}]+(?:[-_./:\\@]{1,3}[\p{L}\p{N}\p{M}]+)*(?:\+\+|#(?!\w))?/gu;
const CASE_CHANGE = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** In other scripts, marks tell words apart. */
const ACCENT = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}])\p{M}+/gu;

/** The keywords of a text, with repeats. Questions and memories go through the same steps. */
export function termsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(ACCENT, "").normalize("NFC");
  const pieces = plain.split(UNSPACED);
  const collect = (isStopWord: (word: string) => boolean): string[] =>
    pieces.flatMap((piece, index) =>
      index % 2 === 1
        ? charactersAndPairs(piece)
        : (piece.match(COMPOUND) ?? []).flatMap((compound) => termsIn(compound, isStopWord)),
    );
  const terms = collect(isFiller);
  return terms.length > 0 ? terms : collect(() => false);
}

/** `US` and `IT` are names, though `us` and `it` aren't. */
function isFiller(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase()) && !/^[A-Z]{2,3}$/.test(word);
}

/** `src/auth-service/main.ts` gives itself, `auth-service`, `main.ts`, and each of its words. */
function termsIn(compound: string, isStopWord: (word: string) => boolean): string[] {
  const segments = compound.split(/[/:\\@]+/);
  const words = compound.split(/[-_./:\\@]+/);
  const wholes = [
    ...(segments.length > 1 ? [compound] : []),
    ...segments.filter((segment) => /[-_.]/.test(segment)),
  ];
  const parts = words.flatMap((word) => {
    const humps = word.split(CASE_CHANGE);
    return humps.length > 1 ? [word, ...humps] : humps;
  });
  return [
    ...wholes.map(lower),
    ...parts.filter((part) => !isStopWord(part)).map((part) => stemOf(lower(part))),
  ];
}

function lower(word: string): string {
  const term = word.toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ");
  return term.length > LONGEST_TERM ? Array.from(term).slice(0, LONGEST_TERM).join("") : term;
}

function stemOf(word: string): string {
  return /^[a-z]{3,}$/.test(word) ? stem(word) : word;
}

function charactersAndPairs(run: string): string[] {
  const characters = Array.from(run);
  return [...characters, ...characters.slice(1).map((next, index) => characters[index] + next)];
}
