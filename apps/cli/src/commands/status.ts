import type { Client } from "@memhub/client";
import { findProject } from "@memhub/workspace/project";
import type { Command } from "commander";
import { chooseHub, connectAsAgent, hubCommand, type HubOptions } from "../connect.js";
import { authorOf } from "../display/memory.js";
import { tableOf } from "../display/table.js";
import { findRunning } from "../personal/find.js";
import { printResult, kebabCase } from "../terminal.js";

export function addStatus(program: Command): void {
  hubCommand(program, "status", "status")
    .description("show the hub, who you are there, and this project; it starts nothing")
    .action(status);
}

async function status(options: HubOptions): Promise<void> {
  const found = findProject(process.cwd());
  const project = found?.isSetUp ? found : undefined;
  const choice = await chooseHub(options);
  const personal = choice.kind === "personal";
  const url = personal ? (await findRunning())?.url : choice.url;
  const known = url ? await ask(await connectAsAgent(options), project?.name) : undefined;

  const hosts = project?.hosts.map(({ id }) => id) ?? [];
  const hubLine = personal ? `personal, ${url ? `running at ${url}` : "not running"}` : choice.url;
  const rows = [["Project", project ? project.name : "none; run `memhub init` in one"]];
  if (project) rows.push(["Hosts", hosts.join(", ") || "none"]);
  if (known) {
    const { viewer, memories, skills } = known;
    const counts = Object.entries(memories).map(([type, count]) => `${count} ${kebabCase(type)}`);
    rows.push(
      ["You", `${authorOf(viewer.actor)} in tenant ${viewer.tenant.name}`],
      ["Memories", counts.join(", ") || "none"],
      ["Skills", `${skills} on the hub`],
    );
  }
  const data = {
    hub: { personal, running: Boolean(url), url: url ?? null },
    project: project ? { name: project.name, root: project.root, hosts } : null,
    ...known,
  };
  printResult(options, data, tableOf(["Hub", hubLine], rows));
}

interface Known {
  viewer: Awaited<ReturnType<Client["viewer"]>>;
  memories: Record<string, number>;
  skills: number;
}

async function ask(hub: Client, project: string | undefined): Promise<Known> {
  const [viewer, counts, skills] = await Promise.all([
    hub.viewer(),
    hub.memoryCounts({ by: "TYPE", filter: { project } }),
    hub.skills({ first: 1, project, statuses: ["ACTIVE"] }),
  ]);
  const memories = Object.fromEntries(counts.map(({ value, count }) => [String(value), count]));
  return { viewer, memories, skills: skills.totalCount };
}
