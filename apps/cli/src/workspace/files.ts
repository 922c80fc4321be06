import { join } from "node:path";
import { MemhubError } from "@memhub/client";
import type { Consent, Draft, Outcome, Site } from "@memhub/workspace";
import { findProject, type Project } from "@memhub/workspace/project";
import { Option, type Command } from "commander";
import envPaths from "env-paths";
import { describeSteps } from "../display/steps.js";
import { confirm, type Answers } from "../input/ask.js";
import { printResult, warn } from "../terminal.js";

export const UNDO_HINT = "`memhub rollback` undoes this.";

export interface FileOptions extends Answers {
  json?: boolean;
}

/** A command that doesn't ask still takes `--yes`, so that a script needn't know which do. */
export function addAnswers(command: Command, asks: "asks" | "never asks" = "never asks"): Command {
  return command
    .option("--dry-run", "show what would change, and change nothing")
    .addOption(new Option("-y, --yes", "don't ask").hideHelp(asks !== "asks"));
}

export function requireProject(folder: string = process.cwd()): Project {
  const project = findProject(folder);
  if (project?.isSetUp) return project;
  throw new MemhubError("NOT_FOUND", "Memhub isn't set up in this project. Run `memhub init`.");
}

export function siteOf(root: string): Site {
  return { root, stateFolder: join(envPaths("memhub", { suffix: "" }).data, "snapshots") };
}

export function consentByPrompt(options: Answers, question: string, heading?: string): Consent {
  const approve: Consent["approve"] = (steps) =>
    confirm(options, [heading, describeSteps(steps)].filter(Boolean).join("\n"), question);
  return { dryRun: options.dryRun, approve: options.yes ? undefined : approve };
}

export async function changeFiles(
  { root }: Project,
  operation: string,
  { dryRun, approve }: Consent,
  plan: (draft: Draft) => Promise<void> | void,
): Promise<Outcome> {
  const { transact } = await import("@memhub/workspace");
  const outcome = await transact(siteOf(root), operation, plan, { dryRun, approve });
  for (const warning of outcome.warnings) warn(warning);
  return outcome;
}

export function describeOutcome({ changes, dryRun }: Outcome): string {
  if (changes.length === 0) return "No file needs to change.";
  const end = dryRun ? "This was a dry run." : UNDO_HINT;
  return `${describeSteps(changes)}\n${end}`;
}

export function printOutcome(
  options: FileOptions,
  outcome: Outcome,
  more: { data?: object; lines?: string[] } = {},
): void {
  const { dryRun, changes, snapshot } = outcome;
  const text = [describeOutcome(outcome), ...(more.lines ?? [])].join("\n");
  printResult(options, { ...more.data, dryRun, changes, snapshot }, text);
}
