import { sql } from "@memhub/db";
import { PII_KINDS, type PiiKind } from "@memhub/text";
import { isEqual, partition } from "es-toolkit";
import type { Change, Hub } from "../../kernel/hub.js";
import { findPersonal, masked } from "../../kernel/personal-data.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import { actionFor, readPolicy } from "../../store/privacy-policy.js";
import { isText } from "./format/folder.js";
import { distinctTerms } from "./meaning.js";
import { digestOfFolder, withHash } from "./prepare.js";
import { among, selectAnyVersions } from "./rows.js";
import type { SkillVersion } from "./skill.js";
import { addFiles, loadFolder, recordOn, takeTurnOnSkills } from "./store.js";
import { whyWithheld } from "./workflows/steering.js";
import { selectEvidence, selectWorkflows, type Workflow } from "./workflows/workflow.js";

type Masks = (kind: PiiKind) => boolean;

/** Flags in stored skills what today's rules find, masks what the policy masks, and holds steering workflows. */
export async function rescanSkills(hub: Hub, tenantId: string): Promise<void> {
  const inStep = <T>(work: (change: Change) => Promise<T>): Promise<T> =>
    inChange(hub, theHubIn(tenantId), work, "background");
  const policy = await inStep(({ tx }) => readPolicy(tx));
  const masksAt =
    ({ scope }: SkillVersion | Workflow): Masks =>
    (kind) =>
      actionFor(policy, kind, scope) === "MASK";

  for (const version of await inStep(({ tx }) => selectAnyVersions(tx, sql`TRUE`))) {
    await inStep((change) => rescanVersion(change, version.id, masksAt(version)));
  }
  for (const workflow of await inStep(({ tx }) => selectWorkflows(tx, sql`TRUE`, sql`TRUE`))) {
    const masks = masksAt(workflow);
    if (PII_KINDS.some(masks)) await inStep((change) => maskWorkflow(change, workflow, masks));
    await inStep((change) => holdIfSteering(change, workflow));
  }
}

async function rescanVersion(change: Change, id: string, masks: Masks): Promise<void> {
  const { tx } = change;
  await takeTurnOnSkills(change);
  const [version] = await selectAnyVersions(tx, among("v.id", [id]));
  if (!version) return;
  const stored = await loadFolder(tx, id);
  const texts = stored.files.flatMap(({ content }) => (isText(content) ? content.toString() : []));
  const paths = stored.files.map(({ path }) => path);
  const found = findPersonal({
    texts: [stored.description, stored.frontmatter, stored.body, texts],
    paths,
  });
  // A path is left as it is, since the skill refers to it.
  const [gone, left] = partition(found, ({ kind, field }) => masks(kind) && field !== "paths");
  const pii = PII_KINDS.filter((kind) => left.some((each) => each.kind === kind));
  const flagged = await tx.skillFile.count({ where: { versionId: id, personal: true } });
  const sameFlags =
    isEqual(pii, version.pii) && flagged === texts.filter((text) => masked(text) !== text).length;
  if (gone.length === 0 && sameFlags) return;

  const [description, frontmatter, body] = masked(
    [stored.description, stored.frontmatter, stored.body] as const,
    masks,
  );
  const files = stored.files.map((file) => {
    if (!isText(file.content)) return withHash(file, false);
    const text = masked(file.content.toString(), masks);
    return withHash({ ...file, content: Buffer.from(text) }, masked(text) !== text);
  });
  const { name } = stored;
  await tx.$executeRaw`
    UPDATE skill_versions SET description = ${description}, body = ${body},
      frontmatter = ${JSON.stringify(frontmatter)}::jsonb,
      pii = ${pii}::text[],
      digest = ${digestOfFolder({ name, description, frontmatter, body }, files)},
      terms = ${distinctTerms(`${name} ${description}`)}::text[],
      body_terms = ${distinctTerms(body)}::text[]
      ${description === stored.description ? sql`` : sql`, space = '', embedding = NULL`}
    WHERE id = ${id}`;
  await tx.skillFile.deleteMany({ where: { versionId: id } });
  await addFiles(tx, id, files);
  recordOn(change, version, gone.length > 0 ? "skill.masked" : "skill.flagged");
}

async function maskWorkflow(
  { tx, record }: Change,
  workflow: Workflow,
  masks: Masks,
): Promise<void> {
  const description = masked(workflow.description, masks);
  let changed = description !== workflow.description;
  if (changed) {
    await tx.$executeRaw`
      UPDATE workflows SET description = ${description}, space = '', embedding = NULL,
        terms = ${distinctTerms(`${workflow.name} ${description}`)}::text[]
      WHERE id = ${workflow.id}`;
  }
  const own = sql`e.workflow_id = ${workflow.id}`;
  for (const { id, note, steps } of await selectEvidence(tx, own, workflow.occurrences)) {
    const data = { note: masked(note, masks), steps: masked(steps, masks) };
    if (JSON.stringify(data) === JSON.stringify({ note, steps })) continue;
    await tx.workflowEvidence.updateMany({ where: { id }, data });
    changed = true;
  }
  if (changed) record({ action: "workflow.masked", targetId: workflow.id });
}

async function holdIfSteering({ hub, tx, record }: Change, workflow: Workflow): Promise<void> {
  const { id, scope, author, occurrences } = workflow;
  const evidence = await selectEvidence(tx, sql`e.workflow_id = ${id} AND NOT e.held`, occurrences);
  const ids = evidence
    .filter((each) => whyWithheld(hub, { ...each, scope }).length > 0)
    .map((each) => each.id);
  await tx.workflowEvidence.updateMany({ where: { id: { in: ids } }, data: { held: true } });
  // A mined workflow has the words of a memory, and is hidden whenever that is held.
  const steers = author.kind !== "HUB" && whyWithheld(hub, workflow).length > 0;
  const whole =
    steers &&
    (await tx.$executeRaw`UPDATE workflows SET held = true WHERE id = ${id} AND NOT held`);
  if (whole || ids.length > 0)
    record({ action: "workflow.held", targetId: id, details: { evidenceIds: ids } });
}
