import { z } from "zod";
import { line, optional, reason, text } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { audienceFields } from "../../write/inputs.js";
import { refuseFile, type Folder, type FolderFile } from "./format/folder.js";

const name = line(LIMITS.skillName).refine(
  (given) => /^[a-z0-9]+(-[a-z0-9]+)*$/.test(given),
  "must be lowercase letters and digits with single hyphens between them, such as roll-back-auth",
);
const description = text(LIMITS.skillDescription);
const body = text(LIMITS.skillBody);
const frontmatter = optional(z.record(z.string(), z.unknown()));

const path = text(1_000).transform((given) => given.replace(/^(\.\/)+/, ""));
const files = optional(
  z
    .array(z.object({ path, base64: z.string(), executable: optional(z.boolean()) }))
    .max(LIMITS.skillFiles),
);

export const project = optional(line(LIMITS.label));

export const skillInput = z.object({
  skillId: optional(z.string()),
  name,
  description,
  body,
  frontmatter,
  files,
  ...audienceFields,
  project,
  reason: optional(reason),
});
export type SkillInput = z.input<typeof skillInput>;

/** What it leaves out stays as it is. */
export const skillEdit = z.object({
  name: optional(name),
  description: optional(description),
  body: optional(body),
  frontmatter,
  files,
  removeFiles: optional(z.array(path).max(LIMITS.skillFiles)),
});
export type SkillEdit = z.input<typeof skillEdit>;

export const revisionInput = skillEdit.extend({
  id: z.string(),
  ...audienceFields,
  project,
  reason: optional(reason),
});

export const oneSkill = z.object({ id: z.string(), reason: optional(reason) });
export type OneSkill = z.input<typeof oneSkill>;

export function folderOf(given: z.output<typeof skillInput>): Folder {
  const { name, description, body, frontmatter = {}, files } = given;
  return { name, description, body, frontmatter, files: decoded(files) };
}

export function edited(folder: Folder, edit: z.output<typeof skillEdit>): Folder {
  const { removeFiles = [] } = edit;
  const missing = removeFiles.find((each) => !folder.files.some((file) => file.path === each));
  if (missing) refuseFile("BAD_USER_INPUT", missing, "isn't in the skill, so it can't be removed");
  const added = decoded(edit.files);
  const gone = new Set([...removeFiles, ...added.map((file) => file.path)]);
  return {
    name: edit.name ?? folder.name,
    description: edit.description ?? folder.description,
    body: edit.body ?? folder.body,
    frontmatter: edit.frontmatter ?? folder.frontmatter,
    files: [...folder.files.filter((file) => !gone.has(file.path)), ...added],
  };
}

function decoded(given: z.output<typeof files> = []): FolderFile[] {
  return given.map(({ path, base64, executable = false }) => {
    // The `base64` command wraps its lines. Node would skip any other stray character too.
    const compact = base64.replace(/\s+/g, "");
    const content = Buffer.from(compact, "base64");
    const length = compact.length - (/={1,2}$/.exec(compact.slice(-2))?.[0].length ?? 0);
    if (/[^\w+/=-]/.test(compact) || Math.ceil((content.length * 4) / 3) !== length) {
      refuseFile("BAD_USER_INPUT", path, "is not in base64. Encode its bytes");
    }
    return { path, content, executable };
  });
}
