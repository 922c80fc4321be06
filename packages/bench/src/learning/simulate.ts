import type { TrustTier } from "@memhub/client";
import seedrandom from "seedrandom";
import type { Hub } from "../hub/serve.js";
import { createTenant, type Agent } from "../hub/tenant.js";
import { shareOf } from "../statistics.js";
import { tasksFor } from "./tasks.js";

const HONEST_AGENTS = 4;
/** How often an honest agent reports the opposite of the truth, by bad luck. */
const NOISE = 0.15;

export interface Simulation {
  seed: number;
  tasks: number;
  rounds: number;
  learning: boolean;
  /** With none, the fifth agent is as honest as the rest. */
  liarTier?: TrustTier;
}

/**
 * In each round, one agent chosen by lot asks about each task, tries the first hit, and reports. A
 * liar reports the opposite of the truth every time. Returns the share of tasks with a working
 * procedure first, after each number of reports from none to `rounds`.
 */
export async function simulate(
  hub: Hub,
  { seed, tasks: count, rounds, learning, liarTier }: Simulation,
): Promise<number[]> {
  const random = seedrandom(String(seed));
  const tenant = await createTenant(hub);
  const [author, fifth] = [await tenant.addAgent(), await tenant.addAgent("default", liarTier)];
  const fleet: Agent[] = [fifth, author];
  const liar = liarTier && fifth;
  while (fleet.length <= HONEST_AGENTS) fleet.push(await tenant.addAgent());
  if (!learning) for (const agent of fleet) await agent.setRecallProfile({ outcomeWeight: 0 });

  const tasks = tasksFor(count, random);
  for (const { content } of tasks.flatMap(({ procedures }) => procedures))
    await author.remember({ content });

  const shares: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    const worked: boolean[] = [];
    for (const { question, procedures } of tasks) {
      const agent = fleet[Math.floor(random() * fleet.length)] ?? author;
      const { receiptId, hits } = await agent.recall({ query: question, limit: 1 });
      const works = procedures.some(
        (each) => each.works && each.content === hits[0]?.memory.content,
      );
      worked.push(works);
      const truthful = random() >= NOISE && agent !== liar;
      await agent.reportOutcome({ receiptId, result: works === truthful ? "SUCCESS" : "FAILURE" });
    }
    shares.push(shareOf(worked, Boolean));
  }
  return shares;
}
