import { entityKey } from "./entity-key.js";
import { CHINESE_FUNCTION_WORDS } from "./lexicon/chinese.js";
import { isFunctionWord } from "./lexicon/function-words.js";
import { type Token, nameTokens } from "./prose/tokens.js";
import { unspacedWords } from "../words/tokeniser.js";

interface Word {
  readonly text: string;
  readonly isContent: boolean;
}

const MAX_KEYS = 120;
const MAX_QUESTION_LENGTH = 1000;
const MAX_NAME_WORDS = 5;
// People say "checkout" for the checkout service and "storage" for the storage team.
const IMPLIED_NOUNS = ["service", "team"];

/**
 * Keys of the entities that a question could name. A long question has more than fit, so short
 * n-grams, which most names are, come first.
 */
export function mentionedKeys(question: string): string[] {
  const words = nameTokens(question.slice(0, MAX_QUESTION_LENGTH).replaceAll("`", " ")).flatMap(
    wordsOf,
  );
  const names = Array.from({ length: MAX_NAME_WORDS }, (_, n) => nGrams(words, n + 1));
  const [singles = [], pairs = [], ...longer] = names;
  const keys = new Set<string>();
  for (const name of [singles, pairs, ...longer, singles.flatMap(otherForms)].flat()) {
    const key = entityKey(name);
    if (key !== "") keys.add(key);
    if (keys.size === MAX_KEYS) break;
  }
  return [...keys];
}

function wordsOf({ type, text, lower }: Token): Word[] {
  if (type === "han") {
    return unspacedWords(text).map((word) => ({
      text: word,
      isContent: !CHINESE_FUNCTION_WORDS.has(word),
    }));
  }
  if (type === "mark") return [];
  // "US" and "IT" are names.
  const isAcronym = text.length > 1 && text === text.toUpperCase();
  return [{ text, isContent: isAcronym || !isFunctionWord(lower) }];
}

/** A name may hold a function word ("Bank of America") but neither starts nor ends with one. */
function nGrams(words: readonly Word[], length: number): string[] {
  return words.flatMap((first, at) => {
    if (!first.isContent || words[at + length - 1]?.isContent !== true) return [];
    return [
      words
        .slice(at, at + length)
        .map(({ text }) => text)
        .join(" "),
    ];
  });
}

function otherForms(word: string): string[] {
  const short = word.replace(/[-_](?:service|team)$/i, "");
  if (short !== word) return [short];
  return /^[a-z]+$/i.test(word) ? IMPLIED_NOUNS.map((noun) => `${word} ${noun}`) : [];
}
