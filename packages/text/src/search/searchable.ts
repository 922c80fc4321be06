import { isEnglishWord, languageOf, type Language } from "../words/language.js";
import { piecesOf, spacedWordsOf, termsOf } from "./terms.js";

/**
 * A memory's content, and the title and tags if its writer gave them. Inferred ones only repeat the
 * content, so they aren't counted again.
 */
export interface Written {
  content: string;
  speaker?: string | null | undefined;
  title?: string | undefined;
  tags?: readonly string[] | undefined;
}

export interface Keywords {
  frequencies: Map<string, number>;
  termCount: number;
  language: Language;
}

/** English words are stemmed. Those of other languages are also indexed in pieces. */
export function keywordsOf({ content, speaker, title, tags = [] }: Written): Keywords {
  const text = [headed(spoken(content, speaker), title), ...tags].join("\n");
  const language = languageOf(text);
  const terms = termsOf(text);
  const words = spacedWordsOf(text);
  // A short text may show no sign of its language but that English has few of its words.
  const long = words.filter((word) => /^\p{L}{4,}$/u.test(word));
  const known = long.filter((word) => isEnglishWord(word.toLowerCase()));
  const english = language === "english" && known.length >= long.length / 2;
  const pieces = english ? [] : words.flatMap(piecesOf);
  const frequencies = new Map<string, number>();
  for (const term of [...terms, ...pieces]) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  return { frequencies, termCount: terms.length, language };
}

export function headedPassagesOf({ content, speaker, title }: Written): string[] {
  return passagesOf(spoken(content, speaker)).map((passage) => headed(passage, title));
}

/** A question names the speaker, where the turn itself says "I". */
function spoken(content: string, speaker: Written["speaker"]): string {
  return speaker ? `${speaker}: ${content}` : content;
}

function headed(text: string, title: string | undefined): string {
  return title && !text.includes(title) ? `${title}\n${text}` : text;
}

/**
 * In UTF-8 bytes, which follow a tokenizer's count across scripts better than characters do. The
 * default model reads 256 tokens, and this leaves room for a title.
 */
export const PASSAGE_BYTES = 720;

/** Where to cut a text that is too long, from the best place to the last resort. */
const BREAKS: readonly RegExp[] = [/(?<=\n|[.!?] |[。！？])/u, /(?<=[\s，、；])/u, /(?:)/u];

/** Cuts a text into pieces that the embedder reads whole, so that any part of it can be found. */
function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let passage = "";
  let size = 0;
  for (const piece of cut(text, 0)) {
    const bytes = Buffer.byteLength(piece);
    if (size + bytes > PASSAGE_BYTES) {
      passages.push(passage);
      [passage, size] = ["", 0];
    }
    passage += piece;
    size += bytes;
  }
  return [...passages, passage].map((each) => each.trim()).filter(Boolean);
}

function cut(text: string, level: number): string[] {
  const at = BREAKS[level];
  if (!at || Buffer.byteLength(text) <= PASSAGE_BYTES) return [text];
  return text.split(at).flatMap((piece) => cut(piece, level + 1));
}
