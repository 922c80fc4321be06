import type { Line, Outline } from "./outline.js";
import { shorten } from "./shorten.js";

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
