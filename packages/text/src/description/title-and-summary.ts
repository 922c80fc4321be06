import type { Line, Outline } from "./outline.js";

const MAX_TITLE_LENGTH = 80;
const MAX_SUMMARY_LENGTH = 280;
// Below this, a summary is worth a further sentence even if that has to be cut.
const THIN_SUMMARY_LENGTH = 100;

export function titleOf({ heading, sentences: [first] }: Outline): string {
  const title = heading ?? (first === undefined ? "" : attributed(first));
  return shorten(title.replace(/(?<=[^.:])[.:。：]$/, ""), MAX_TITLE_LENGTH);
}

/** As many of the first sentences as fit. */
export function summaryOf({ sentences }: Outline): string {
  let summary = "";
  for (const [at, line] of sentences.entries()) {
    const text = line.speaker === sentences[at - 1]?.speaker ? line.text : attributed(line);
    const longer = summary + separatorAfter(summary) + text;
    if (longer.length > MAX_SUMMARY_LENGTH && summary.length >= THIN_SUMMARY_LENGTH) break;
    summary = longer;
  }
  return shorten(summary.replace(/(?<=[^:]):$/, "."), MAX_SUMMARY_LENGTH);
}

function attributed({ speaker, text }: Line): string {
  return speaker === undefined ? text : `${speaker}: ${text}`;
}

/** List items often have no full stop. */
function separatorAfter(text: string): string {
  if (text === "" || /[。！？：；]$/.test(text)) return "";
  return /[.!?:;,…]["'”’)]?$/.test(text) ? " " : "; ";
}

const CLAUSE_END =
  /[,;:](?= )| (?=[-–—(]|(?:because|but|which|so that|while|when|if) )|[，；：、]/g;
const DANGLING = /(?: (?:a|an|and|as|at|by|for|from|in|is|of|on|or|that|the|to|with|[-–—&]))+$/;
const MIN_SHARE_KEPT = 0.5;

/** Cuts at the last clause that fits, or else a word, or else a whole character. */
function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const room = text.slice(0, limit);
  const clauseEnd = [...room.matchAll(CLAUSE_END)].at(-1)?.index;
  const end =
    [clauseEnd, room.lastIndexOf(" ")].find((at = 0) => at >= limit * MIN_SHARE_KEPT) ??
    lastCharacterStart(text, limit);
  return `${room
    .slice(0, end)
    .replace(DANGLING, "")
    .replace(/[ ,;:]+$/, "")}…`;
}

function lastCharacterStart(text: string, limit: number): number {
  const characters = new Intl.Segmenter().segment(text.slice(0, limit + 1));
  return characters.containing(limit - 1)?.index ?? 0;
}
