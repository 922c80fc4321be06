import { isEqual } from "es-toolkit";
import type { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { HubError } from "../../kernel/errors.js";
import { findPersonal, masked } from "../../kernel/personal-data.js";
import { seesPersonalData } from "../../kernel/rights.js";
import { unmasked } from "../../kernel/unmask.js";
import { isText, refuseFile, type Folder } from "./format/folder.js";
import { skillMdOf } from "./format/skill-md.js";
import { skillEdit } from "./inputs.js";

type Edit = z.output<typeof skillEdit>;

/** An edit of a stored folder as its editor meant it, who may have been shown the folder masked. */
export function asMeantBy<Given extends Edit>(editor: Caller, stored: Folder, edit: Given): Given {
  if (seesPersonalData(editor)) return edit;
  const { description, body, frontmatter } = stored;
  const elsewhere = findPersonal({ description, body, frontmatter });
  const meant = <Value>(field: string, given: Value, before: unknown): Value => {
    const value = unmasked(given, before, { field, elsewhere });
    if (value !== given) assertStillMasked(field, given, value);
    return value;
  };
  const pathOf = (shown: string): string => {
    const [path = shown, another] = stored.files
      .map((file) => file.path)
      .filter((each) => masked(each) === shown);
    if (another)
      refuseFile("BAD_USER_INPUT", shown, "is the masked name of several files. Ask an admin");
    return path;
  };
  const files = edit.files?.map((file) => {
    const [path, content] = [pathOf(file.path), Buffer.from(file.base64, "base64")];
    const before = stored.files.find((each) => each.path === path)?.content;
    if (!before || !isText(before) || !isText(content)) return { ...file, path };
    const text = meant("files", content.toString(), before.toString());
    return {
      ...file,
      path,
      base64: text === content.toString() ? file.base64 : Buffer.from(text).toString("base64"),
    };
  });
  return {
    ...edit,
    description: meant("description", edit.description, description),
    body: meant("body", edit.body, edit.body?.startsWith("---") ? skillMdOf(stored) : body),
    frontmatter: meant("frontmatter", edit.frontmatter, frontmatter),
    files,
    removeFiles: edit.removeFiles?.map(pathOf),
  };
}

/** Otherwise an editor could read a hidden value by putting its marker where no rule finds it. */
function assertStillMasked(field: string, given: unknown, meant: unknown): void {
  if (isEqual(masked(meant), masked(given))) return;
  throw new HubError(
    "BAD_USER_INPUT",
    `${field} has a marker in a place where what it hides would no longer be masked. Nothing was changed. Keep the words next to it, or remove it.`,
    { field },
  );
}
