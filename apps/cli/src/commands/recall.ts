import type { MemoryFilter, MemoryType } from "@memhub/client";
import type { Command } from "commander";
import { addEndUser, connectAsAgent, hubCommand, type HubOptions } from "../connect.js";
import { describeHit } from "../display/memory.js";
import { anyType } from "../input/choices.js";
import { localTimeZone, moment } from "../input/moment.js";
import { wholeNumber } from "../input/numbers.js";
import { readWith, repeatable } from "../input/options.js";
import { printResult, warn } from "../terminal.js";
import { addPlaceFilters, placeFilter, type PlaceFilters } from "../workspace/place.js";

interface Options extends HubOptions, PlaceFilters {
  limit: number;
  fleet?: string[];
  type?: MemoryType[];
  tag?: string[];
  thread?: string;
  source?: string;
  since?: string;
  before?: string;
  asOf?: string;
  validAt?: string;
  timeZone?: string;
  includeSuperseded?: boolean;
  brief?: boolean;
  rerank?: boolean;
}

export function addRecall(program: Command): void {
  addPlaceFilters(
    addEndUser(hubCommand(program, "recall", 'recall "how do I roll back auth?" --limit 3')),
  )
    .description("find the memories that answer a question")
    .argument("<question...>", "in plain words")
    .option("--limit <number>", "the most hits to show", readWith(wholeNumber(1, 100)), 5)
    .option("--fleet <name>", "from this fleet; repeat for any", repeatable(String))
    .option("--type <type>", "of this type; repeat for any", repeatable(readWith(anyType)))
    .option("--tag <tag>", "with this tag; repeat for all", repeatable(String))
    .option("--thread <name>", "in this thread")
    .option("--source <prefix>", "with a source that starts with this")
    .option("--since <date>", "written at or after this moment", readWith(moment))
    .option("--before <date>", "written before this moment", readWith(moment))
    .option("--as-of <date>", "answer from what the hub held then", readWith(moment))
    .option("--valid-at <date>", "answer with what was true then", readWith(moment))
    .option("--time-zone <name>", "for dates in the question (default: this machine's)")
    .option("--include-superseded", "also show what newer memories have replaced")
    .option("--rerank", "have the reranker read the best matches, which is slower")
    .option("--brief", "have the hub's language model sum up the hits")
    .action(recall);
}

async function recall(words: string[], options: Options): Promise<void> {
  const query = words.join(" ");
  const hub = await connectAsAgent(options);
  const { limit, asOf, validAt, timeZone = localTimeZone(), includeSuperseded, brief } = options;
  const answer = await hub.recall({
    query,
    limit,
    asOf,
    validAt,
    timeZone,
    includeSuperseded,
    brief,
    rerank: options.rerank,
    filter: { ...placeFilter(options), ...filterOf(options) },
  });
  const hits = answer.hits.map((hit, index) => describeHit(hit, index + 1, query));
  if (answer.brief) hits.unshift(answer.brief.text);
  printResult(
    options,
    answer,
    hits.join("\n\n") || "Nothing that you may read is related to that.",
  );
  if (brief && hits.length > 0 && !answer.brief)
    warn("The hub has no language model, or it gave no brief.");
  if (options.json) return;
  if (answer.weak && hits.length > 0) warn("The best match is weak, and may not answer that.");
  if (options.rerank && !answer.reranked) {
    warn("The reranker read nothing. It may still be loading, and it knows only English.");
  }
  if (answer.keywordsOnly) {
    warn("Only keywords were matched, because no embedding model could read this question.");
  }
}

function filterOf(options: Options): MemoryFilter {
  return {
    fleets: options.fleet,
    types: options.type,
    tags: options.tag,
    thread: options.thread,
    sourcePrefix: options.source,
    createdSince: options.since,
    createdBefore: options.before,
  };
}
