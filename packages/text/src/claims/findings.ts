export interface Finding {
  /** "update" retires the earlier memory; "doubtful" keeps both and opens a review. */
  verdict: "update" | "doubtful";
  /** One of a fixed set: it outlives an erased memory, so it never quotes one. */
  reason: string;
}

export const OTHER_VALUE: Finding = {
  verdict: "update",
  reason: "The same statement with another value.",
};

export const OPPOSITE: Finding = {
  verdict: "update",
  reason: "The opposite statement about the same subject.",
};

export const REPLACED: Finding = {
  verdict: "update",
  reason: "The later memory says that the earlier value was replaced.",
};

export const MAYBE_OTHER_VALUE: Finding = {
  verdict: "doubtful",
  reason: "The memories may give different values for the same thing.",
};

export const MAYBE_OPPOSITE: Finding = {
  verdict: "doubtful",
  reason: "The memories may make opposite statements.",
};

export const MAYBE_CHANGED: Finding = {
  verdict: "doubtful",
  reason: "The later memory reports a change to the same subject.",
};

export function inDoubt(finding: Finding): Finding {
  if (finding === OTHER_VALUE) return MAYBE_OTHER_VALUE;
  if (finding === OPPOSITE) return MAYBE_OPPOSITE;
  return finding === REPLACED ? MAYBE_CHANGED : finding;
}
