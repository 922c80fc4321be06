import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { isId } from "../../kernel/ids.js";
import { masked } from "../../kernel/personal-data.js";
import { inRead } from "../../ledger/change.js";
import type { Instructions } from "./format/folder.js";
import { skillMdOf } from "./format/skill-md.js";
import { deliverVersions, viewedBy } from "./receipts.js";
import { among, selectVersions } from "./rows.js";
import type { SkillVersion } from "./skill.js";

export interface SkillInstructions extends Instructions {
  /** The version's. */
  id: string;
  skillMd: string;
}

export interface SkillFile {
  id: string;
  path: string;
  size: number;
  executable: boolean;
  isText: boolean;
  /** Null where the content is masked, which the hash would help to guess. */
  sha256: string | null;
}

export function findSkillInstructions(
  hub: Hub,
  caller: Caller,
  versionIds: readonly string[],
): Promise<SkillInstructions[]> {
  return inRead(hub, caller, async (read) => {
    const readable = await selectVersions(read.tx, caller, among("v.id", versionIds));
    return instructionsOf(read, await deliverVersions(read, caller, "INSTRUCTIONS", readable));
  });
}

/** Of versions that were delivered, masked as they are. */
export async function instructionsOf(
  { tx }: Change,
  versions: readonly SkillVersion[],
): Promise<SkillInstructions[]> {
  const rows = await tx.skillVersion.findMany({
    where: { id: { in: versions.map(({ id }) => id) } },
    select: { id: true, body: true, frontmatter: true },
  });
  return versions.flatMap(({ id, name, description, masked: hidden }) => {
    const row = rows.find((each) => each.id === id);
    if (!row) return [];
    const stored = [row.body, row.frontmatter as Instructions["frontmatter"]] as const;
    const [body, frontmatter] = hidden ? masked(stored) : stored;
    const instructions = { name, description, body, frontmatter };
    return [{ id, ...instructions, skillMd: skillMdOf(instructions) }];
  });
}

/** By version, in the order of their paths, and without their contents. */
export function findSkillFiles(
  hub: Hub,
  caller: Caller,
  versionIds: readonly string[],
): Promise<{ id: string; file: SkillFile }[]> {
  return hub.db.inTenant(caller.tenant.id, async (tx) => {
    const versions = await selectVersions(tx, caller, among("v.id", versionIds));
    const hidden = new Map(versions.map((each) => [each.id, viewedBy(caller, each).masked]));
    const files = await tx.skillFile.findMany({
      where: { versionId: { in: [...hidden.keys()] } },
      omit: { content: true },
      orderBy: { id: "asc" },
    });
    return files.map(({ versionId: id, ...file }) => {
      if (!hidden.get(id)) return { id, file };
      const sha256 = file.personal ? null : file.sha256;
      return { id, file: { ...file, path: masked(file.path), sha256 } };
    });
  });
}

export function findSkillFileContents(
  hub: Hub,
  caller: Caller,
  fileIds: readonly string[],
): Promise<{ id: string; content: Buffer }[]> {
  return inRead(hub, caller, async (read) => {
    const files = await read.tx.skillFile.findMany({ where: { id: { in: fileIds.filter(isId) } } });
    const versionIds = files.map(({ versionId }) => versionId);
    const readable = await selectVersions(read.tx, caller, among("v.id", versionIds));
    const versions = await deliverVersions(read, caller, "FILES", readable);
    return files.flatMap((file) => {
      const version = versions.find(({ id }) => id === file.versionId);
      return version ? [{ id: file.id, content: contentOf(version, file) }] : [];
    });
  });
}

export function contentOf(
  version: SkillVersion,
  file: { content: Uint8Array; personal: boolean },
): Buffer {
  const content = Buffer.from(file.content);
  return version.masked && file.personal ? Buffer.from(masked(content.toString())) : content;
}
