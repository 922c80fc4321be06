import { MemhubError, type Client, type Skill } from "@memhub/client";
import * as workspace from "@memhub/workspace";
import { findProject } from "@memhub/workspace/project";
import type { HubOptions } from "../connect.js";
import { tableOf } from "../display/table.js";
import { clip, oneLine, printResult, kebabCase } from "../terminal.js";
import { ifHubAnswers } from "../workspace/supply.js";

interface Entry {
  name: string;
  /** Where its canonical form is. */
  origin: workspace.Shelf | "hub" | "hand-written";
  folder: string | null;
  description: string;
  /** Why it can't be used. */
  problem: string | null;
  copies: { folder: string; state: "current" | "outdated" | "edited" }[];
  hub: { id: string; scope: Skill["scope"]; version: number } | null;
}

interface Catalogue {
  entries: Entry[];
  filesOf(entry: Entry): Promise<workspace.SkillFile[]>;
}

async function catalogue(options: HubOptions): Promise<Catalogue> {
  const project = findProject(process.cwd());
  const draft = new workspace.Draft(project?.root ?? process.cwd());
  let hub: Client | undefined;
  const live =
    (await ifHubAnswers(options, (client) =>
      workspace.listHubSkills((hub = client), project?.name),
    )) ?? [];
  const copies = workspace.listCopies(draft);

  const entryOf = (origin: Entry["origin"], name: string, folder: string | null): Entry => {
    const known = live.find((skill) => skill.name === name);
    const { files, description = known?.description ?? "", problem } = read(draft, name, folder);
    const stateOf = (copy: (typeof copies)[number]): Entry["copies"][number]["state"] => {
      if (copy.edits.length > 0) return "edited";
      return !files || workspace.areAlike(files, copy.files) ? "current" : "outdated";
    };
    return {
      name,
      origin,
      folder,
      description,
      problem: problem ?? null,
      copies: copies
        .filter((copy) => copy.name === name && copy.origin === origin)
        .map((copy) => ({ folder: copy.folder, state: stateOf(copy) })),
      hub: known ? { id: known.id, scope: known.scope, version: known.current.number } : null,
    };
  };
  const local = workspace.listShelved(draft);
  const entries = [
    ...local.map(({ shelf, name, folder }) => entryOf(shelf, name, folder)),
    ...live
      .filter(({ name }) => !local.some((skill) => skill.name === name))
      .map(({ name }) => entryOf("hub", name, null)),
    ...workspace
      .listHandWritten(draft)
      .map((skill) => entryOf("hand-written", skill.name, skill.folder)),
  ];
  return {
    entries,
    async filesOf({ name, folder }) {
      if (folder) return workspace.readFolder(draft, folder);
      const skill = live.find((each) => each.name === name);
      return hub && skill ? (await workspace.downloadSkill(hub, skill)).files : [];
    },
  };
}

/** A broken skill is listed with its fault, since a list is where one looks for it. */
function read(
  draft: workspace.Draft,
  name: string,
  folder: string | null,
): { files?: workspace.SkillFile[]; description?: string; problem?: string } {
  if (!folder) return {};
  try {
    const files = workspace.readFolder(draft, folder);
    return { files, description: workspace.checkSkill(folder, name, files).get("description") };
  } catch (error) {
    if (error instanceof MemhubError) return { problem: error.message };
    throw error;
  }
}

function onHub({ hub }: Entry): string {
  return hub ? `${kebabCase(hub.scope)}, v${hub.version}` : "-";
}

export async function list(options: HubOptions): Promise<void> {
  const { entries } = await catalogue(options);
  const rows = entries.map((entry) => [
    oneLine(entry.name),
    entry.origin,
    [...new Set(entry.copies.map(({ state }) => state))].join(", ") || "-",
    onHub(entry),
    oneLine(entry.problem ?? clip(entry.description, 70)),
  ]);
  const table = tableOf(["NAME", "KIND", "COPIES", "HUB", "DESCRIPTION"], rows);
  printResult(options, entries, rows.length > 0 ? table : "No skills yet.");
}

export async function detail(name: string, options: HubOptions): Promise<void> {
  const skills = await catalogue(options);
  const entry = skills.entries.find((each) => each.name === name.toLowerCase());
  if (!entry) throw new MemhubError("NOT_FOUND", `There is no skill ${name} here or on the hub.`);
  const all = await skills.filesOf(entry);
  const skillMd = all.find(({ path }) => path === "SKILL.md")?.content.toString() ?? "";
  const files = all.map(({ path, content, executable }) => ({
    path,
    size: content.length,
    executable,
  }));
  const facts = tableOf(
    ["Skill", `${entry.name} (${entry.origin})`],
    [
      ["Folder", entry.folder ?? "-"],
      ["Hub", onHub(entry)],
      ...(entry.problem ? [["Problem", entry.problem]] : []),
      ...files.map(({ path, size }) => ["File", `${path} (${size} bytes)`]),
      ...entry.copies.map(({ folder, state }) => ["Copy", `${folder} (${state})`]),
    ],
  );
  const text = `${facts}\n\n${skillMd.replaceAll("\r\n", "\n").trimEnd()}`;
  printResult(options, { ...entry, files, skillMd }, text);
}
