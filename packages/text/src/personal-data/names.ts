import type { Span } from "./kinds.js";
import { type Cue, cueFor } from "./name-cues.js";
import { findNameRuns, type Run, type Word } from "./name-runs.js";
import { around } from "./spans.js";

const CODE = /```[^]*?```|`[^`\n]{1,200}`|\bhttps?:\/\/\S+/g;
const SURNAME_ENDING =
  /(?:[oe]v[aá]?|sk[iyaá]|cki|wicz|[ivc]i[cć]|enko|chuk|s[seo]n|dóttir|berg|str[öo]m|qvist|gaard|nen|mann|stein|escu|poulos|dze|shvili|yan|o[gğ]lu|[nrl]ez|[ei]lli|etti|ini|moto|mura|kawa|yama|[ое]ва?|ина?|ск(?:ий|ая)|енко)$/;
const LIST_SEPARATOR = /^(?:,|,? and| &) $/;
const ENGLISH = /\b(?:the|and|is|was|are|of|with|to|from|will|has|by)\b/i;

export function findNames(text: string): Span[] {
  const prose = text.replace(CODE, (code) => "~".repeat(code.length));
  const names: Span[] = [];
  for (const run of findNameRuns(prose)) {
    const { before, after } = around(prose, run);
    const cue = cueFor({ before, after });
    const previous = names.at(-1);
    const isListed = previous && LIST_SEPARATOR.test(prose.slice(previous.end, run.start));
    const isEnglish = ENGLISH.test(`${before} ${after}`);
    if (isName(run, isListed && cue === "none" ? "possible" : cue, isEnglish)) {
      names.push({ start: run.start, end: run.end });
    }
  }
  return names;
}

function isName({ words, hasInitial, isCapitalised }: Run, cue: Cue, isEnglish: boolean): boolean {
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last || cue === "against") return false;
  if (cue === "certain") return true;
  if (words.length > 4) return false;
  if (!isCapitalised) {
    if (first.type === "given") return words.length > 1 || cue === "likely";
    return words.length === 2 && (hasInitial || (hasSurname(last) && cue !== "unlikely"));
  }
  if (words.length === 1) return isNameAlone(first, cue, hasInitial);
  if (first.type === "given" || hasInitial) return true;
  if (cue === "unlikely") return false;
  if (words[1]?.type === "given" || hasSurname(last)) return true;
  if (last.type === "ordinary" || last.type === "product") return cue === "likely";
  if (first.type === "ambiguous" || first.type === "family") return true;
  if (words.every(({ type }) => type === "place")) return false;
  // The dictionary is English, so only in English does it say anything that a word isn't in it.
  return cue !== "none" || (isEnglish && words.every(({ type }) => type === "unknown"));
}

function isNameAlone(word: Word, cue: Cue, hasInitial: boolean): boolean {
  if (cue === "unlikely") return false;
  switch (word.type) {
    case "given":
      return true;
    case "family":
      return hasInitial || cue !== "none";
    case "ambiguous":
    case "unknown":
      return cue === "likely" || (cue === "possible" && hasSurname(word));
    default:
      return false;
  }
}

function hasSurname({ type, text }: Word): boolean {
  return type === "family" || (type === "unknown" && SURNAME_ENDING.test(text));
}
