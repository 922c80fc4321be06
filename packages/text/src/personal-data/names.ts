import { englishWords } from "../english/dictionary.js";
import type { Span } from "./kinds.js";
import { EPONYMS, isListed, isSurname } from "./lexicon.js";
import { CUE, cueFor } from "./name-cues.js";
import { findNameRuns, readWords, type Run, type Word } from "./name-runs.js";
import { around, LETTERS } from "./spans.js";

/** Code, and a URL up to its query, where a form may have put a name. */
const CODE = /```[^]*?```|`[^`\n]{1,200}`|\bhttps?:\/\/[^\s?]+/g;
const PART = new RegExp(`[${LETTERS}]+`, "g");
const LIST_SEPARATOR = /^(?:,|,? and|,? or| &) $/;

/** The evidence that makes a name. A run's words and the cue around it each give some. */
const ENOUGH = 3;
type Evidence = Partial<Record<Word["type"], number>>;
const AS_FIRST_WORD: Evidence = {
  common: 3,
  given: 3,
  family: 2,
  ambiguous: 1,
  unknown: 1,
  ordinary: 0.5,
};
const AS_LATER_WORD: Evidence = {
  common: 3,
  family: 3,
  given: 2.5,
  unknown: 2,
  ambiguous: 1,
  place: 1,
};
const MAX_WORDS = 5;

export function findNames(text: string): Span[] {
  const prose = text.replace(CODE, (code) => "~".repeat(code.length));
  const words = readWords(prose);
  const isEnglish = isMostlyEnglish(words);
  const runs = findNameRuns(prose, words).map((run) => {
    const cue = cueFor(around(prose, run), run.words.at(-1)?.text ?? "");
    return {
      ...run,
      evidence: cue + evidenceIn(run, isEnglish) + evidenceInCase(run, words.length > 2),
    };
  });

  // A name also vouches for its neighbours in a list, and for its own words elsewhere in the text.
  const sure = new Set(runs.filter(({ evidence }) => evidence >= ENOUGH));
  const nameWords = new Set([...sure].flatMap((run) => run.words.map((word) => word.text)));
  for (const [at, run] of runs.entries()) {
    const isRepeat = run.evidence > 0 && run.words.every((word) => nameWords.has(word.text));
    const isInList = [runs[at - 1], runs[at + 1]].some(
      (other) => other && sure.has(other) && areListed(prose, run, other),
    );
    if (isRepeat || (isInList && run.evidence + CUE.possible >= ENOUGH)) sure.add(run);
  }
  const names = [...sure].map(({ start, end }) => ({ start, end }));
  return [...names, ...findRespelled(text, names)];
}

/** The names again as links and handles spell them, such as `/people/ann-lee` or `@AnnLee`. */
function findRespelled(text: string, names: Span[]): Span[] {
  if (names.length === 0) return [];
  const bare = (word: string): string => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const parts = names.map(({ start, end }) => (text.slice(start, end).match(PART) ?? []).map(bare));
  const whole = new Set(
    parts.flatMap((name) => (name.length > 1 ? [name.join(""), name.toReversed().join("")] : [])),
  );
  const alone = new Set(
    parts.flat().filter((part) => part.length > 2 && !englishWords("everyday").has(part)),
  );
  const words = [...text.matchAll(PART)].map(({ 0: word, index }) => ({
    word: bare(word),
    start: index,
    end: index + word.length,
  }));
  return words.flatMap(({ word: first, start, end: firstEnd }, at) => {
    const isInPath = alone.has(first) && /[^/]\/$/.test(text.slice(Math.max(0, start - 2), start));
    const spans = isInPath ? [{ start, end: firstEnd }] : [];
    let joined = "";
    for (const { word, end } of words.slice(at, at + MAX_WORDS)) {
      joined += word;
      if (whole.has(joined)) spans.push({ start, end });
      if (!/[-_.+ ]/.test(text[end] ?? "") || !/\p{L}/u.test(text[end + 1] ?? "")) break;
    }
    return spans;
  });
}

function areListed(text: string, a: Span, b: Span): boolean {
  return LIST_SEPARATOR.test(text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)));
}

/** The dictionary is English, so only in English does it say anything that a word isn't in it. */
function isMostlyEnglish(words: readonly Word[]): boolean {
  const plain = words.filter(
    ({ text, type }) => type !== "initial" && type !== "particle" && /^\p{Ll}/u.test(text),
  );
  const known = plain.filter(({ type }) => type === "ordinary" || type === "product");
  return known.length >= plain.length * 0.4;
}

function evidenceIn({ words, hasInitial }: Run, isEnglish: boolean): number {
  const [first, ...later] = words;
  const phrase = words.map((word) => word.text.toLowerCase()).join(" ");
  if (words.length > MAX_WORDS) return -Infinity;
  if (later.length > 0 && (isListed("place", phrase) || isListed("product", phrase))) return 0;
  if (!hasInitial && phrase.split(/[ -]/).every((word) => EPONYMS.has(word))) return 1;

  if (!isEnglish && !first.isCapitalised && first.type !== "common") return -Infinity;

  // In another language, nearly every word is unknown.
  const doubt = ({ type }: Word): number => (!isEnglish && type === "unknown" ? 1 : 0);
  let evidence = (AS_FIRST_WORD[first.type] ?? 0) - doubt(first);
  evidence += Math.max(0, ...later.map((word) => asLaterWord(word) - doubt(word)));
  if (hasInitial) evidence += later.length > 0 ? 2 : 1;
  if (first.type === "product" || later.at(-1)?.type === "product") evidence -= 1;
  if (first.type !== "common") {
    // Among thousands of rare names, the short ones are also abbreviations and foreign words.
    if (later.length === 0 && first.text.length <= 3) evidence -= 1;
    if (!isEnglish) evidence -= 1;
    else if (first.type !== "place" && /[à-ɏḀ-ỿ]/.test(phrase)) evidence += 1;
  }
  return evidence;
}

/** Without capitals, a name looks like a command or a label, such as a project's. */
function evidenceInCase({ words, hasInitial }: Run, isInSentence: boolean): number {
  const [first] = words;
  if (first.isCapitalised || (isInSentence && isPlainlyAName(first))) return 0;
  const isUnlisted = !hasInitial && words.every(({ type }) => type === "unknown");
  return isUnlisted ? -3 : words.length > 1 ? -1 : -2;
}

/** Even in lower case, "david" is nothing else. "len" and "lance" may be. */
function isPlainlyAName({ type, text }: Word): boolean {
  return (
    type === "common" &&
    text.length >= 4 &&
    !englishWords("everyday").has(text.toLowerCase()) &&
    !englishWords("rare").has(text.toLowerCase())
  );
}

function asLaterWord({ type, text }: Word): number {
  if (type === "common" || type === "family" || !isSurname(text)) return AS_LATER_WORD[type] ?? 0;
  return type === "given" ? 3 : 2;
}
