import * as workspace from "@memhub/workspace";
import type { HubOptions } from "../connect.js";
import { consentByPrompt, changeFiles, printOutcome, requireProject } from "../workspace/files.js";
import type { FileOptions } from "../workspace/files.js";
import { ifHubAnswers, supplyFor, type SyncOptions } from "../workspace/supply.js";

type Options = HubOptions & FileOptions & SyncOptions;

function requireKnown(draft: workspace.Draft, names: string[], others: { name: string }[]): void {
  const known = [...workspace.listCopies(draft), ...others].map(({ name }) => name);
  for (const name of names) if (!known.includes(name)) workspace.requireShelved(draft, name);
}

export async function sync(names: string[], options: Options): Promise<void> {
  const project = requireProject();
  const fromHub = await ifHubAnswers(options, (hub) => workspace.fetchHubSkills(hub, project.name));
  const outcome = await changeFiles(project, "skills sync", options, (draft) => {
    requireKnown(draft, names, [{ name: "memhub" }, ...(fromHub ?? [])]);
    const only = names.length > 0 ? names : undefined;
    workspace.planCopies(draft, supplyFor(project, { fromHub, only, drift: options.drift }));
    if (options.checkGitignore) workspace.checkGitignore(draft);
  });
  printOutcome(options, outcome);
}

export async function cleanup(names: string[], options: Options): Promise<void> {
  const consent = consentByPrompt(options, "Remove these copies?");
  const outcome = await changeFiles(requireProject(), "skills cleanup", consent, (draft) => {
    requireKnown(draft, names, []);
    for (const copy of workspace.listCopies(draft)) {
      if (names.length > 0 && !names.includes(copy.name)) continue;
      workspace.removeCopy(draft, copy, options.drift ?? "keep");
    }
  });
  printOutcome(options, outcome);
}

export async function repair(options: Options): Promise<void> {
  const project = requireProject();
  const fromHub = await ifHubAnswers(options, (hub) => workspace.fetchHubSkills(hub, project.name));
  const consent = consentByPrompt(options, "Repair these?");
  const outcome = await changeFiles(project, "skills repair", consent, (draft) => {
    workspace.planPrivateFolder(draft);
    workspace.repairNames(draft);
    workspace.planCopies(draft, supplyFor(project, { fromHub, drift: options.drift ?? "mend" }));
  });
  printOutcome(options, outcome);
}
