import type { EntityKind } from "../entity-kinds.js";
import { CHINESE_FUNCTION_WORDS, CHINESE_HEAD_NOUNS, CHINESE_PLACES } from "../lexicon/chinese.js";
import type { Token } from "../prose/tokens.js";
import { unspacedWords } from "../../words/tokeniser.js";
import { type Mention, WEIGHT } from "./mention.js";

const HEADS = CHINESE_HEAD_NOUNS.flatMap(([, nouns]) => [...nouns]);
const HEAD_OR_PLACE = new RegExp(
  `(${HEADS.join("|")})(?![器员於于])|${[...CHINESE_PLACES].join("|")}`,
  "g",
);
const MAX_MODIFIER_LENGTH = 4;
const MAX_NAMES_IN_A_RUN = 4;

export function chineseKind(name: string): EntityKind | undefined {
  if (CHINESE_PLACES.has(name)) return "PLACE";
  return CHINESE_HEAD_NOUNS.find(([, nouns]) =>
    [...nouns].some((noun) => name.endsWith(noun)),
  )?.[0];
}

/** Names in a run of Chinese: those that end in a telling noun, places, and 《titles》. */
export function chineseMentions(tokens: readonly Token[], at: number): Mention[] {
  const run = tokens[at]?.text ?? "";
  const span = { from: at, to: at + 1, weight: WEIGHT.properNoun };
  if (tokens[at - 1]?.text === "《" && tokens[at + 1]?.text === "》") {
    return [{ name: run, kind: "CONCEPT", ...span }];
  }
  const matches = [...run.matchAll(HEAD_OR_PLACE)].slice(0, MAX_NAMES_IN_A_RUN);
  return matches.flatMap(({ 0: found, 1: head, index }) => {
    const modifier = head === undefined ? "" : modifierBefore(run, index);
    if (head !== undefined && modifier.length < 2) return [];
    return [{ name: modifier + found, kind: chineseKind(found), ...span }];
  });
}

/** The words back to a function word or the start of the run; none if no such edge is near. */
function modifierBefore(run: string, end: number): string {
  const words = unspacedWords(run.slice(Math.max(0, end - 2 * MAX_MODIFIER_LENGTH), end));
  const edge = words.findLastIndex((word) => CHINESE_FUNCTION_WORDS.has(word));
  const modifier = words.slice(edge + 1).join("");
  return modifier.length > MAX_MODIFIER_LENGTH ? "" : modifier;
}
