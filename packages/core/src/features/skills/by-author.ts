import { sql, type Tx } from "@memhub/db";
import type { Change } from "../../kernel/hub.js";
import { placedAt, selectAnyVersions } from "./rows.js";
import type { SkillStatus, SkillVersion } from "./skill.js";
import { setStatus } from "./store.js";
import { requestReview, withdrawReviewOf } from "./submit.js";

// The part of an agent's quarantine that is about its skills.

export interface WithdrawnVersion {
  id: string;
  /** The status that it had. */
  status: SkillStatus;
}

/** Also those that were drafted from what it tracked, which have its words whoever their author is. */
export function versionsWrittenSince(
  tx: Tx,
  agentId: string,
  since: Date,
): Promise<SkillVersion[]> {
  const tracked = sql`EXISTS (
    SELECT FROM workflow_evidence e WHERE e.workflow_id = v.workflow_id AND e.outcome_id IS NULL
      AND e.actor_id = ${agentId} AND e.at BETWEEN ${since} AND v.created_at)`;
  return selectAnyVersions(
    tx,
    sql`(v.author_id = ${agentId} OR ${tracked}) AND v.created_at >= ${since} AND v.status IN ('DRAFT', 'PROPOSED', 'ACTIVE')`,
  );
}

export async function quarantineVersions(
  change: Change,
  versions: readonly SkillVersion[],
  reason: string | undefined,
): Promise<WithdrawnVersion[]> {
  for (const version of versions) {
    await withdrawReviewOf(change, version);
    await setStatus(change, version, "QUARANTINED", "skill.quarantined", reason);
  }
  return versions.map(({ id, status }) => ({ id, status }));
}

/** Returns how many came back. One stays away if another has gone live in its place or under its name. */
export async function releaseVersions(
  change: Change,
  withdrawn: readonly WithdrawnVersion[],
): Promise<number> {
  let count = 0;
  for (const { id, status } of withdrawn) {
    const [version] = await selectAnyVersions(
      change.tx,
      sql`v.id = ${id} AND v.status = 'QUARANTINED'`,
    );
    if (!version) continue;
    if (status === "PROPOSED")
      await requestReview(change, version, "Its author's quarantine was undone.");
    else if (status === "ACTIVE" && (await isTaken(change.tx, version))) continue;
    else await setStatus(change, version, status, "skill.released");
    count++;
  }
  return count;
}

async function isTaken(tx: Tx, version: SkillVersion): Promise<boolean> {
  const { skillId, name, author } = version;
  const inItsPlace = sql`v.skill_id = ${skillId} OR v.name = ${name} AND ${placedAt("v", version, author.id)}`;
  return (await selectAnyVersions(tx, sql`v.status = 'ACTIVE' AND (${inItsPlace})`)).length > 0;
}
