import { fitOf, mentionedKeys, type Period } from "@memhub/text";
import type { Candidate } from "./arm.js";
import type { Match } from "./fusion.js";

const ON_THE_DATE = 3;
/** From this fit on, a memory is inside a period and not only near it. */
const INSIDE = 0.75;
const TELLS_WHEN = 1.3;
const OTHER_SPEAKER = 0.7;
/** A turn says its fill from this many terms. A shorter one, or a question, loses up to so much. */
const SUBSTANCE = { terms: 30, short: 0.3, asking: 0.1 };

const ASKS_WHEN = /^\s*(?:(?:since )?when|how long)\b/i;

/** What a question says of its answer, beside its subject. */
export interface Cues {
  periods: readonly Period[];
  asksWhen: boolean;
  /** Those of the matches' speakers that it names. */
  speakers: ReadonlySet<string>;
}

export function cuesIn(question: string, periods: Period[], among: readonly Match[]): Cues {
  const speakers = new Set(among.flatMap(({ candidate }) => candidate.speaker ?? []));
  const named = speakers.size > 0 ? mentionedKeys(question).filter((key) => speakers.has(key)) : [];
  return { periods, asksWhen: ASKS_WHEN.test(question), speakers: new Set(named) };
}

export function isInside(candidate: Candidate, periods: readonly Period[]): boolean {
  return fitOf(candidate, periods) >= INSIDE;
}

export function dateFactor(candidate: Candidate, cues: Cues): number {
  const fit = 1 + (ON_THE_DATE - 1) * fitOf(candidate, cues.periods);
  return fit * (cues.asksWhen && candidate.tellsTime ? TELLS_WHEN : 1);
}

/** Others' turns are marked down, so that the speaker's small talk doesn't pass a note about them. */
export function speakerFactor({ speaker }: Candidate, { speakers }: Cues): number {
  return speaker === null || speakers.size === 0 || speakers.has(speaker) ? 1 : OTHER_SPEAKER;
}

/**
 * "Thanks, Dana!" is close to any question about Dana, and stands beside good matches. A turn that
 * has all of the question's words loses nothing, however short it is.
 */
export function substanceFactor({ thread, length, asks }: Candidate, coverage: number): number {
  if (thread === null) return 1;
  const shortfall = Math.max(0, 1 - length / SUBSTANCE.terms);
  const loss = SUBSTANCE.short * shortfall + (asks ? SUBSTANCE.asking : 0);
  return 1 - loss * (1 - coverage ** 2);
}
