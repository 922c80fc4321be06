import { relative } from "node:path";
import type { Site } from "@memhub/workspace";
import { findProject } from "@memhub/workspace/project";
import type { Command } from "commander";
import { localCommand } from "../connect.js";
import { describeSteps } from "../display/steps.js";
import { tableOf } from "../display/table.js";
import { printResult } from "../terminal.js";
import { addAnswers, consentByPrompt, siteOf, type FileOptions } from "../workspace/files.js";

export function addRollback(program: Command): void {
  addAnswers(localCommand(program, "rollback", "rollback --dry-run"), "asks")
    .description("undo the last change to this project's files; repeat to go further back")
    .action(rollback);

  const snapshots = program.command("snapshots").description("see what can be rolled back");
  localCommand(snapshots, "list", "snapshots list")
    .description("list the changes to this project's files, newest first")
    .action(list);
}

/** Also where `init` has been rolled back. */
function siteHere(): Site {
  return siteOf(findProject(process.cwd())?.root ?? process.cwd());
}

async function rollback(options: FileOptions): Promise<void> {
  const { rollBack } = await import("@memhub/workspace");
  const undone = await rollBack(siteHere(), consentByPrompt(options, "Roll this back?"));
  const verb = undone.dryRun ? "Would roll" : "Rolled";
  const end = `${verb} back snapshot ${undone.snapshot} (${undone.operation}).`;
  printResult(options, undone, `${describeSteps(undone.changes)}\n${end}`);
}

async function list(options: FileOptions): Promise<void> {
  const { listSnapshots } = await import("@memhub/workspace");
  const site = siteHere();
  const snapshots = listSnapshots(site).map(({ id, operation, at, state, files }) => ({
    id,
    operation,
    at,
    state,
    files: files.map(({ path }) => relative(site.root, path)),
  }));
  const rows = snapshots.map(({ id, at, operation, state, files }) =>
    [id, at, operation, files.length, state].map(String),
  );
  const table = tableOf(["ID", "WHEN", "OPERATION", "FILES", "STATE"], rows);
  printResult(options, snapshots, rows.length > 0 ? table : "No snapshots.");
}
