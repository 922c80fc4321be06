import { listAll, MemhubError, type Client, type Workflow } from "@memhub/client";
import { connectAsAgent, type HubOptions } from "../connect.js";
import { tableOf } from "../display/table.js";
import { isSameWorkflow } from "../input/names.js";
import { counted, oneLine, printResult } from "../terminal.js";
import type { FileOptions } from "../workspace/files.js";
import { placeOf, usualProject, type Placing } from "../workspace/place.js";
import { nameIn, type Naming } from "./naming.js";
import { describeProposal } from "./publish.js";

interface Options extends HubOptions, FileOptions, Placing, Naming {
  description: string;
  step?: string[];
  note?: string;
  reason?: string;
}

export async function track(given: string | undefined, options: Options): Promise<void> {
  const name = nameIn(given, options);
  const { description, step: steps, note } = options;
  const input = { name, description, steps, note, ...placeOf(options) };
  if (options.dryRun) return printResult(options, { dryRun: true, input }, `Would track ${name}.`);
  const tracked = await (await connectAsAgent(options)).trackWorkflow(input);
  const { id, name: known, occurrences, status } = tracked.workflow;
  const lines = [`${oneLine(known)} has been seen ${counted(occurrences, "time")}.`];
  if (tracked.warnings.length > 0)
    lines.push("Other agents get this only as an approved skill.", ...tracked.warnings);
  if (status === "RECOMMENDED") lines.push(`To make it a skill: memhub skills propose ${id}`);
  printResult(options, tracked, lines.join("\n"));
}

export async function recommend(options: HubOptions): Promise<void> {
  const hub = await connectAsAgent(options);
  const found = await listAll(hub.workflows, {
    statuses: ["RECOMMENDED"],
    project: usualProject(),
  });
  const workflows = found.toSorted((a, b) => b.occurrences - a.occurrences);
  const rows = workflows.map(({ id, occurrences, name }) => [id, `${occurrences}`, oneLine(name)]);
  const none = "No workflow recurs yet. Note each time with `memhub skills track`.";
  printResult(options, workflows, rows.length > 0 ? tableOf(["ID", "SEEN", "NAME"], rows) : none);
}

export async function propose(given: string, options: Options): Promise<void> {
  const hub = await connectAsAgent(options);
  const workflow = await findWorkflow(hub, given);
  if (options.dryRun) {
    return printResult(options, { dryRun: true, workflow }, `Would propose ${workflow.name}.`);
  }
  const proposal = await hub.proposeWorkflow({ id: workflow.id, reason: options.reason });
  printResult(options, proposal, describeProposal(proposal));
}

export async function findWorkflow(hub: Client, given: string): Promise<Workflow> {
  const workflows = await listAll(hub.workflows, { first: 500, project: usualProject() });
  const workflow = workflows.find(({ id, name }) => id === given || isSameWorkflow(name, given));
  if (!workflow) {
    throw new MemhubError(
      "NOT_FOUND",
      `There is no workflow ${given}. See \`memhub skills recommend\`.`,
    );
  }
  return workflow;
}

/** The latest account of its steps, or else the memories that proved it. */
export async function instructionsOf(hub: Client, { id, description }: Workflow): Promise<string> {
  const evidence = (await hub.workflow({ id, first: 50 }))?.evidence.nodes ?? [];
  const steps = evidence.find((each) => each.steps.length > 0)?.steps ?? [];
  const listed = steps.map((step, index) => `${index + 1}. ${step.replaceAll("\n", "\n   ")}`);
  const cited =
    listed.length > 0 ? [] : (evidence.find((each) => each.memories.length > 0)?.memories ?? []);
  const memories = await Promise.all(cited.map((memory) => hub.memory({ id: memory.id })));
  const text = listed.join("\n") || memories.map((memory) => memory?.content).join("\n\n");
  return `## Steps\n\n${text.trim() || description}\n`;
}
