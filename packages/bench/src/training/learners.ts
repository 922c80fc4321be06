import { likelihoodOf, type Features, type Linear, type Tree } from "@memhub/text/training";
import seedrandom from "seedrandom";

export interface Example {
  features: Features;
  label: boolean;
  /** How many rows it stands for, when trees learn from a sample. */
  count?: number;
}

const DESCENT = { rate: 0.1, momentum: 0.9 };
const BOOSTING = { trees: 300, depth: 4, rate: 0.08, penalty: 10, featureShare: 0.4, bins: 24 };

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}

/** Logistic regression with a squared penalty, by AdaGrad with momentum. Rare features are left out. */
export function fitLinear(
  examples: readonly Example[],
  { penalty, leastRows, steps }: Record<"penalty" | "leastRows" | "steps", number>,
): Linear {
  const counts = new Map<string, number>();
  for (const { features } of examples) {
    for (const name in features) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const newWeight = (): Record<"value" | "slope" | "speed" | "squares", number> => ({
    value: 0,
    slope: 0,
    speed: 0,
    squares: 1e-9,
  });
  const bias = newWeight();
  const weights = new Map(
    [...counts].filter(([, count]) => count >= leastRows).map(([name]) => [name, newWeight()]),
  );
  const rows = examples.map(({ features, label }) => ({
    label,
    inputs: [{ weight: bias, input: 1 }].concat(
      Object.entries(features).flatMap(([name, input]) => {
        const weight = weights.get(name);
        return weight ? [{ weight, input }] : [];
      }),
    ),
  }));

  for (let step = 0; step < steps; step++) {
    for (const { inputs, label } of rows) {
      const score = inputs.reduce((sum, { weight, input }) => sum + weight.value * input, 0);
      const error = likelihoodOf(score) - +label;
      for (const { weight, input } of inputs) weight.slope += error * input;
    }
    for (const weight of [bias, ...weights.values()]) {
      const slope = weight.slope + (weight === bias ? 0 : penalty * weight.value);
      weight.squares += slope ** 2;
      weight.speed = DESCENT.momentum * weight.speed + slope / Math.sqrt(weight.squares);
      weight.value -= DESCENT.rate * weight.speed;
      weight.slope = 0;
    }
  }
  const named = [...weights].map(([name, { value }]) => [name, rounded(value)] as const);
  return { bias: rounded(bias.value), weights: Object.fromEntries(named) };
}

/** One feature's values, each replaced by how many of its cuts it is above. */
interface Column {
  feature: string;
  cuts: number[];
  bins: Uint8Array;
}

/** Each row's first and second derivative of the loss, and the leaf that it has reached. */
interface Residuals {
  slopes: Float64Array;
  curves: Float64Array;
  leaves: Uint8Array;
}

/** Gradient boosting of the logistic loss, with trees that split a whole level by one question. */
export function fitTrees(examples: readonly Example[]): Tree[] {
  const random = seedrandom("trees");
  const columns = Object.keys(examples[0]?.features ?? {}).map((name) => columnOf(examples, name));
  const labels = Float64Array.from(examples, ({ label }) => +label);
  const counts = Float64Array.from(examples, ({ count = 1 }) => count);
  const positives = examples.filter(({ label }) => label).length;
  const all = counts.reduce((sum, count) => sum + count);
  const prior = rounded(Math.log(positives / (all - positives)));
  const scores = new Float64Array(examples.length).fill(prior);
  const trees: Tree[] = [{ splits: [], leaves: [prior] }];

  while (trees.length <= BOOSTING.trees) {
    const likelihoods = scores.map(likelihoodOf);
    const rows: Residuals = {
      slopes: likelihoods.map(
        (likelihood, row) => ((labels[row] ?? 0) - likelihood) * (counts[row] ?? 1),
      ),
      curves: likelihoods.map(
        (likelihood, row) => likelihood * (1 - likelihood) * (counts[row] ?? 1),
      ),
      leaves: new Uint8Array(examples.length),
    };
    const splits: Tree["splits"] = [];
    while (splits.length < BOOSTING.depth) {
      const [best] = columns
        .filter(() => random() < BOOSTING.featureShare)
        .flatMap((column) => gainsOf(column, rows, 2 ** splits.length))
        .toSorted((a, b) => b.gain - a.gain);
      if (!best) continue;
      const { column, bin, above } = best;
      splits.push({ feature: column.feature, above });
      rows.leaves = rows.leaves.map((leaf, row) => 2 * leaf + +((column.bins[row] ?? 0) > bin));
    }
    const { slopes, curves } = sumsBy(rows, 2 ** splits.length, new Uint8Array(scores.length), 1);
    const leaves = Array.from(slopes, (slope, leaf) =>
      rounded((BOOSTING.rate * slope) / ((curves[leaf] ?? 0) + BOOSTING.penalty)),
    );
    rows.leaves.forEach((leaf, row) => (scores[row] = (scores[row] ?? 0) + (leaves[leaf] ?? 0)));
    trees.push({ splits, leaves });
  }
  return trees;
}

/** Half the cuts are quantiles of the positive rows, which are few and lie at the edges. */
function columnOf(examples: readonly Example[], feature: string): Column {
  const valuesOf = (rows: readonly Example[]): Float64Array =>
    Float64Array.from(rows, ({ features }) => features[feature] ?? 0);
  const count = BOOSTING.bins / 2;
  const quantiles = [examples, examples.filter(({ label }) => label)].flatMap((rows) => {
    const sorted = valuesOf(rows).sort();
    return Array.from(
      { length: count },
      (_, at) => sorted[Math.floor(((at + 0.5) * sorted.length) / count)] ?? 0,
    );
  });
  const cuts = [...new Set(quantiles.map(rounded))].toSorted((a, b) => a - b);
  const bins = Uint8Array.from(
    valuesOf(examples),
    (value) => cuts.filter((cut) => value > cut).length,
  );
  return { feature, cuts, bins };
}

/** The residuals summed for each leaf and bin, a leaf's bins side by side. */
function sumsBy(
  rows: Residuals,
  leaves: number,
  bins: Uint8Array,
  width: number,
): Omit<Residuals, "leaves"> {
  const [slopes, curves] = [new Float64Array(leaves * width), new Float64Array(leaves * width)];
  for (let row = 0; row < bins.length; row++) {
    const cell = (rows.leaves[row] ?? 0) * width + (bins[row] ?? 0);
    slopes[cell] = (slopes[cell] ?? 0) + (rows.slopes[row] ?? 0);
    curves[cell] = (curves[cell] ?? 0) + (rows.curves[row] ?? 0);
  }
  return { slopes, curves };
}

function gainsOf(
  column: Column,
  rows: Residuals,
  leaves: number,
): { column: Column; bin: number; above: number; gain: number }[] {
  const width = column.cuts.length + 1;
  const { slopes, curves } = sumsBy(rows, leaves, column.bins, width);
  const fitOf = (from: number, to: number): number => {
    let [slope, curve] = [0, BOOSTING.penalty];
    for (let cell = from; cell < to; cell++) {
      slope += slopes[cell] ?? 0;
      curve += curves[cell] ?? 0;
    }
    return slope ** 2 / curve;
  };
  return column.cuts.map((above, bin) => {
    let gain = 0;
    for (let start = 0; start < leaves * width; start += width) {
      gain += fitOf(start, start + bin + 1) + fitOf(start + bin + 1, start + width);
    }
    return { column, bin, above, gain };
  });
}
