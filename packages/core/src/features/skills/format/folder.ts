import { isUtf8 } from "node:buffer";
import { HubError } from "../../../kernel/errors.js";
import { LIMITS } from "../../../kernel/limits.js";

export const SKILL_MD = "SKILL.md";

export interface FolderFile {
  path: string;
  content: Buffer;
  executable: boolean;
}

/** What SKILL.md says. `frontmatter` holds its keys other than the name and the description. */
export interface Instructions {
  name: string;
  description: string;
  frontmatter: Record<string, unknown>;
  body: string;
}

export interface Folder extends Instructions {
  files: FolderFile[];
}

export function isText(content: Buffer): boolean {
  return isUtf8(content) && !content.includes(0);
}

/** Names that Windows gives to devices, whatever the extension. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Folders are written to people's disks, so a path must mean one file inside it on every system. */
function faultInPath(path: string): string | null {
  const parts = path.split("/");
  if (/^([/\\~]|[a-z]:)/i.test(path) || path.split(/[/\\]/).includes("..")) {
    return "leads out of the skill's folder. Give a path inside it";
  }
  if (path.includes("\\")) return "has a backslash. Separate folders with /";
  if (/[\p{Cc}\p{Cf}<>:"|?*]/u.test(path)) return "has a character that a file's name can't have";
  if (parts.some((part) => part === "" || /[. ]$/.test(part) || DEVICE.test(part))) {
    return "has a part that is empty, ends in a dot or a space, or names a device. Rename it";
  }
  if (parts.some((part) => part.toLowerCase() === ".git")) return "belongs to git. Leave it out";
  if (parts[0]?.toLowerCase() === SKILL_MD.toLowerCase()) {
    return "is made from the name, the description and the body. Leave it out of the files";
  }
  return null;
}

export function refuseFile(
  code: "BAD_USER_INPUT" | "LIMIT_EXCEEDED",
  path: string,
  fault: string,
): never {
  throw new HubError(code, `The file ${JSON.stringify(path)} ${fault}.`, { field: "files" });
}

export function checkFiles(files: readonly FolderFile[]): void {
  if (files.length > LIMITS.skillFiles) {
    const message = `A skill may have at most ${LIMITS.skillFiles} files. Leave some out.`;
    throw new HubError("LIMIT_EXCEEDED", message, { field: "files" });
  }
  let [bytes, textBytes] = [0, 0];
  for (const { path, content } of files) {
    const fault = faultInPath(path);
    if (fault) refuseFile("BAD_USER_INPUT", path, fault);
    const over = (limit: string): never => refuseFile("LIMIT_EXCEEDED", path, limit);
    if (Buffer.byteLength(path) > LIMITS.skillPath)
      over(`has a path over ${LIMITS.skillPath} bytes`);
    if (path.split("/").length > LIMITS.skillPathDepth) {
      over(`lies more than ${LIMITS.skillPathDepth} levels deep`);
    }
    if (content.length > LIMITS.skillFileBytes) over(`is over ${inMiB(LIMITS.skillFileBytes)}`);
    bytes += content.length;
    if (bytes > LIMITS.skillBytes) over(`takes the skill over ${inMiB(LIMITS.skillBytes)}`);
    if (isText(content)) textBytes += content.length;
    if (textBytes > LIMITS.skillTextBytes) {
      over(`takes the skill's text files over ${inMiB(LIMITS.skillTextBytes)}`);
    }
  }
  refuseCollisions(files);
}

/** macOS and Windows ignore case, and macOS also how an accent is encoded. */
function refuseCollisions(files: readonly FolderFile[]): void {
  const taken = new Map<string, "file" | "folder">();
  for (const { path } of files) {
    const parts = path.normalize("NFC").toLowerCase().split("/");
    for (let depth = 1; depth <= parts.length; depth++) {
      const place = parts.slice(0, depth).join("/");
      const kind = depth === parts.length ? "file" : "folder";
      if (taken.has(place) && (kind === "file" || taken.get(place) === "file")) {
        refuseFile("BAD_USER_INPUT", path, "would take the place of another. Rename one");
      }
      taken.set(place, kind);
    }
  }
}

function inMiB(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}
