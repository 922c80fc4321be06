import { maxBy, sumBy } from "es-toolkit";
// oxlint-disable-next-line import/default -- Node loads its CommonJS build, and the linter reads another
import stopword from "stopword";
import { englishWords } from "../english/dictionary.js";

/**
 * English, or the script of another language. Short texts don't tell Spanish from Portuguese, and
 * what matters is whether two texts can share words.
 */
export type Language = "english" | "latin" | keyof typeof SCRIPTS | "other";

const SCRIPTS = {
  kana: /[\p{sc=Hiragana}\p{sc=Katakana}]/u,
  han: /\p{sc=Han}/u,
  hangul: /\p{sc=Hangul}/u,
  cyrillic: /\p{sc=Cyrillic}/u,
  arabic: /\p{sc=Arabic}/u,
  devanagari: /\p{sc=Devanagari}/u,
};
const CHARACTERS_READ = 1000;
/** A word that stands by itself, and so is no part of a flag, a path, an identifier or "don't". */
const WORD = /(?<=^|[\s¿¡("“„«]|\b[dl]['’])[\p{sc=Latin}\p{M}]+(?=[,.:;!?)"”“»]*(?:\s|$))/gu;
/** "I", "B" and "API" belong to no language. */
const CAPITALS = /^[A-NP-Z]$|^[A-Z]{2,}$/;
const OTHER_LETTERS = /(?:(?!\p{sc=Latin})[\p{L}\p{M}]){2,}/gu;
/** Names and jargon, which no dictionary has, are mostly short or have capitals. */
const PLAIN_WORD = /(?<![\p{L}\p{M}])[\p{Ll}\p{Lo}\p{Lm}\p{M}]{3,}(?![\p{L}\p{M}])/gu;
const CONTRACTION =
  /\b(?:i|you|we|they|he|she|it|that|there|here|what|let)['’](?:s|m|d|re|ve|ll)\b/i;
const ACCENTED = /[^\p{ASCII}]/u;

const STOP_WORDS = Object.values(stopword)
  .filter((list) => Array.isArray(list) && list !== stopword.eng)
  .map((list) => new Set(list as string[]));

const ONLY_ENGLISH = new Set(stopword.eng.filter((word) => word.length > 2));

/** English unless there are clear signs of another language: commands and jargon are not. */
export function languageOf(whole: string): Language {
  const text = whole.slice(0, CHARACTERS_READ).normalize();
  const words = (text.match(WORD) ?? []).filter((word) => !CAPITALS.test(word));
  const strange = words.filter((word) => !isEnglishWord(word.toLowerCase()));
  const english = words.length - strange.length;

  const runs = text.match(OTHER_LETTERS) ?? [];
  // About four letters make a word, or two Chinese characters, which take three bytes each.
  if (runs.length > 0 && sumBy(runs, (run) => Buffer.byteLength(run)) / 6 >= english) {
    const letters = runs.join("");
    const scripts = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];
    return scripts.find((script) => SCRIPTS[script].test(letters)) ?? "other";
  }
  if (strange.length * 2 < english) return "english";
  if (CONTRACTION.test(text) && !strange.some((word) => ACCENTED.test(word))) return "english";
  // Past the start, a capital makes a name or a month of "Dan" and "November".
  const uncapitalised = strange.filter((word) => !/^\p{Lu}/u.test(word) || opens(text, word));
  const grammar = stopWordsAmong(uncapitalised.map((word) => word.toLowerCase()));
  const accented = strange.filter((word) => ACCENTED.test(word) && !/^\p{Lu}/u.test(word));
  // Two letters are a word in some language, and an abbreviation in any.
  const telling = accented.length > 0 || [...grammar].some((word) => word.length > 2);
  // Once there is such a sign, "die" and "as" count too, though English has them.
  const lower = words.map((word) => word.toLowerCase()).filter((word) => !ONLY_ENGLISH.has(word));
  const shared = grammar.size > 0 && strange.length >= english ? stopWordsAmong(lower) : [];
  const signs = telling ? new Set([...grammar, ...shared, ...accented]).size : 0;
  const englishGrammar = words.filter((word) => ONLY_ENGLISH.has(word.toLowerCase()));
  if (signs >= 2 && signs > englishGrammar.length) return "latin";
  // A name with an accent is a sign too, among words of which few are English.
  const hinted = signs > 0 || strange.some((word) => ACCENTED.test(word));
  const unlike =
    englishGrammar.length === 0 && strange.length > Math.max(2, 2 * english) && !isEnglish(text);
  return hinted && unlike ? "latin" : "english";
}

function opens(text: string, word: string): boolean {
  return text.replace(/^\P{L}+/u, "").startsWith(word);
}

/** Those of the words that carry grammar, in the language other than English that has most of them. */
export function stopWordsAmong(words: readonly string[]): Set<string> {
  const found = STOP_WORDS.map((list) => new Set(words.filter((word) => list.has(word))));
  return maxBy(found, ({ size }) => size) ?? new Set();
}

/** Whether an English dictionary has most of the text's words. Jargon fails this too. */
export function isEnglish(text: string): boolean {
  const words = text.match(PLAIN_WORD) ?? [];
  return words.filter(isEnglishWord).length >= words.length / 2;
}

export function isEnglishWord(word: string): boolean {
  return englishWords("everyday").has(word);
}
