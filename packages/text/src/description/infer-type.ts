import { BASE_VERBS, isPastTense, isThirdPerson } from "../names/lexicon/verbs.js";
import { wordsOf } from "../words/tokeniser.js";
import type { Outline } from "./outline.js";
import * as cue from "./type-cues.js";

export type InferredType =
  "FACT" | "EPISODE" | "DECISION" | "PREFERENCE" | "TASK" | "PLAN" | "ACTION";

const LABELLED_TYPES = ["DECISION", "TASK", "PLAN", "PREFERENCE", "EPISODE", "ACTION"] as const;
const LABEL = /^([^:：]{2,20})[:：]|^(TODO|FIXME)\b/;
const SENTENCES_READ = 3;
const MAX_SENTENCE_LENGTH = 300;
const CONDITION = /^(?:if|when|whenever|unless|in case|to|se|如果)(?![a-z])/i;
// "Can you renew it?" asks for work, not for an answer.
const QUESTION = /^(?!(?:can|could) (?:you|someone) (?!tell)).*[?？]$/i;
const UNDECIDED = /(?:\b(?:not|never|nothing|nobody)|n't) (?:\w+ ){0,2}(?:decided|agreed|chosen)/i;
const PRESENT = /^(?:is|are|am|has|does|do|can|must|should|may|will|requires|uses|isn't|doesn't)$/;
const SELF = /^(?:(?:I|We)(?:'ve| have)? )?(?:(?:just|also|finally|successfully) )?/i;

/** A writer's label decides; then the first sentence that is more than a fact. */
export function inferType({ heading, sentences, isSmallTalk }: Outline): InferredType {
  if (isSmallTalk) return "EPISODE";
  // Further down a document, a stray "we decided" says nothing about the whole.
  const texts = sentences
    .slice(0, heading === undefined ? SENTENCES_READ : 1)
    .map(({ text }) => text.slice(0, MAX_SENTENCE_LENGTH).replaceAll("’", "'"));
  const label = heading ?? LABEL.exec(texts[0] ?? "")?.[0] ?? "";
  const labelled = LABELLED_TYPES.find((type) => cue.LABELS[type].test(label));
  if (labelled !== undefined) return labelled;
  const type = texts.map(typeOfSentence).find((found) => found !== "FACT") ?? "FACT";
  // Manuals use the past tense too, but only reports say when.
  const isManual = heading !== undefined && !cue.EARLIER.test(texts[0] ?? "");
  return type === "EPISODE" && isManual ? "FACT" : type;
}

function typeOfSentence(text: string): InferredType {
  if (CONDITION.test(text) || QUESTION.test(text)) return "FACT";
  if (cue.DECIDED.test(text) && !UNDECIDED.test(text)) return "DECISION";
  if (cue.PREFERRED.test(text)) return "PREFERENCE";
  if (cue.ASSIGNED.test(text)) return "TASK";
  const words = wordsOf(text);
  if (isOwnWork(text)) return "ACTION";
  if (cue.INTENDED.test(text)) return "PLAN";
  if (cue.WILL.test(text) && cue.LATER.test(text)) return "PLAN";
  if (tellsOfThePast(text, words)) return "EPISODE";
  // An order with no deadline is know-how: "Roll back with deployctl."
  const isOrder = BASE_VERBS.has(words[0] ?? "") || cue.OBLIGED.test(text);
  return isOrder && cue.DEADLINE.test(text) ? "TASK" : "FACT";
}

/** "Restarted the worker" or "I merged the fix". */
function isOwnWork(text: string): boolean {
  const rest = text.replace(SELF, "");
  const [verb = "", next = "", ...others] = rest.toLowerCase().split(" ", 4);
  // "Archived projects are read-only."
  if ([next, ...others].some((word) => PRESENT.test(word))) return false;
  const hasNoSubject = rest === text && isPastTense(verb) && /^(?:the|an?|all|\d+)$/.test(next);
  return hasNoSubject || cue.WORK_DONE.test(verb) || cue.CARRIED_OUT.test(text);
}

/** The first verb gives the tense: "is owned by" and "runs the cached build" are present. */
function tellsOfThePast(text: string, words: readonly string[]): boolean {
  if (cue.HAPPENED.test(text)) return true;
  const at = words.findIndex((word, n) => PRESENT.test(word) || isPastVerb(word, words[n - 1]));
  const verb = words[at];
  if (verb === undefined || PRESENT.test(verb)) return false;
  if (cue.EARLIER.test(text)) return true;
  const isPresentToo = words.some((word, n) => (n < at ? isThirdPerson(word) : PRESENT.test(word)));
  return !isPresentToo && !/^(?:was|were)$/.test(verb);
}

function isPastVerb(word: string, before = "the"): boolean {
  if (/^(?:the|an?|be|been|of|for|with|in|on|to|and|or)$|'[sm]$/.test(before)) return false;
  return /^(?:was|were|had|did)$/.test(word) || (isPastTense(word) && !word.includes("-"));
}
