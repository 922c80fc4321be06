import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { among, currentVersion, selectAnyVersions } from "./rows.js";
import { recordOn, takeTurnOnSkills } from "./store.js";
import { withdrawReviewOf } from "./submit.js";

/** Destroys every version, and the workflow that it was drafted from, which has the same words. */
export async function eraseSkill(hub: Hub, caller: Caller, id: string): Promise<string> {
  assertRole(caller, "ADMIN");
  return inChange(hub, caller, async (change) => {
    await takeTurnOnSkills(change);
    const { skillId, workflowId } = await currentVersion(change.tx, caller, id);
    await eraseVersions(change, sql`v.skill_id = ${skillId}`);
    await eraseWorkflows(change, sql`id = ${workflowId}`);
    return skillId;
  });
}

/** Destroys all that may quote a memory. The memory must be locked. */
export async function eraseDrawnFrom(change: Change, memoryId: string): Promise<void> {
  const drawn = sql`${memoryId}::uuid = ANY (source_ids)`;
  await eraseVersions(change, drawn);
  await eraseWorkflows(change, drawn);
  await change.tx.$executeRaw`DELETE FROM workflow_evidence WHERE ${drawn}`;
}

export async function eraseVersions(change: Change, condition: Sql): Promise<void> {
  const versions = await selectAnyVersions(change.tx, condition);
  if (versions.length === 0) return;
  for (const version of versions) {
    await withdrawReviewOf(change, version);
    recordOn(change, version, "skill.erased");
  }
  const ids = versions.map(({ id }) => id);
  // A reason given about a skill may well quote it. Files and reviews follow by cascading keys.
  await change.tx.$executeRaw`
    DELETE FROM audit_reasons WHERE sequence IN (
      SELECT sequence FROM audit_events
      WHERE target_id = ANY (${versions.map(({ skillId }) => skillId)}::uuid[] || ARRAY(
        SELECT id FROM reviews WHERE ${among("skill_version_id", ids)})))`;
  await change.tx.skillVersion.deleteMany({ where: { id: { in: ids } } });
}

export async function eraseWorkflows({ tx, record }: Change, condition: Sql): Promise<void> {
  const erased = await tx.$queryRaw<{ id: string }[]>`
    DELETE FROM workflows WHERE ${condition} RETURNING id`;
  for (const { id } of erased) record({ action: "workflow.erased", targetId: id });
}
