import { align } from "./alignment.js";
import { parseClaim, type Claim } from "./claim.js";
import { inDoubt, REPLACED, type Finding } from "./findings.js";
import { replacesValueOf } from "./replacement.js";
import { judgeRewording } from "./rewording.js";
import { judgeNegation, judgeSwap } from "./same-sentence.js";
import { changesTopic } from "./subjects.js";
import { coexist, isSelfContained } from "./vetoes.js";

export type { Finding };

/** Memories whose embeddings have a lower cosine than this aren't worth comparing. */
export const MIN_CANDIDATE_SIMILARITY: number = 0.4;

/**
 * Whether `later` updates `earlier`, may do so, or (null) can be true beside it. `similarity` is the
 * cosine of their embeddings, if known; it can raise a doubt but never decides an update.
 */
export function compareClaims(
  earlier: string,
  later: string,
  similarity: number | null,
): Finding | null {
  const current = parseClaim(later);
  const old = current && parseClaim(earlier);
  if (!old || !current || coexist(old, current)) return null;
  if (replacesValueOf(old, current)) return isSelfContained(old) ? REPLACED : inDoubt(REPLACED);
  const finding = judge(old, current, similarity);
  return finding && !(isSelfContained(old) && isSelfContained(current))
    ? inDoubt(finding)
    : finding;
}

function judge(earlier: Claim, later: Claim, similarity: number | null): Finding | null {
  const edits = align(earlier, later);
  if (!edits) return judgeRewording(earlier, later, similarity);
  const [edit] = edits;
  if (!edit) return judgeNegation(earlier, later);
  const isSwap = edits.length === 1 && edit.removed.length > 0 && edit.added.length > 0;
  if (
    isSwap &&
    later.change !== "replacement" &&
    Math.abs(edit.removed.length - edit.added.length) <= 2
  ) {
    return judgeSwap(edit, earlier, later);
  }
  if (edits.some((each) => changesTopic(each, earlier, later))) return null;
  return judgeRewording(earlier, later, similarity);
}
