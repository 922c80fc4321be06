import { raw, sql, type Sql, type Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Audience } from "../../kernel/audience.js";
import { actorWithId } from "../../kernel/directory.js";
import { notFound } from "../../kernel/errors.js";
import { isId } from "../../kernel/ids.js";
import { textFor } from "../../kernel/personal-data.js";
import { versionReadableBy } from "../../kernel/readable-derived.js";
import type { SkillVersion } from "./skill.js";

/** Whether a source of the version `v` has come to say something else since. */
export const OUTDATED: Sql = sql`(v.source_ids <> '{}' AND (
  EXISTS (
    SELECT FROM supersessions s
    WHERE s.memory_id = ANY (v.source_ids) AND s.undone_at IS NULL AND s.created_at > v.created_at)
  OR EXISTS (
    SELECT FROM memory_revisions earlier JOIN memories m ON m.id = earlier.memory_id
    WHERE m.id = ANY (v.source_ids) AND earlier.content <> m.content
      AND earlier.valid_from <= v.created_at AND earlier.valid_to > v.created_at)))`;

const COLUMNS = sql`
  v.id, v.skill_id AS "skillId", v.number, v.status, v.name, v.description, v.project, v.scope,
  v.fleet_id AS "fleetId", v.min_trust AS "minTrust", ${actorWithId(sql`v.author_id`)} AS author,
  v.editor_id AS "editorId", v.workflow_id AS "workflowId", v.source_ids AS "sourceIds", v.findings,
  v.digest, v.pii, false AS masked, ${OUTDATED} AS outdated, v.created_at AS "createdAt",
  v.approved_at AS "approvedAt", v.changed_at AS "changedAt"`;

/** The versions `v` that meet the condition and that the caller may read. */
export function selectVersions(
  tx: Tx,
  caller: Caller,
  condition: Sql,
  rest: Sql = sql``,
): Promise<SkillVersion[]> {
  return selectAnyVersions(tx, sql`${condition} AND ${versionReadableBy(caller)}`, rest);
}

/** For what the hub does itself, which shows nothing to anyone. */
export function selectAnyVersions(
  tx: Tx,
  condition: Sql,
  rest: Sql = sql``,
): Promise<SkillVersion[]> {
  return tx.$queryRaw`SELECT ${COLUMNS} FROM skill_versions v WHERE ${condition} ${rest}`;
}

export function among(column: string, ids: readonly string[]): Sql {
  return sql`${raw(column)} = ANY (${ids.filter(isId)}::uuid[])`;
}

/** Whether `v` is the version by which the caller knows its skill. */
export function isCurrentFor(caller: Caller): Sql {
  return sql`(v.status = 'ACTIVE' OR NOT EXISTS (
    SELECT FROM skill_versions other
    WHERE other.skill_id = v.skill_id AND (other.status = 'ACTIVE' OR other.number > v.number)
      AND ${versionReadableBy(caller, "other")}))`;
}

export async function currentVersion(tx: Tx, caller: Caller, id: string): Promise<SkillVersion> {
  const wanted = sql`${among("v.skill_id", [id])} AND ${isCurrentFor(caller)}`;
  const [version] = await selectVersions(tx, caller, wanted);
  if (!version) throw notFound("skill");
  return version;
}

export async function readableVersion(tx: Tx, caller: Caller, id: string): Promise<SkillVersion> {
  const [version] = await selectVersions(tx, caller, among("v.id", [id]));
  if (!version) throw notFound("version of a skill");
  return version;
}

/** Whether the row is for exactly these readers, and this project. */
export function placedAt(
  alias: string,
  { scope, fleetId, minTrust, project }: Audience & { project: string | null },
  authorId: string,
): Sql {
  const row = raw(alias);
  const readers = {
    AGENT: sql`${row}.author_id = ${authorId}`,
    TEAM: sql`${row}.fleet_id = ${fleetId}`,
    ORG: sql`${row}.min_trust = ${minTrust}`,
  }[scope];
  return sql`(${row}.scope = ${scope} AND ${readers} AND ${row}.project IS NOT DISTINCT FROM ${project})`;
}

/** A skill with no project applies everywhere. A project that the caller gets masked matches none. */
export function appliesIn(caller: Caller, project: string | null | undefined): Sql {
  return project ? sql`(v.project IS NULL OR v.project = ${textFor(caller, project)})` : sql`TRUE`;
}

/** Orders skills of one name: the caller's own, its fleet's, the company's, and then the rest. */
export function nearestTo(caller: Caller, project: string | null | undefined): Sql {
  return sql`
    CASE WHEN v.scope = 'AGENT' THEN CASE WHEN v.author_id = ${caller.id} THEN 0 ELSE 4 END
         WHEN v.scope = 'ORG' THEN 2
         WHEN v.fleet_id = ${caller.fleet?.id ?? null}::uuid THEN 1 ELSE 3 END,
    v.project IS DISTINCT FROM ${textFor(caller, project ?? null)}::text, v.id DESC`;
}
