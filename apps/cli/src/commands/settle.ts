import type { Command } from "commander";
import { connectAsAgent, hubCommand, type HubOptions } from "../connect.js";
import { describeSettlement } from "../display/memory.js";
import { badInput } from "../failure.js";
import { repeatable } from "../input/options.js";
import { counted, printResult } from "../terminal.js";

interface Options extends HubOptions {
  supersedes?: string[];
  keeps?: string[];
  reason?: string;
}

export function addSettle(program: Command): void {
  hubCommand(program, "settle", "settle NEW_ID --supersedes OLD_ID --keeps OTHER_ID")
    .description("say which memories a newer one has outdated")
    .argument("<id>", "the memory that is current")
    .option("--supersedes <id>", "a memory that it replaces; repeat for more", repeatable(String))
    .option("--keeps <id>", "a memory that holds beside it; repeat for more", repeatable(String))
    .option("--reason <text>", "why; it is kept with the link")
    .action(settle);
}

async function settle(id: string, options: Options): Promise<void> {
  const { supersedes, keeps, reason } = options;
  if (!supersedes && !keeps) throw badInput("Name memories with --supersedes or --keeps.");
  const hub = await connectAsAgent(options);
  const settled = await hub.settleMemory({ id, supersedes, keeps, reason });
  const lines = [
    `Settled ${settled.memory.id}.`,
    ...describeSettlement(settled),
    ...(keeps ? [`It holds beside ${counted(keeps.length, "memory", "memories")}.`] : []),
  ];
  printResult(options, settled, lines.join("\n"));
}
