import { isOrdinaryWord } from "../lexicon/dictionary.js";
import { FOREIGN_FUNCTION_WORDS } from "../lexicon/function-words.js";
import type { Sentence } from "../prose/sentences.js";
import type { Token } from "../prose/tokens.js";
import { chineseMentions } from "./chinese-names.js";
import { codeMentions } from "./code-spans.js";
import { headedNameAt } from "./headed-names.js";
import { coinedNameAt, identifierAt } from "./identifiers.js";
import type { Mention } from "./mention.js";
import { type Casing, properNounAt } from "./proper-nouns.js";

export function findMentions(sentence: Sentence, tokens: readonly Token[]): Mention[] {
  const casing = { isTitleCase: sentence.role === "heading", isEnglish: looksEnglish(tokens) };
  const mentions: Mention[] = [];
  for (let at = 0; at < tokens.length;) {
    const found = mentionsAt(tokens, at, sentence.text, casing);
    mentions.push(...found);
    at = found[0]?.to ?? at + 1;
  }
  return mentions;
}

function mentionsAt(tokens: readonly Token[], at: number, text: string, casing: Casing): Mention[] {
  const token = tokens[at];
  if (token?.type === "code") return codeMentions(token, at);
  if (token?.type === "han") return chineseMentions(tokens, at);
  if (token?.type !== "word") return [];
  // Other languages hyphenate plain words too: "segunda-feira", "trata-se".
  const isForeignCompound =
    !casing.isEnglish && /^\p{L}+-(?!(?:api|db|service)$)\p{Ll}+$/u.test(token.text);
  const candidates = [
    headedNameAt(tokens, at, text),
    isForeignCompound ? undefined : identifierAt(tokens, at),
    casing.isEnglish ? coinedNameAt(tokens, at) : undefined,
    properNounAt(tokens, at, text, casing),
  ].filter((mention) => mention !== undefined);
  return candidates.sort((a, b) => b.to - a.to).slice(0, 1);
}

function looksEnglish(tokens: readonly Token[]): boolean {
  const words = tokens.filter(({ type, text }) => type === "word" && /^\p{Ll}+$/u.test(text));
  const english = words.filter(
    ({ lower }) => isOrdinaryWord(lower) && !FOREIGN_FUNCTION_WORDS.has(lower),
  );
  return english.length * 2 >= words.length;
}
