import type { RecallProfile } from "../kernel/actors.js";
import type { Candidate } from "./arm.js";
import { dateFactor, speakerFactors, type Cues } from "./cues.js";
import { relevanceOf, type Match, type Parts } from "./fusion.js";

/** The most that each nudge moves a score, as a share of it. */
const IMPORTANCE_NUDGE = 0.02;
const FRESHNESS_NUDGE = 0.02;
/** Success gains less than failure loses, so that a proven memory doesn't crowd out relevant ones. */
const OUTCOME_NUDGE = { up: 0.1, down: 0.3 };
const FRESHNESS_HALF_LIFE_MS = 30 * 24 * 3600 * 1000;

interface Factors {
  date: number;
  speaker: number;
  substance: number;
  rerank: number;
  importance: number;
  freshness: number;
  outcomes: number;
}

/** A score is `keyword + vector + graph + thread + time`, times each of the factors. */
export interface Explanation extends Parts, Factors {}

export interface Ranked {
  id: string;
  score: number;
  parts: Parts;
  factors: Factors;
  candidate: Candidate;
}

/** Best first. */
export function rank(
  matches: readonly Match[],
  cues: Cues,
  now: Date,
  profile: RecallProfile = {},
): Ranked[] {
  const ranked = matches.map(({ candidate, parts }): Ranked => {
    const { speaker, substance } = speakerFactors(candidate, cues);
    const factors: Factors = {
      date: dateFactor(candidate, cues),
      speaker,
      substance,
      rerank: 1,
      importance: 1 + IMPORTANCE_NUDGE * (2 * candidate.importance - 1),
      freshness: freshnessOf(candidate.occurredAt, now, profile.freshness),
      outcomes: outcomesOf(candidate.merit * (profile.outcomeWeight ?? 1)),
    };
    const score = relevanceOf(parts) * productOf(factors);
    return { id: candidate.id, score, parts, factors, candidate };
  });
  return ranked.toSorted((a, b) => b.score - a.score || (a.id < b.id ? 1 : -1));
}

function productOf({ date, speaker, substance, importance, freshness, outcomes }: Factors): number {
  return date * speaker * substance * importance * freshness * outcomes;
}

function outcomesOf(merit: number): number {
  return 1 + merit * (merit > 0 ? OUTCOME_NUDGE.up : OUTCOME_NUDGE.down);
}

/** Distance from now counts either way, so a date in the future gains nothing. */
function freshnessOf(occurredAt: Date, now: Date, nudge: number = FRESHNESS_NUDGE): number {
  const distance = Math.abs(now.getTime() - occurredAt.getTime());
  return 1 - nudge * (1 - 0.5 ** (distance / FRESHNESS_HALF_LIFE_MS));
}
