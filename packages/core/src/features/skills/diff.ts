import { sql } from "@memhub/db";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { masked } from "../../kernel/personal-data.js";
import { inRead } from "../../ledger/change.js";
import { contentOf, instructionsOf } from "./contents.js";
import { isText, SKILL_MD } from "./format/folder.js";
import { deliverVersions } from "./receipts.js";
import { readableVersion, selectVersions } from "./rows.js";
import type { SkillVersion } from "./skill.js";

/** The work of a comparison grows with the square of the lines that differ. */
const MOST_CHANGED_LINES = 2_000;

export interface SkillChange {
  path: string;
  kind: "ADDED" | "CHANGED" | "REMOVED";
  /** Null for a binary file, and for one that was rewritten at great length. */
  patch: string | null;
  executable: boolean;
  wasExecutable: boolean;
}

interface Entry {
  /** Of what is stored, so that a change under a mask is still listed. */
  identity: string;
  shownPath: string;
  content: Buffer;
  executable: boolean;
}

/** By default against the live version or, for the live one, against the approved one before it. */
export async function diffSkillVersion(
  hub: Hub,
  caller: Caller,
  id: string,
  againstId?: string | null,
): Promise<SkillChange[]> {
  const [before, after] = await inRead(hub, caller, async (read) => {
    const version = await readableVersion(read.tx, caller, id);
    const [base] = againstId
      ? [await readableVersion(read.tx, caller, againstId)]
      : await selectVersions(
          read.tx,
          caller,
          sql`v.skill_id = ${version.skillId} AND v.id <> ${version.id} AND (v.status = 'ACTIVE'
            OR ${version.status === "ACTIVE"} AND v.approved_at IS NOT NULL AND v.number < ${version.number})`,
          sql`ORDER BY v.number DESC LIMIT 1`,
        );
    return [await entriesOf(read, caller, base), await entriesOf(read, caller, version)] as const;
  });
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((path) =>
    changeBetween(before.get(path), after.get(path)),
  );
}

async function entriesOf(
  read: Change,
  caller: Caller,
  stored: SkillVersion | undefined,
): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  const [version] = await deliverVersions(read, caller, "FILES", stored ? [stored] : []);
  if (!stored || !version) return entries;
  const [shown] = await instructionsOf(read, [version]);
  const [plain] = version.masked ? await instructionsOf(read, [stored]) : [shown];
  const content = Buffer.from(shown?.skillMd ?? "");
  const identity = plain?.skillMd ?? "";
  entries.set(SKILL_MD, { identity, shownPath: SKILL_MD, content, executable: false });

  const where = { versionId: version.id };
  for (const file of await read.tx.skillFile.findMany({ where, orderBy: { id: "asc" } })) {
    entries.set(file.path, {
      identity: file.sha256,
      shownPath: version.masked ? masked(file.path) : file.path,
      content: contentOf(version, file),
      executable: file.executable,
    });
  }
  return entries;
}

function changeBetween(before: Entry | undefined, after: Entry | undefined): SkillChange[] {
  const [wasExecutable, executable] = [before?.executable ?? false, after?.executable ?? false];
  if (before?.identity === after?.identity && wasExecutable === executable) return [];
  const path = (after ?? before)?.shownPath ?? "";
  const kind = before ? (after ? "CHANGED" : "REMOVED") : "ADDED";
  const [old, now] = [before?.content ?? Buffer.of(), after?.content ?? Buffer.of()];
  const patch =
    isText(old) && isText(now)
      ? createTwoFilesPatch(path, path, old.toString(), now.toString(), undefined, undefined, {
          maxEditLength: MOST_CHANGED_LINES,
          headerOptions: FILE_HEADERS_ONLY,
        })
      : null;
  return [{ path, kind, patch: patch ?? null, executable, wasExecutable }];
}
