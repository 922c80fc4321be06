import type { Scope } from "@memhub/client";
import { mapValues } from "es-toolkit";
import { createTenant, rememberAll, type Agent } from "../hub/tenant.js";
import { mean, percentile, shareOf } from "../statistics.js";
import type { Bench, Options } from "../suite.js";
import { figure, type Table } from "../table.js";
import { readCorpus } from "./corpus.js";
import { openFloor, type Floor } from "./floor.js";
import { footprintOf } from "./footprint.js";
import { CLIENTS, duringFlood, rateOf } from "./load.js";
import { millisecondsOf, sideBySide, type Timings } from "./timing.js";

const BATCH = 100;
const BATCHES_IN_A_THOUSAND = 10;
const WRITES = 320;
/** So many questions each are asked during an import, during a flood, and by the agent that may read little. */
const ASKED_ASIDE = 120;
const IMPORTED_ASIDE = 2_000;
const OF_FLOODER = 500;

type Shelf = [writer: Agent, scope: Scope];

export async function speedSuite(bench: Bench, { data, size }: Options): Promise<Table[]> {
  const { texts, questions } = await readCorpus(data, size + WRITES + IMPORTED_ASIDE);
  const [ofNarrow, duringImport, duringFlooding] = [
    questions.splice(0, ASKED_ASIDE),
    questions.splice(0, ASKED_ASIDE),
    questions.splice(0, ASKED_ASIDE),
  ];
  const hub = await bench.startHub();
  const tenant = await createTenant(hub);
  const agent = await tenant.addAgent("home");
  const outsider = await tenant.addAgent("away", "CROSS_FLEET");
  const narrow = await tenant.addAgent("home", "RESTRICTED");
  const narrowTexts = texts.slice(0, size).filter((_, at) => at % 100 === 0);
  // The agent that is timed may read the first three of these.
  const shelves: Shelf[] = [
    [agent, "TEAM"],
    [agent, "AGENT"],
    [outsider, "ORG"],
    [outsider, "TEAM"],
    [outsider, "AGENT"],
  ];

  const floor = await openFloor(bench.scratch);
  try {
    await rememberAll(narrow, narrowTexts, (content) => ({ content }));
    await floor.write(narrowTexts);
    const others = texts.slice(0, size).filter((_, at) => at % 100 !== 0);
    const imports = await importAll(others, shelves, floor);
    const answered = new Set<string>();
    const ask = async (asker: Agent, query: string): Promise<void> => {
      const { hits } = await asker.recall({ query, limit: 10 });
      if (hits.length > 0) answered.add(query);
    };
    const recallsOf = (asker: Agent, asked: string[]): Promise<Timings> =>
      sideBySide(asked, { hub: (query) => ask(asker, query), floor: floor.recall });
    const recalls = await recallsOf(agent, questions);
    const timed = questions.slice(-recalls.hub.length);
    const withHits = mapValues(recalls, (times) =>
      times.filter((_, at) => answered.has(timed[at] ?? "")),
    );
    const narrowRecalls = await recallsOf(narrow, ofNarrow);
    const found = await shareFound(narrow, narrowTexts.slice(0, ASKED_ASIDE));
    const writes = await sideBySide(texts.slice(size, size + WRITES), {
      hub: (content) => agent.remember({ content }),
      floor: (content) => floor.write([content]),
    });
    const footprint = await footprintOf(hub.pid);
    const rates = {
      hub: await rateOf(questions, (query) => ask(agent, query)),
      floor: await rateOf(questions, floor.recall),
    };
    const busy = await recallsDuringImport(agent, duringImport, texts.slice(size + WRITES));
    const flooded = await duringFlood(
      hub,
      { texts: texts.slice(0, OF_FLOODER), questions },
      async () => {
        const times: number[] = [];
        for (const query of duringFlooding)
          times.push(await millisecondsOf(() => ask(agent, query)));
        return times;
      },
    );
    return [
      [
        [
          `At ${size} memories, ms`,
          "Requests",
          "p50",
          "p95",
          "Floor p50",
          "Floor p95",
          "p50 / floor",
        ],
        ["recall", ...latencyOf(recalls)],
        ["recall, those with hits", ...latencyOf(withHits)],
        ["recall, reading 1%", ...latencyOf(narrowRecalls)],
        ["recall during an import", ...latencyOf({ hub: busy, floor: recalls.floor })],
        ["recall during a flood", ...latencyOf({ hub: flooded, floor: recalls.floor })],
        ["write", ...latencyOf(writes)],
      ],
      [
        [`${CLIENTS} clients`, "Hub", "Floor", "Share of the floor"],
        [
          "recalls a second",
          figure(rates.hub, 0),
          figure(rates.floor, 0),
          figure(rates.hub / rates.floor, 2),
        ],
      ],
      [
        ["Reading 1%", "Share"],
        ["own memories found by their first half", figure(found)],
      ],
      [
        ["Import, memories a second", "All", "First thousand", "Last thousand"],
        ["hub", ...ratesOf(imports.hub)],
        ["floor", ...ratesOf(imports.floor)],
      ],
      [
        ["Resident memory", "MiB"],
        [bench.scratch.databaseUrl ? "hub" : "hub with its database", figure(footprint.hub, 0)],
        ["model", figure(footprint.model, 0)],
      ],
    ];
  } finally {
    await floor.close();
  }
}

/** Fills the shelves a batch at a time, in turn. Gives each batch's milliseconds for one memory. */
async function importAll(texts: string[], shelves: Shelf[], floor: Floor): Promise<Timings> {
  const timings: Timings = { hub: [], floor: [] };
  const waiting = [...texts];
  while (waiting.length > 0) {
    console.error(`Importing: ${texts.length - waiting.length} of ${texts.length}`);
    for (const [writer, scope] of shelves) {
      const batch = waiting.splice(0, BATCH);
      if (batch.length === 0) break;
      const toHub = (): Promise<unknown> =>
        rememberAll(writer, batch, (content) => ({ content, scope }));
      timings.hub.push((await millisecondsOf(toHub)) / batch.length);
      timings.floor.push((await millisecondsOf(() => floor.write(batch))) / batch.length);
    }
  }
  return timings;
}

/** Whether the filter loses hits: the tenant has many memories that begin alike, and that it can't read. */
async function shareFound(agent: Agent, own: string[]): Promise<number> {
  const found: boolean[] = [];
  for (const content of own) {
    const { hits } = await agent.recall({ query: content.slice(0, content.length / 2), limit: 10 });
    found.push(hits.some(({ memory }) => memory.content === content));
  }
  return shareOf(found, Boolean);
}

async function recallsDuringImport(
  agent: Agent,
  questions: string[],
  texts: string[],
): Promise<number[]> {
  const times: number[] = [];
  const ask = async (): Promise<void> => {
    for (const query of questions) {
      if (texts.length > 0)
        times.push(await millisecondsOf(() => agent.recall({ query, limit: 10 })));
    }
  };
  const write = async (): Promise<void> => {
    while (times.length < questions.length && texts.length > 0) {
      await rememberAll(agent, texts.slice(0, BATCH), (content) => ({ content }));
      texts.splice(0, BATCH);
    }
  };
  await Promise.all([write(), ask()]);
  return times;
}

function latencyOf({ hub, floor }: Timings): Table[number] {
  const percentiles = [hub, floor].flatMap((times) => [
    percentile(times, 50),
    percentile(times, 95),
  ]);
  const ratio = percentile(hub, 50) / percentile(floor, 50);
  return [hub.length, ...[...percentiles, ratio].map((value) => figure(value, 1))];
}

function ratesOf(batches: number[]): string[] {
  const parts = [
    batches,
    batches.slice(0, BATCHES_IN_A_THOUSAND),
    batches.slice(-BATCHES_IN_A_THOUSAND),
  ];
  return parts.map((part) => figure(1000 / mean(part), 0));
}
