import { sql, type Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { audienceOf, isSameAudience, type Audience } from "../../kernel/audience.js";
import type { Hub } from "../../kernel/hub.js";
import { readPolicy } from "../../store/privacy-policy.js";
import { audienceFor, type Address } from "../../write/address.js";
import { assertCanMove, assertCanPropose, canPropose } from "./rights.js";
import { currentVersion, isCurrentFor, nearestTo, placedAt, selectVersions } from "./rows.js";
import { screenFields } from "./screen.js";
import type { SkillVersion } from "./skill.js";
import type { NewVersion } from "./store.js";

export interface Destination extends Address {
  skillId?: string | undefined;
  name: string;
  project?: string | undefined;
  reason?: string | undefined;
}

/** Which skill a caller means and for whom, if they may propose there. */
export async function place(hub: Hub, caller: Caller, given: Destination): Promise<NewVersion> {
  const inTenant = <T>(work: (tx: Tx) => Promise<T>): Promise<T> =>
    hub.db.inTenant(caller.tenant.id, work);
  const addressed = Boolean(given.scope ?? given.fleet ?? given.minTrust);
  const { skillId, project } = given;
  let base = skillId ? await inTenant((tx) => currentVersion(tx, caller, skillId)) : undefined;
  if (!base && !addressed) base = await inTenant((tx) => nearestNamesake(tx, caller, given));

  const origin = base?.fleetId ? await inTenant((tx) => fleetOf(tx, base)) : null;
  const audience =
    base && !addressed
      ? audienceOf(base)
      : await audienceFor(hub, caller, { ...given, scope: given.scope ?? base?.scope }, origin);
  assertCanPropose(caller, audience);
  // Anyone may suggest better words, but not take a skill away from its readers.
  if (base && audience.scope !== "ORG" && !isSameAudience(base, audience)) {
    assertCanMove(caller, base);
  }
  await screenFields(await inTenant(readPolicy), audience.scope, { project }, ["BLOCK", "MASK"]);
  return after(base, caller, audience, project);
}

/** Looked up again under the lock, so that two first proposals at once make one skill. */
export async function joinNamesake(
  tx: Tx,
  caller: Caller,
  placed: NewVersion,
  name: string,
): Promise<NewVersion> {
  if (placed.skillId) return placed;
  const [base] = await selectVersions(
    tx,
    caller,
    sql`v.name = ${name} AND ${isCurrentFor(caller)} AND ${placedAt("v", placed, caller.id)}`,
    sql`ORDER BY v.status = 'ACTIVE' DESC, v.id DESC LIMIT 1`,
  );
  return base ? after(base, caller, placed, undefined) : placed;
}

async function nearestNamesake(
  tx: Tx,
  caller: Caller,
  { name, project }: Destination,
): Promise<SkillVersion | undefined> {
  const namesakes = await selectVersions(
    tx,
    caller,
    sql`v.name = ${name} AND ${isCurrentFor(caller)} AND v.project IS NOT DISTINCT FROM ${project ?? null}
      AND (v.scope <> 'AGENT' OR v.author_id = ${caller.id})`,
    sql`ORDER BY v.status = 'ACTIVE' DESC, ${nearestTo(caller, project)}`,
  );
  return namesakes.find((namesake) => canPropose(caller, namesake));
}

function fleetOf(tx: Tx, version: SkillVersion | undefined): Promise<Caller["fleet"]> {
  return tx.fleet.findFirst({ where: { id: version?.fleetId ?? undefined } });
}

/** A later version may still hold words of the memories that an earlier one was drawn from. */
function after(
  base: SkillVersion | undefined,
  caller: Caller,
  audience: Audience,
  project: string | undefined,
): NewVersion {
  const staysPrivate = base?.scope === "AGENT" && audience.scope === "AGENT";
  return {
    ...audienceOf(audience),
    skillId: base?.skillId ?? null,
    authorId: staysPrivate ? base.author.id : caller.id,
    project: project ?? base?.project ?? null,
    workflowId: base?.workflowId ?? null,
    sourceIds: base?.sourceIds ?? [],
  };
}
