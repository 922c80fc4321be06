import { allOf, sql, type Sql } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { SCOPES } from "../../kernel/audience.js";
import { HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { line, optional, parse } from "../../kernel/input.js";
import { LIMITS } from "../../kernel/limits.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { versionReadableBy } from "../../kernel/readable-derived.js";
import { inRead } from "../../ledger/change.js";
import { project } from "./inputs.js";
import { deliverVersions } from "./receipts.js";
import { among, appliesIn, isCurrentFor, nearestTo, selectVersions } from "./rows.js";
import { SKILL_STATUSES, skillAt, type Skill, type SkillVersion } from "./skill.js";

function readVersions(
  hub: Hub,
  caller: Caller,
  condition: Sql,
  rest?: Sql,
): Promise<SkillVersion[]> {
  return inRead(hub, caller, async (read) => {
    const versions = await selectVersions(read.tx, caller, condition, rest);
    return deliverVersions(read, caller, "DESCRIPTION", versions);
  });
}

export async function findSkills(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<Skill[]> {
  const wanted = sql`${among("v.skill_id", ids)} AND ${isCurrentFor(caller)}`;
  return (await readVersions(hub, caller, wanted)).map(skillAt);
}

const lookup = z.object({
  id: optional(z.string()),
  name: optional(line(LIMITS.name)),
  project,
});

/** By name, an agent gets nothing that a person has turned down or taken out of use. */
export async function findSkill(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof lookup>,
): Promise<Skill | null> {
  const { id, name, project } = parse(lookup, input);
  if ((id === undefined) === (name === undefined)) {
    throw new HubError("BAD_USER_INPUT", "Give either a skill's id or its name.", { field: "id" });
  }
  if (name === undefined) return (await findSkills(hub, caller, [id ?? ""]))[0] ?? null;
  const usable = caller.kind !== "AGENT" || sql`v.status IN ('ACTIVE', 'DRAFT', 'PROPOSED')`;
  const [version] = await readVersions(
    hub,
    caller,
    sql`v.name = ${name.toLowerCase()} AND ${usable} AND ${appliesIn(caller, project)} AND ${isCurrentFor(caller)}`,
    sql`ORDER BY v.status = 'ACTIVE' DESC, ${nearestTo(caller, project)} LIMIT 1`,
  );
  return version ? skillAt(version) : null;
}

export function findSkillVersions(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<SkillVersion[]> {
  return readVersions(hub, caller, among("v.id", ids));
}

/** By skill, newest first. */
export async function findSkillHistories(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<{ id: string; version: SkillVersion }[]> {
  const newestFirst = sql`ORDER BY v.number DESC`;
  const versions = await readVersions(hub, caller, among("v.skill_id", ids), newestFirst);
  return versions.map((version) => ({ id: version.skillId, version }));
}

const skillFilter = z.object({
  statuses: optional(z.array(z.enum(SKILL_STATUSES)).max(LIMITS.filterValues)),
  scope: optional(z.enum(SCOPES)),
  project,
});

/** Newest first. Unless it names statuses, an agent gets only what is active. */
export async function listSkills(
  hub: Hub,
  caller: Caller,
  request: PageRequest & z.input<typeof skillFilter>,
): Promise<Page<Skill>> {
  const window = windowOf("skills", request);
  const { statuses, scope, project } = parse(skillFilter, request);
  const usual = caller.kind === "AGENT" ? ["ACTIVE"] : SKILL_STATUSES;
  const wanted = allOf([
    sql`v.status = ANY (${statuses?.length ? statuses : usual}::text[])`,
    scope ? sql`v.scope = ${scope}` : sql`TRUE`,
    appliesIn(caller, project),
    isCurrentFor(caller),
  ]);
  const count = (): Promise<number> =>
    hub.db.inTenant(caller.tenant.id, async (tx) => {
      const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
        SELECT count(*)::int FROM skill_versions v WHERE ${wanted} AND ${versionReadableBy(caller)}`;
      return count;
    });
  return inRead(hub, caller, async (read) => {
    const rows = await selectVersions(
      read.tx,
      caller,
      sql`${wanted} AND ${window.after ? sql`v.skill_id < ${window.after}::uuid` : true}`,
      sql`ORDER BY v.skill_id DESC LIMIT ${window.take}`,
    );
    const page = pageOf(window, rows, ({ skillId }) => skillId, count);
    const shown = await deliverVersions(read, caller, "DESCRIPTION", page.nodes);
    return { ...page, nodes: shown.map(skillAt) };
  });
}
