import { tokeniser } from "../words/tokeniser.js";
import type { Span } from "./kinds.js";
import { classify, isListed, isSurname, type WordClass } from "./lexicon.js";

export interface Word extends Span {
  text: string;
  type: WordClass | "initial" | "particle";
  isCapitalised: boolean;
}

/** Neighbouring words that could each be part of a name. */
export interface Run extends Span {
  /** Without initials and particles. */
  words: [Word, ...Word[]];
  hasInitial: boolean;
}

// A word that these marks touch is part of an identifier or a path, and so fails `PLAIN_WORD`.
const tokenise = tokeniser({ prefix: /[_/\\$-]/, joint: /[-'_./\\]/, suffix: /[_/\\=(]/ });
const PLAIN_WORD = /^(?:[OD]')?[\p{L}\p{M}]{1,30}(?:-[\p{L}\p{M}]{1,30})?$/u;
const INITIALS = /^\p{L}(?:\.\p{Lu}){0,2}$/u;
const CAPITALISED = /^(?:Ma?c|[OD]'|D[ei]|L[ae])?\p{Lu}[\p{Ll}\p{M}]+(?:-\p{Lu}?[\p{Ll}\p{M}]+)?$/u;
const PARTICLE = /^(?:van|von|der|den|de|del|della|di|da|dos|das|du|la|le|bin|ibn|al|el|ter)$/;
const TITLE = /^(?:Mr|Mrs|Ms|Mx|Dr|Prof|Herr|Frau|Mme|Sra?)$/i;
const SURNAME_ENDING =
  /...(?:[oe]v[aá]?|sk[iyaá]|cki|wicz|czyk|[ivc]i[cćč]|enko|chuk|s[seo]n|dóttir|berg|str[öo]m|qvist|gaard|nen|mann|stein|escu|poulos|dze|shvili|yan|o[gğ]lu|[nrl]ez|[ei]lli|etti|ini|moto|mura|kawa|yama|[ое]ва?|ина?|ск(?:ий|ая)|енко)$/i;

/** The plain words of a text, without their possessive endings. */
export function readWords(text: string): Word[] {
  const types = new Map<string, WordClass>();
  return tokenise(text).flatMap(({ type: shape, text: token, start }) => {
    if (shape !== "word") return [];
    const word = token.replace(/'(?:s|ll|d)$/i, "");
    const isInitial = INITIALS.test(word);
    if (!isInitial && !PLAIN_WORD.test(word)) return [];
    const known = types.get(word) ?? classOf(word);
    types.set(word, known);
    const type = isInitial ? "initial" : PARTICLE.test(word) ? "particle" : known;
    return {
      text: word,
      type,
      isCapitalised: CAPITALISED.test(word),
      start,
      end: start + word.length,
    };
  });
}

function classOf(word: string): WordClass {
  const [first = "unknown", second] = word.split("-").map(classify);
  if (first === "unknown" && !second && SURNAME_ENDING.test(word)) return "family";
  return second === "ordinary" && first !== "common" ? "ordinary" : first;
}

export function findNameRuns(text: string, words: readonly Word[]): Run[] {
  // Someone who types no capitals, or nothing else, doesn't set names apart by their case.
  const isCased = /\p{Lu}/u.test(text) && /\p{Ll}/u.test(text);
  const groups: Word[][] = [];
  for (const [at, word] of words.entries()) {
    const [before, next] = [words[at - 1], words[at + 1]];
    const group = groups.at(-1);
    if (group && before === group.at(-1) && continues(group, word, text, isCased)) group.push(word);
    else if (opens(word, text, isCased) || isWordAsName(word, before, next, text))
      groups.push([word]);
  }
  return groups.flatMap(toRun);
}

function opens(word: Word, text: string, isCased: boolean): boolean {
  if (word.type === "initial") return text[word.end] === "." && /\p{Lu}/u.test(word.text);
  if (word.type === "particle" || word.type === "ordinary" || TITLE.test(word.text)) return false;
  if (word.isCapitalised || !isCased) return true;
  return word.type === "common" || (word.type === "given" && /^\p{Lu}{4}/u.test(word.text));
}

/** An ordinary word starts a name after a title ("Dr. Baker"), or before a surname ("Hazel Nowak"). */
function isWordAsName(
  word: Word,
  before: Word | undefined,
  next: Word | undefined,
  text: string,
): boolean {
  if (word.type !== "ordinary") return false;
  if (before && TITLE.test(before.text) && /^\.? $/.test(text.slice(before.end, word.start)))
    return word.isCapitalised;
  return (
    word.isCapitalised &&
    next?.isCapitalised === true &&
    next.start === word.end + 1 &&
    next.type !== "common" &&
    isListed("given", word.text)
  );
}

function continues(group: readonly Word[], word: Word, text: string, isCased: boolean): boolean {
  const [first, last] = [group[0], group.at(-1)];
  if (!first || !last) return false;
  const gap = last.type === "initial" ? /^(?:\. ?| )$/ : /^ $/;
  if (!gap.test(text.slice(last.end, word.start))) return false;
  if (word.type === "particle") return true;
  if (word.type === "initial") {
    return (
      text[word.end] === "." || (isCased ? /^(?!I$)\p{Lu}/u : /^[b-df-hj-np-tv-x]/i).test(word.text)
    );
  }
  if (first.type !== "initial" && first.isCapitalised !== word.isCapitalised) {
    // Forms put the surname in capitals: "Marie DUPONT".
    return first.isCapitalised && word.type === "family" && /^\p{Lu}{4}/u.test(word.text);
  }
  if (word.type !== "ordinary") {
    return (
      word.isCapitalised || !isCased || word.type !== "unknown" || /^\p{Lu}{4}/u.test(word.text)
    );
  }
  // Many surnames are ordinary words: Baker, Young, Wells.
  const followsAName = ["common", "given", "ambiguous", "initial"].includes(last.type);
  if (word.isCapitalised) return followsAName || isSurname(word.text);
  return (
    followsAName &&
    last.type !== "ambiguous" &&
    first.type !== "initial" &&
    word.text.length > 3 &&
    isSurname(word.text)
  );
}

function toRun(group: Word[]): Run[] {
  const [first, ...rest] = group.filter(({ type }) => type !== "initial" && type !== "particle");
  if (!first) return [];
  const { end } = rest.at(-1) ?? first;
  const hasInitial = group.some((word) => word.type === "initial" && word.end < end);
  return [{ start: group[0]?.start ?? first.start, end, words: [first, ...rest], hasInitial }];
}
