import { frontMatterTitle } from "../names/prose/markdown-blocks.js";
import { readSentences, type Sentence } from "../names/prose/sentences.js";
import { isRemark, isSmallTalk } from "./small-talk.js";

/** A memory as plain text. */
export interface Outline {
  /** The heading that it starts with. */
  readonly heading: string | undefined;
  /** Never empty: the sentences that say most, or else whatever there is. */
  readonly sentences: readonly Line[];
  readonly isSmallTalk: boolean;
  /** The heading and the first sentences, where a memory says what it is about. */
  readonly opening: string;
}

export type Line = Pick<Sentence, "text" | "speaker">;

const MAX_SENTENCES = 40;
const OPENING_LENGTH = 1500;
const FENCE = /^[ \t]*(?:```|~~~)[\w+-]*[ \t]*$/gm;
// "Author: Dana" or "Status: resolved" above a report.
const FIELD = /^[\p{L} ]{2,24}: (?:\S+ ){0,7}\S*[^.!?]$/u;
// A bare link, or "For example:" above code that is left out.
const POINTER = /^(?:[^:]{2,30}: )?https?:\/\/\S+$|^(?:\S+ ){0,2}[\w)]+:$|^TODO$/;

export function readOutline(content: string): Outline {
  const all = readSentences(content)
    .map((sentence) => ({ ...sentence, text: sentence.text.replaceAll("`", "").trim() }))
    .filter(({ text }) => text !== "");
  const heading = all[0]?.role === "heading" ? all[0].text : frontMatterTitle(content);
  const body = all.filter(({ role }) => role === "body").slice(0, MAX_SENTENCES);
  const said = body.filter((sentence) => !isSmallTalk(sentence));
  const statements = said.filter(({ text }) => isStatement(text, heading !== undefined));
  const news = statements.filter((sentence) => !isRemark(sentence));
  const sentences = [news, statements, said, body].find(({ length }) => length > 0) ?? [
    { text: withoutProse(content, all, heading), speaker: undefined },
  ];
  const opening = [heading ?? "", ...sentences.map(({ text }) => text)].join("\n");
  return {
    heading,
    sentences,
    isSmallTalk: heading === undefined && body.length > 0 && said.every(isRemark),
    opening: opening.slice(0, OPENING_LENGTH),
  };
}

function isStatement(text: string, isDocument: boolean): boolean {
  if (/[?？]$/.test(text) || POINTER.test(text)) return false;
  return !(isDocument && FIELD.test(text));
}

/** A table, a bare heading, code alone, or marks that Markdown hides. */
function withoutProse(content: string, all: readonly Sentence[], heading?: string): string {
  const cells = all.filter(({ role }) => role === "cell").map(({ text }) => text);
  const text = cells.join(", ") || heading || content.replace(FENCE, "").trim() || content.trim();
  return text.replace(/\s+/g, " ");
}
