import { createHash } from "node:crypto";
import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { badInput } from "../failure.js";
import { inspect } from "../input/text.js";
import { counted } from "../terminal.js";
import type { Report } from "./report.js";

const MARKDOWN = /\.(md|markdown|mdx|mdc|mdown|mkd)$/i;

export interface Folder {
  /** Tells it from another folder of the same name, without giving its path away. */
  id: string;
  /** What the `source` of each memory that this import answers for starts with. */
  sourcePrefix: string;
  files: { path: string; thread: string }[];
}

/** One file counts as part of the folder that holds it. */
export async function openFolder(
  path: string,
  givenName: string | undefined,
  report: Report,
): Promise<Folder> {
  const whole = (await inspect(path)).isDirectory();
  if (!whole && !MARKDOWN.test(path)) {
    throw badInput(`${path} is neither Markdown (.md) nor JSON (.jsonl, .json).`);
  }
  const root = whole ? path : dirname(path);
  const files = whole ? await markdownIn(root, report) : [basename(path)];
  // An empty folder is more often a failed checkout than a wish to archive everything.
  if (files.length === 0)
    throw badInput(`There is no Markdown in ${path}. For JSON, name the file.`);

  const place = await realpath(root);
  const name = (givenName ?? basename(place)).trim().normalize();
  const threadOf = (file: string): string => `${name}/${file.normalize()}`;
  return {
    id: idOf(givenName ?? place),
    sourcePrefix: threadOf(whole ? "" : basename(path)),
    files: files.map((file) => ({ path: join(root, file), thread: threadOf(file) })),
  };
}

export function idOf(name: string): string {
  return createHash("sha256").update(name).digest("hex").slice(0, 16);
}

async function markdownIn(root: string, report: Report): Promise<string[]> {
  const files: string[] = [];
  const others: string[] = [];
  const folders = [""];
  for (const under of folders) {
    for (const entry of await readdir(join(root, under), { withFileTypes: true })) {
      const { name } = entry;
      const leaveOut = (why: string): void => report.note({ file: join(root, under, name) }, why);
      if (name === ".git") continue;
      // A link repeats a file, or leads out of the folder.
      if (entry.isSymbolicLink()) leaveOut("A symbolic link isn't followed.");
      else if (!entry.isDirectory() && !(entry.isFile() && MARKDOWN.test(name))) others.push(name);
      else if (name.startsWith(".") || name === "node_modules")
        leaveOut("It is left out. To import it, name it.");
      else if (entry.isDirectory()) folders.push(`${under}${name}/`);
      else files.push(under + name);
    }
  }
  if (others.length > 0) {
    const kinds = [...new Set(others.map((name) => extname(name) || name))].sort().join(", ");
    report.note(
      { file: root },
      `Not Markdown, and left out: ${counted(others.length, "file")} (${kinds}).`,
    );
  }
  return files.sort();
}
