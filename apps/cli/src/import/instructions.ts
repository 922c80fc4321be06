import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, posix, relative } from "node:path";
import { findProject } from "@memhub/workspace/project";
import { placeOf, type Placing } from "../workspace/place.js";
import type { Destination } from "./destination.js";

const INSTRUCTION_FILE = /^(agents|claude|gemini|copilot-instructions)(\.local|\.override)?\.md$/i;

export function isInstructionFile(path: string): boolean {
  return INSTRUCTION_FILE.test(basename(path));
}

/** Such a file is kept out of git. */
export function isPersonalFile(path: string): boolean {
  return /\.(local|override)\.md$/i.test(path);
}

/** With its lines left empty, so that the others keep their numbers. */
export function withoutUmemBlock(text: string): string {
  return text.replaceAll(/<!--\s*UMEM: START\s*-->.*?<!--\s*UMEM: END\s*-->/gis, (block) =>
    block.replaceAll(/[^\n]/g, ""),
  );
}

/**
 * The file belongs to the project that holds it, and is known by that name in every clone. One that
 * is kept out of git, or that a host keeps in the home folder, is the user's own.
 */
export function placeInstructions(path: string, placing: Placing): Destination & { name?: string } {
  const folder = realpathSync(dirname(path));
  const found = findProject(folder);
  const project = found?.root === homedir() ? undefined : found;
  const isOwn =
    isPersonalFile(path) || (!project && relative(homedir(), folder).match(/^\.[^.]/) !== null);
  const place = placeOf(placing, () => project?.name);
  return {
    ...place,
    scope: place.scope ?? (isOwn ? "AGENT" : undefined),
    name: project && posix.join(project.name, relative(project.root, folder)),
  };
}
