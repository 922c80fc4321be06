import { sql, type Sql, type Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Change } from "../../kernel/hub.js";
import { versionReadableBy } from "../../kernel/readable-derived.js";
import { deliverVersions, viewedBy } from "./receipts.js";
import { appliesIn, nearestTo, selectVersions } from "./rows.js";
import { skillAt, type Skill } from "./skill.js";

type Project = string | null | undefined;

/** Whether `v` is one that the caller would run. Of skills with one name, that is the nearest. */
export function inCatalogue(
  caller: Caller,
  project: Project,
  applies: Sql = appliesIn(caller, project),
): Sql {
  return sql`v.id IN (
    SELECT DISTINCT ON (v.name) v.id FROM skill_versions v
    WHERE v.status = 'ACTIVE' AND (v.scope <> 'AGENT' OR v.author_id = ${caller.id})
      AND ${applies} AND ${versionReadableBy(caller)}
    ORDER BY v.name, ${nearestTo(caller, project)})`;
}

/**
 * The active skills that the caller may read, nearest first. Without a project, only those that
 * apply everywhere. `deliverSkills` records those that are then shown.
 */
export async function skillCatalogue(tx: Tx, caller: Caller, project: Project): Promise<Skill[]> {
  const nearestFirst = sql`ORDER BY ${nearestTo(caller, project)}`;
  const wanted = inCatalogue(caller, project, project ? undefined : sql`v.project IS NULL`);
  const versions = await selectVersions(tx, caller, wanted, nearestFirst);
  return versions.map((version) => skillAt(viewedBy(caller, version)));
}

export async function deliverSkills(
  read: Change,
  caller: Caller,
  shown: readonly Skill[],
): Promise<void> {
  const versions = shown.map(({ current }) => current);
  await deliverVersions(read, caller, "DESCRIPTION", versions);
}
