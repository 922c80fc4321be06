import trained from "./weights.json" with { type: "json" };

export type Features = Record<string, number>;

/** A logistic regression: a weight for each feature that it knows. */
export interface Linear {
  bias: number;
  weights: Record<string, number>;
}

/** A tree asks all its questions of every row, and the answers, read as bits, number a leaf. */
export interface Tree {
  splits: { feature: string; above: number }[];
  leaves: number[];
}

export interface Weights {
  /** Whether a text is worded like an update. */
  announces: Linear;
  /** Whether a text is worded like a fact that gets updated. */
  standing: Linear;
  /** Whether one memory updates another, with and without their similarity in meaning. */
  byMeaning: Tree[];
  byWords: Tree[];
  /** Whether a likely update answers a question in place of the first hit. */
  answers: Linear;
}

/** Written by `npm run train`. */
export const WEIGHTS: Weights = trained;

export function linearScore({ bias, weights }: Linear, features: Features): number {
  let score = bias;
  for (const name in features) score += (weights[name] ?? 0) * (features[name] ?? 0);
  return score;
}

export function treesScore(trees: readonly Tree[], features: Features): number {
  let score = 0;
  for (const { splits, leaves } of trees) {
    let leaf = 0;
    for (const { feature, above } of splits) leaf = 2 * leaf + +((features[feature] ?? 0) > above);
    score += leaves[leaf] ?? 0;
  }
  return score;
}

export function likelihoodOf(score: number): number {
  return 1 / (1 + Math.exp(-score));
}
