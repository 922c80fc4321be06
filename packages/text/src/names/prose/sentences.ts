import { isFunctionWord } from "../lexicon/function-words.js";
import { type Block, markdownBlocks } from "./markdown-blocks.js";
import { speakerOf } from "./speaker.js";

export interface Sentence extends Block {
  /** Who says it, in a line such as "Dana: I moved to Lisbon." The text then omits the label. */
  readonly speaker: string | undefined;
  readonly opensLine: boolean;
}

const WRAPPED_LINE_LENGTH = 60;
const TASK_BOX = /^\[[ xX]\] /;
// Intl.Segmenter finds no break before a lower-case name, and breaks inside code.
const CODE_OR_STOP = /`[^`]{1,300}`|[.!?…]["'”’)]{0,2}(?= )|[。！？।][”」）]?/g;
const ABBREVIATION =
  /(?:^|[ (])(?:[A-Z]|[Ee]\.g|[Ii]\.e|vs|cf|approx|incl|Mrs?|Ms|Dra?|Prof|Sra?|St|Art|U\.S|[ap]\.m)$/;

export function readSentences(content: string): Sentence[] {
  return markdownBlocks(content).flatMap(({ role, text }) =>
    unwrappedLines(text.replace(TASK_BOX, "")).flatMap((line) => {
      const speaker = role === "body" ? speakerOf(line) : undefined;
      const said = speaker === undefined ? line : line.slice(speaker.length + 1);
      const sentences = role === "heading" ? [said] : splitAtStops(said);
      return sentences.map((sentence, at) => ({
        role,
        text: sentence,
        speaker,
        opensLine: at === 0,
      }));
    }),
  );
}

/** A line break may wrap a paragraph or part two notes that have no full stops. */
function unwrappedLines(text: string): string[] {
  const lines: string[] = [];
  let previous = "";
  for (const raw of text.split("\n")) {
    const line = raw.replace(/[\s\p{Cc}]+/gu, " ").trim();
    if (line === "") continue;
    lines.push(continues(previous, line) ? `${lines.pop() ?? ""} ${line}` : line);
    previous = line;
  }
  return lines;
}

function continues(previous: string, line: string): boolean {
  if (previous === "" || /^[\p{L} ]{2,30}: /u.test(line)) return false;
  return (
    previous.length >= WRAPPED_LINE_LENGTH ||
    previous.endsWith(",") ||
    isFunctionWord(previous.slice(previous.lastIndexOf(" ") + 1)) ||
    isFunctionWord(
      line
        .split(" ", 1)
        .join("")
        .replace(/^(?:the|an?|we|it)$/, ""),
    )
  );
}

function splitAtStops(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of line.matchAll(CODE_OR_STOP)) {
    if (mark.startsWith("`")) continue;
    if (mark === "." && ABBREVIATION.test(line.slice(Math.max(0, index - 8), index))) continue;
    sentences.push(line.slice(start, index + mark.length).trim());
    start = index + mark.length;
  }
  return [...sentences, line.slice(start).trim()].filter((sentence) => sentence !== "");
}
