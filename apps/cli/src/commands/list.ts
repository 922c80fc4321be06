import type { Memory, MemoryStatus, MemoryType } from "@memhub/client";
import type { Command } from "commander";
import { addEndUser, connectAsAgent, hubCommand, type HubOptions } from "../connect.js";
import { describeMemories } from "../display/memories.js";
import { anyType, choiceOf } from "../input/choices.js";
import { wholeNumber } from "../input/numbers.js";
import { notBlank, readWith, repeatable } from "../input/options.js";
import { printResult } from "../terminal.js";
import { addPlaceFilters, placeFilter, type PlaceFilters } from "../workspace/place.js";

const status = choiceOf<Memory["status"]>(["ACTIVE", "HELD", "SUPERSEDED", "EXPIRED", "ARCHIVED"]);

interface Options extends HubOptions, PlaceFilters {
  limit: number;
  after?: string;
  thread?: string;
  tag?: string[];
  type?: MemoryType[];
  status?: MemoryStatus[];
}

export function addList(program: Command): void {
  addPlaceFilters(addEndUser(hubCommand(program, "list", "list --scope project --tag deploys")))
    .description("list memories, newest first")
    .option("--thread <name>", "of this conversation or document, oldest first", notBlank)
    .option("--tag <tag>", "with this tag; repeat for all", repeatable(String))
    .option("--type <type>", "of this type; repeat for any", repeatable(readWith(anyType)))
    .option(
      "--status <status>",
      `${status.expected} (default: active)`,
      repeatable(readWith(status)),
    )
    .option("--limit <number>", "the most to show", readWith(wholeNumber(1, 500)), 50)
    .option("--after <cursor>", "go on where an earlier list ended")
    .action(list);
}

async function list(options: Options): Promise<void> {
  const { tag: tags, type: types, status: statuses, limit: first, after, thread } = options;
  const filter = { ...placeFilter(options), tags, types, statuses, thread };
  const hub = await connectAsAgent(options);
  const { nodes, totalCount, pageInfo } = await hub.memories({
    first,
    after,
    filter,
    oldestFirst: thread !== undefined,
  });
  const next = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  const more = next ? `\n${nodes.length} of ${totalCount}. For more, pass --after ${next}` : "";
  const text = nodes.length > 0 ? describeMemories(nodes) + more : "No memories.";
  printResult(options, { memories: nodes, total: totalCount, next }, text);
}
