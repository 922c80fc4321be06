import { sql, type Tx } from "@memhub/db";
import { audienceOf, covers } from "../../kernel/audience.js";
import { HubError } from "../../kernel/errors.js";
import type { Change } from "../../kernel/hub.js";
import { digestOf, newId, newSalt } from "../../kernel/ids.js";
import { takeTurn } from "../../ledger/change.js";
import { dropPendingCorrections } from "../../ledger/corrections.js";
import { selectForUpkeep, withIds } from "../../store/rows.js";
import { isText, type Folder } from "./format/folder.js";
import { distinctTerms } from "./meaning.js";
import type { InspectedFile, Prepared } from "./prepare.js";
import { among, selectAnyVersions } from "./rows.js";
import type { Placement, SkillStatus, SkillVersion } from "./skill.js";

/** A tenant's skills change seldom, so all such changes take turns. Call this first. */
export function takeTurnOnSkills(change: Change): Promise<void> {
  return takeTurn(change, "skills");
}

export interface NewVersion extends Placement {
  /** Null for the first version of a skill. */
  skillId: string | null;
  authorId: string;
}

/** Every version starts here, as a draft. */
export async function addVersion(
  change: Change,
  placed: NewVersion,
  prepared: Prepared,
): Promise<SkillVersion> {
  const { tx, by } = change;
  await holdSources(tx, placed);
  const [id, skillId, salt] = [newId(), placed.skillId ?? newId(), newSalt()];
  const editorId = by.id === placed.authorId ? null : by.id;
  await tx.$executeRaw`
    INSERT INTO skill_versions (
      id, skill_id, number, status, author_id, editor_id, scope, fleet_id, min_trust, project,
      workflow_id, source_ids, created_at, changed_at, name, description, frontmatter, body,
      findings, pii, digest, salt, terms, body_terms, space, embedding)
    VALUES (
      ${id}, ${skillId},
      (SELECT coalesce(max(number), 0) + 1 FROM skill_versions WHERE skill_id = ${skillId}), 'DRAFT',
      ${placed.authorId}, ${editorId}, ${placed.scope}, ${placed.fleetId}, ${placed.minTrust},
      ${placed.project}, ${placed.workflowId}, ${placed.sourceIds}::uuid[], ${change.now()},
      ${change.now()}, ${prepared.name}, ${prepared.description},
      ${JSON.stringify(prepared.frontmatter)}::jsonb, ${prepared.body},
      ${JSON.stringify(prepared.findings)}::jsonb, ${prepared.pii}::text[], ${prepared.digest},
      ${salt}, ${prepared.terms}::text[], ${distinctTerms(prepared.body)}::text[],
      ${prepared.space}, ${prepared.vector}::vector)`;
  await addFiles(tx, id, prepared.files);
  const [version] = (await selectAnyVersions(tx, among("v.id", [id]))) as [SkillVersion];
  recordOn(change, version, "skill.drafted", { digest: digestOf(salt, prepared.digest) });
  return version;
}

export async function addFiles(
  tx: Tx,
  versionId: string,
  files: readonly InspectedFile[],
): Promise<void> {
  const data = files.map(({ content, ...file }) => ({
    ...file,
    id: newId(),
    versionId,
    size: content.length,
    isText: isText(content),
    content: new Uint8Array(content),
  }));
  await tx.skillFile.createMany({ data });
}

/** Locks the sources, so that none is erased until what is drawn from it can be erased with it. */
export async function holdSources(
  tx: Tx,
  placed: Omit<NewVersion, "skillId" | "project" | "workflowId">,
): Promise<void> {
  if (placed.sourceIds.length === 0) return;
  const sources = await selectForUpkeep(
    tx,
    withIds(placed.sourceIds),
    sql`ORDER BY m.id FOR SHARE OF m`,
  );
  if (sources.length < placed.sourceIds.length) {
    throw new HubError("CONFLICT", "A memory that this draws on has just been erased. Try again.");
  }
  const personal = sources.find(({ endUser }) => endUser !== null);
  if (personal) {
    const message = `This draws on memory ${personal.id}, which is one end user's, and skills serve them all. Leave it out.`;
    throw new HubError("BAD_USER_INPUT", message, { field: "memoryIds" });
  }
  const readers = { ...audienceOf(placed), author: { id: placed.authorId } };
  // Whoever keeps something private needs only to be able to read its sources.
  const narrower = placed.scope !== "AGENT" && sources.find((source) => !covers(source, readers));
  if (!narrower) return;
  throw new HubError(
    "BAD_USER_INPUT",
    `This draws on memory ${narrower.id}, which has fewer readers than it would. Promote that memory first, or choose a narrower scope.`,
    { field: "scope" },
  );
}

export async function setStatus(
  change: Change,
  version: SkillVersion,
  status: SkillStatus,
  action: string,
  reason?: string,
): Promise<SkillVersion> {
  const changedAt = change.now();
  const approvedAt = version.approvedAt ?? (status === "ACTIVE" ? changedAt : null);
  const data = { status, changedAt, approvedAt };
  await change.tx.skillVersion.updateMany({ where: { id: version.id }, data });
  if (version.status === "QUARANTINED" && status === "ACTIVE")
    await dropPendingCorrections(change.tx, version.skillId);
  const harmful = version.status === "ACTIVE" && status === "QUARANTINED";
  change.record({
    ...eventOn(version, action, { from: version.status, to: status }),
    reason,
    corrects: harmful ? "WITHDRAWN" : undefined,
  });
  return { ...version, ...data };
}

export function recordOn(
  change: Change,
  version: SkillVersion,
  action: string,
  more: object = {},
  reason?: string,
): void {
  change.record({ ...eventOn(version, action, more), reason });
}

function eventOn(
  version: SkillVersion,
  action: string,
  more: object,
): Parameters<Change["record"]>[0] {
  const details = { version: version.number, audience: audienceOf(version), ...more };
  return { action, targetId: version.skillId, details };
}

/** As stored, unmasked. The caller has checked who may read it. */
export async function loadFolder(tx: Tx, versionId: string): Promise<Folder> {
  const [instructions] = await tx.$queryRaw<Omit<Folder, "files">[]>`
    SELECT name, description, frontmatter, body FROM skill_versions WHERE id = ${versionId}`;
  if (!instructions) throw new HubError("CONFLICT", "The skill has just been erased.");
  const stored = await tx.skillFile.findMany({ where: { versionId }, orderBy: { id: "asc" } });
  const files = stored.map(({ path, executable, content }) => ({
    path,
    executable,
    content: Buffer.from(content),
  }));
  return { ...instructions, files };
}
