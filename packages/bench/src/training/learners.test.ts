import { likelihoodOf, linearScore, treesScore } from "@memhub/text/training";
import { expect, test } from "vitest";
import { fitLinear, fitTrees } from "./learners.js";

test("a linear model learns how often a feature means yes, and leaves out a rare one", () => {
  const examples = Array.from({ length: 200 }, (_, at) => ({
    features: { cue: at % 2, ...(at === 0 && { rare: 1 }) },
    label: at % 2 === 1 ? at >= 40 : at < 20,
  }));
  const model = fitLinear(examples, { penalty: 0, leastRows: 2, steps: 300 });
  expect(Object.keys(model.weights)).toEqual(["cue"]);
  expect(likelihoodOf(linearScore(model, { cue: 1 }))).toBeCloseTo(0.8);
  expect(likelihoodOf(linearScore(model, { cue: 0 }))).toBeCloseTo(0.1);
});

test("trees learn what no single feature tells, and the same each time", () => {
  const examples = Array.from({ length: 200 }, (_, at) => {
    const [a, b] = [at % 2, (at >> 1) % 2];
    return { features: { a, b }, label: a !== b };
  });
  const trees = fitTrees(examples);
  expect(examples.map(({ features }) => treesScore(trees, features) > 0)).toEqual(
    examples.map(({ label }) => label),
  );
  expect(fitTrees(examples)).toEqual(trees);
});
