import { listAll, MemhubError, type Agent, type Client } from "@memhub/client";
import type { Command } from "commander";
import { connect, connectWithLongTimeout, hubCommand, type HubOptions } from "../connect.js";
import { describeMemories } from "../display/memories.js";
import { badInput } from "../failure.js";
import { confirm } from "../input/ask.js";
import { moment } from "../input/moment.js";
import { handleOf } from "../input/names.js";
import { readWith } from "../input/options.js";
import { counted, printResult } from "../terminal.js";
import { addAnswers, type FileOptions } from "../workspace/files.js";

interface Options extends HubOptions, FileOptions {
  reason?: string;
}

export function addQuarantine(agents: Command): void {
  hubCommand(agents, "record", "agents record deploy-agent")
    .description("show how an agent's work has turned out")
    .argument("<agent>", "its name or id")
    .action(showRecord);
  addAnswers(
    hubCommand(agents, "quarantine", "agents quarantine deploy-agent --since 2026-03-01"),
    "asks",
  )
    .description("suspend an agent, withdraw its work and warn all who were shown it")
    .argument("<agent>", "its name or id")
    .requiredOption("--since <date>", "from when its work is taken back", readWith(moment))
    .option("--reason <text>", "why, for the audit trail")
    .action(quarantine);
  addAnswers(hubCommand(agents, "release", "agents release deploy-agent"), "asks")
    .description("undo an agent's latest quarantine")
    .argument("<agent>", "its name or id")
    .option("--reason <text>", "why, for the audit trail")
    .action(release);
}

async function agentNamed(hub: Client, given: string): Promise<Agent> {
  const agents = await listAll(hub.agents, { first: 500 });
  const agent = agents.find(({ id, name }) => id === given || handleOf(name) === handleOf(given));
  if (agent) return agent;
  throw new MemhubError(
    "NOT_FOUND",
    `There is no agent ${given}. \`memhub agents list\` has their names.`,
  );
}

async function showRecord(given: string, options: HubOptions): Promise<void> {
  const hub = await connect(options);
  const agent = await agentNamed(hub, given);
  const record = await hub.agentRecord({ agentId: agent.id });
  const lines = [
    `${agent.name}${agent.suspendedAt ? " (suspended)" : ""}`,
    `Wrote:      ${record.written}, of which ${record.current} current, ${record.held} held and ${record.undone} undone by others`,
    `For others: ${record.workedForOthers} worked, ${record.failedForOthers} failed`,
    `Reported:   ${record.reports}, with most others on ${record.agreed} memories and against them on ${record.disagreed}`,
    `Weight:     ${record.credibility * 100}% of its tier's`,
    ...record.quarantines.map(
      ({ createdAt, since, undoneAt }) =>
        `Quarantined ${createdAt}, for its work since ${since}${undoneAt ? " (undone)" : ""}`,
    ),
    ...(record.failing.length > 0 ? ["Failing:", describeMemories(record.failing)] : []),
  ];
  printResult(options, record, lines.join("\n"));
}

async function quarantine(given: string, options: Options & { since: string }): Promise<void> {
  const hub = await connectWithLongTimeout(options);
  const { id: agentId, name } = await agentNamed(hub, given);
  const { since, reason } = options;
  const preview = await hub.quarantinePreview({ agentId, since });
  const readers = preview.readers.map((reader) => reader.name).join(", ");
  const plan = [
    ...(preview.sample.length > 0 ? [describeMemories(preview.sample)] : []),
    `Withdraws ${counted(preview.forgotten, "memory", "memories")} and ${counted(preview.skills, "skill version", "skill versions")}.`,
    `Takes back its edits (${preview.rolledBack}), supersessions (${preview.revived}) and removals (${preview.restored}).`,
    ...preview.skippedMemories.map(
      ({ id }) => `Leaves its edit to ${id}, which someone else has edited since.`,
    ),
    `${counted(preview.reached, "agent was", "agents were")} shown some of it${readers && `: ${readers}`}.`,
  ].join("\n");
  if (options.dryRun) {
    return printResult(options, { ...preview, dryRun: true }, `${plan}\nWould quarantine ${name}.`);
  }
  await confirm(options, plan, `Quarantine ${name}?`);
  const done = await hub.quarantineAgent({ agentId, since, reason });
  const text = `Suspended ${name}, changed ${counted(done.count, "memory", "memories")} and warned ${counted(done.reached, "agent", "agents")}. \`memhub agents release\` undoes it.`;
  printResult(options, done, text);
}

async function release(given: string, options: Options): Promise<void> {
  const hub = await connectWithLongTimeout(options);
  const { id: agentId, name } = await agentNamed(hub, given);
  const latest = (await hub.agentRecord({ agentId })).quarantines.find(({ undoneAt }) => !undoneAt);
  if (!latest) throw badInput(`${name} has no quarantine to undo.`);
  const plan = `The quarantine of ${latest.createdAt} changed ${counted(latest.count, "memory", "memories")}.`;
  if (options.dryRun)
    return printResult(options, { ...latest, dryRun: true }, `${plan}\nWould undo it.`);
  await confirm(options, plan, "Undo it?");
  const undone = await hub.undoQuarantine({ id: latest.id, reason: options.reason });
  const left = undone.skipped > 0 ? ` Left ${undone.skipped} that changed since.` : "";
  printResult(
    options,
    undone,
    `Undid the quarantine of ${name}, and put back ${undone.restored}.${left}`,
  );
}
