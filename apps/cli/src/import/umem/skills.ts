import { existsSync, readdirSync } from "node:fs";
import { basename, join, relative } from "node:path";
import * as workspace from "@memhub/workspace";
import type { Project } from "@memhub/workspace/project";
import { badInput } from "../../failure.js";
import { changeFiles, type FileOptions } from "../../workspace/files.js";
import { supplyFor } from "../../workspace/supply.js";
import type { Importing, UmemRecord } from "./records.js";
import type { Store } from "./stores.js";

/** These teach UMem's own commands. */
const OF_UMEM = ["universal-memory", "use-universal-memory"];

interface Found {
  folder: string;
  shelf: workspace.Shelf;
  isGlobal: boolean;
  isPrivate: boolean;
}

/** A project's skills become its canonical folders, and global ones go to the hub. */
export async function importSkills(
  importing: Importing,
  stores: Store[],
  registry: UmemRecord[],
  project: Project | undefined,
  options: FileOptions,
): Promise<void> {
  const found = skillsIn(stores, registry, importing);
  const placeOf = ({ folder }: Found): { file: string } => ({
    file: relative(process.cwd(), folder),
  });
  for (const skill of found.filter(({ isGlobal }) => isGlobal)) {
    await importing.attempt(placeOf(skill), () => toHub(importing, skill));
  }
  const own = found.filter(({ isGlobal }) => !isGlobal);
  if (own.length === 0) return;
  if (!project?.isSetUp) {
    const refusal = badInput("A skill needs a project. Run `memhub init`, and import again.");
    for (const skill of own) importing.report.refuse(placeOf(skill), refusal);
    return;
  }
  await changeFiles(project, "import", options, async (draft) => {
    const added: string[] = [];
    for (const skill of own) {
      await importing.attempt(placeOf(skill), async () => {
        const { name, files } = workspace.readForeignSkill(
          draft,
          skill.folder,
          basename(skill.folder),
        );
        const known = workspace.findShelved(draft, name);
        if (known && workspace.areAlike(workspace.filesOf(draft, known), files)) return "unchanged";
        workspace.addSkill(draft, workspace.shelved(skill.shelf, name), files);
        added.push(name);
        return "added";
      });
    }
    workspace.planCopies(draft, supplyFor(project, { only: added }));
  });
}

function skillsIn(stores: Store[], registry: UmemRecord[], { report }: Importing): Found[] {
  const found = new Map<string, Found>();
  for (const { folder: store, kind } of stores) {
    for (const under of ["skills", "drafts/skills"]) {
      const parent = join(store, under);
      for (const slug of existsSync(parent) ? readdirSync(parent).sort() : []) {
        const folder = join(parent, slug);
        if (found.has(slug) || !existsSync(join(folder, "SKILL.md"))) continue;
        const record = registry.find((each) => each.slug === slug);
        const [isDraft, isGlobal] = [under !== "skills", kind === "global"];
        if (OF_UMEM.includes(slug) || record?.isRetired || (isDraft && isGlobal)) {
          const why = record?.isRetired
            ? "UMem has retired it."
            : isDraft
              ? "It is a draft."
              : "It teaches UMem's commands.";
          report.skip({ file: relative(process.cwd(), folder) }, why);
          continue;
        }
        const isPrivate = record?.isPrivate ?? false;
        const shelf = isDraft ? "draft" : kind === "shared" && !isPrivate ? "shared" : "private";
        found.set(slug, { folder, shelf, isGlobal, isPrivate });
      }
    }
  }
  return [...found.values()];
}

async function toHub(
  { hub, destinationOf }: Importing,
  skill: Found,
): Promise<"added" | "unchanged"> {
  const draft = new workspace.Draft(process.cwd());
  const { name, files } = workspace.readForeignSkill(draft, skill.folder, basename(skill.folder));
  const before = await hub.skill({ name });
  const proposal = { ...workspace.proposalOf(name, files), ...destinationOf(skill) };
  const { version } = await hub.proposeSkill(proposal);
  const isRepeat = before?.versions.some(({ id }) => id === version?.id) ?? false;
  return isRepeat ? "unchanged" : "added";
}
