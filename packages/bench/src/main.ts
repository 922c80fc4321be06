import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Command, InvalidArgumentError, Option } from "commander";
import { currentSuite } from "./current/suite.js";
import { feedSuite } from "./feed/suite.js";
import { graphSuite } from "./graph/suite.js";
import { learningSuite } from "./learning/suite.js";
import { lessonsSuite } from "./lessons.js";
import { privacySuite } from "./privacy/suite.js";
import { mergedSuite, recallSuite } from "./recall/suite.js";
import { run } from "./run.js";
import { speedSuite } from "./speed/suite.js";
import { steeringSuite } from "./steering.js";
import type { Options, Suite } from "./suite.js";
import { render } from "./table.js";

const program = new Command("npm run bench --").description(
  "Measures a hub on scratch data: embedded, or in a new database on the server in DATABASE_URL.",
);

function add(name: string, description: string, suite: Suite): Command {
  const data = "the data sets, as docs/benchmarks.md lays them out";
  return addSimulated(name, description, suite).requiredOption("--data <folder>", data, path);
}

function addSimulated(name: string, description: string, suite: Suite): Command {
  return program
    .command(name)
    .description(description)
    .action(async (options: Options) => {
      const tables = await run(suite, options, process.env);
      console.log(tables.map(render).join("\n\n"));
    });
}

/** npm runs a script in the repository's root, wherever the user stands. */
function path(given: string): string {
  return resolve(process.env.INIT_CWD ?? "", given);
}

function count(given: string): number {
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw new InvalidArgumentError("It must be a whole number above 0.");
}

const notes = new Option("--notes <folder>", "logs with recall-questions.jsonl, as one more family")
  .argParser(path)
  .default(fileURLToPath(new URL("../training/logs", import.meta.url)), "the training logs");

add("recall", "how often the right memory comes back, each set in its own tenant", recallSuite)
  .addOption(notes)
  .option("--rerank", "also ask with the reranker")
  .option("--conversations", "also write the conversations with rememberConversation")
  .option("--fit", "fit the ranking's weights to all the sets, and write them to the source");
add("merged", "the same with all the sets in one tenant", mergedSuite)
  .addOption(notes)
  .option("--size <memories>", "then fill the tenant up to this, and ask again", count, 1);
add("privacy", "how well personal data is found", privacySuite);
add("steering", "what the scanner holds, and what it lets through", steeringSuite);
add("current", "whether the current fact comes first", currentSuite).option(
  "--pairs <file>",
  "labelled pairs to use instead of updates.jsonl",
  path,
);
add(
  "speed",
  "latency, throughput and fairness beside their floors, and memory use",
  speedSuite,
).option("--size <memories>", "how many memories the tenant holds", count, 10_000);
addSimulated("learning", "how fast a fleet learns from its outcomes", learningSuite)
  .option("--seed <number>", "decides the tasks and every lot", count, 1)
  .option("--seeds <count>", "how many seeds to average, from that one on", count, 5);
addSimulated("lessons", "what the hooks keep of prompts to a coding agent", lessonsSuite);
addSimulated("graph", "what the graph adds to questions that take two hops", graphSuite);
add("feed", "how soon a write reaches subscribers on another hub", feedSuite);

await program.parseAsync().catch((error: Error) => program.error(error.message));
