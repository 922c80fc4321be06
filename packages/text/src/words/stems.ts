import { stem } from "porter2";
import { wordsOf } from "./tokeniser.js";

/** Only English in lower case is stemmed. Any other word is returned as it is. */
export function stemOf(word: string): string {
  return /^[a-z]{3,}$/.test(word) ? stem(word) : word;
}

export function stems(text: string): ReadonlySet<string> {
  return new Set(wordsOf(text).map(stemOf));
}
