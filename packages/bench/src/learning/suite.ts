import { mean } from "../statistics.js";
import type { Bench } from "../suite.js";
import { figure, type Table } from "../table.js";
import { simulate } from "./simulate.js";

const TASKS = 40;
const SHOWN_AFTER = [0, 1, 2, 5, 10, 20];
const RUNS = [
  { name: "no liar", learning: true },
  { name: "a liar", learning: true, liarTier: "STANDARD" },
  { name: "a liar of the highest tier", learning: true, liarTier: "ADMIN" },
  { name: "learning off", learning: false },
] as const;

export async function learningSuite(
  { startHub }: Bench,
  { seed, seeds }: { seed: number; seeds: number },
): Promise<Table[]> {
  const hub = await startHub();
  const rounds = Math.max(...SHOWN_AFTER);
  const table: Table = [
    ["Working procedure first, after reports a task", ...SHOWN_AFTER, "Each seed, at the end"],
  ];
  for (const { name, ...run } of RUNS) {
    const runs: number[][] = [];
    for (let next = seed; next < seed + seeds; next++)
      runs.push(await simulate(hub, { seed: next, tasks: TASKS, rounds, ...run }));
    const after = (reports: number): number[] => runs.map((shares) => shares[reports] ?? NaN);
    table.push([
      name,
      ...SHOWN_AFTER.map((reports) => figure(mean(after(reports)))),
      after(rounds)
        .map((share) => figure(share))
        .join(" "),
    ]);
  }
  return [table];
}
