import { missingFrom, type Claim } from "./claim.js";
import { MAYBE_CHANGED, MAYBE_OPPOSITE, MAYBE_OTHER_VALUE, type Finding } from "./findings.js";
import { takesList } from "./slots.js";
import { haveRivalSubjects, shareSubject } from "./subjects.js";
import { isContent, isName, type Token } from "./tokens.js";
import { NEGATIONS } from "./words/grammar.js";
import { areOpposites } from "./words/opposites.js";
import { PREFERENCES } from "./words/verbs.js";

/** What two claims have in common, and what only one of them says. */
interface Overlap {
  lost: Token[];
  gained: Token[];
  /** How many content words both have. A high cosine stands in for the synonyms that this misses. */
  shared: number;
  /** The same, as a share of the shorter claim. */
  coverage: number;
  /** Whether they have more in common than their subject. */
  beyondSubject: boolean;
}

// Each cosine that a pair reaches counts as one more shared word.
const SUPPORTING_SIMILARITIES = [0.6, 0.75];
const CLOSE_SIMILARITY = 0.65;
/** Longer sentences are explanation, where words are shared by chance. */
const MAX_CONTENT_WORDS = 16;

/** Judges claims in different words. Without a shared frame nothing is certain. */
export function judgeRewording(
  earlier: Claim,
  later: Claim,
  similarity: number | null,
): Finding | null {
  if (Math.max(earlier.content.length, later.content.length) > MAX_CONTENT_WORDS) return null;
  if (isErrand(earlier) || isErrand(later)) return null;
  const overlap = overlapOf(earlier, later, similarity);
  if (!shareSubject(earlier, later)) {
    const isClose = (similarity ?? 0) >= CLOSE_SIMILARITY;
    return isClose && mayHaveRewordedSubject(earlier, later, overlap) ? MAYBE_OTHER_VALUE : null;
  }
  const { lost, gained, shared, coverage, beyondSubject } = overlap;

  if (later.change && reportsChange(later, overlap)) return MAYBE_CHANGED;
  if (shared < 2 || coverage < 0.3) return null;
  if (haveRivalQuantities(overlap) && (beyondSubject || similarity === null))
    return MAYBE_OTHER_VALUE;
  if (coverage < 0.5 || !beyondSubject) return null;
  if (later.form !== "event" && areOpposed(earlier, later, overlap)) return MAYBE_OPPOSITE;
  if (lost.length === 0 || gained.length === 0) return null;
  if (earlier.content.some((token) => PREFERENCES.has(token.stem))) return MAYBE_OTHER_VALUE;
  if (takesList(earlier) || earlier.negated) return null;
  return haveRivalNames(overlap) && coverage >= 0.6 ? MAYBE_OTHER_VALUE : null;
}

/** A rewording can drop the subject's words, or turn it into the value: "refunds are signed by Bo". */
function mayHaveRewordedSubject(earlier: Claim, later: Claim, overlap: Overlap): boolean {
  const kept = earlier.content.length - overlap.lost.length;
  if (kept === 0) return false;
  if (haveRivalQuantities(overlap)) return !haveRivalSubjects(earlier, later);
  const losesOnlySubject = overlap.lost.every((token) => earlier.topic.includes(token));
  return kept >= 2 && losesOnlySubject && haveRivalNames(overlap) && !later.topic.some(isName);
}

/** "Check the logs" says what to do and claims nothing. */
function isErrand(claim: Claim): boolean {
  return claim.form === "instruction" && takesList(claim);
}

function overlapOf(earlier: Claim, later: Claim, similarity: number | null): Overlap {
  const lost = missingFrom(later, earlier.content);
  const kept = earlier.content.filter((token) => !lost.includes(token));
  const support = SUPPORTING_SIMILARITIES.filter((step) => (similarity ?? 0) >= step).length;
  const shared = new Set(kept.map((token) => token.stem)).size + support;
  return {
    lost,
    gained: missingFrom(earlier, later.content),
    shared,
    coverage: shared / Math.min(earlier.stems.size, later.stems.size),
    beyondSubject: support > 0 || kept.some((token) => !earlier.topic.includes(token)),
  };
}

function reportsChange(later: Claim, overlap: Overlap): boolean {
  if (haveRivalQuantities(overlap)) return true;
  const isRelated =
    overlap.beyondSubject || haveRivalNames(overlap) || later.change === "replacement";
  return isRelated && overlap.coverage >= 0.3;
}

function areOpposed(earlier: Claim, later: Claim, overlap: Overlap): boolean {
  const wording = [...overlap.gained, ...later.tokens.filter((token) => token.text === "must")];
  const hasAntonym = overlap.lost.some((old) =>
    wording.some((token) => areOpposites(old.stem, token.stem)),
  );
  if (earlier.negated === later.negated) return hasAntonym;
  return !hasAntonym && (earlier.negated ? denies(earlier, later) : denies(later, earlier));
}

/** Whether most of what follows the negation is something that the other claim says. */
function denies({ tokens }: Claim, other: Claim): boolean {
  const at = tokens.findIndex((token) => NEGATIONS.has(token.text) || token.text === "without");
  const denied = tokens
    .slice(at + 1)
    .filter(isContent)
    .slice(0, 4);
  return denied.length > 0 && missingFrom(other, denied).length * 2 <= denied.length;
}

/** A bare number may have its unit elsewhere, as in "a TTL of 3600". */
function haveRivalQuantities({ lost, gained }: Overlap): boolean {
  const dimensionsOf = (part: Token[]): string[] =>
    part.flatMap((token) => token.quantity?.dimension ?? []);
  const current = dimensionsOf(gained);
  return dimensionsOf(lost).some((old) =>
    current.some((own) => own === old || own === "count" || old === "count"),
  );
}

function haveRivalNames({ lost, gained }: Overlap): boolean {
  return [lost, gained].every((part) =>
    part.some((token) => isName(token) || token.kind === "date"),
  );
}
