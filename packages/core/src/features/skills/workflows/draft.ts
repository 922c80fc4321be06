import { sql, type Tx } from "@memhub/db";
import type { Caller } from "../../../kernel/actors.js";
import { audienceOf, covers } from "../../../kernel/audience.js";
import { HubError, notFound } from "../../../kernel/errors.js";
import type { Change, Hub } from "../../../kernel/hub.js";
import { inQuarantine, WORKFLOW_STANDING } from "../../../kernel/readable-derived.js";
import { parseForStoring } from "../../../kernel/refuse-secrets.js";
import { inChange, theHubIn } from "../../../ledger/change.js";
import { selectForUpkeep, withIds } from "../../../store/rows.js";
import { oneSkill, type OneSkill } from "../inputs.js";
import { prepare, type Prepared } from "../prepare.js";
import { assertCanPropose } from "../rights.js";
import { among } from "../rows.js";
import type { SkillVersion } from "../skill.js";
import { addVersion, takeTurnOnSkills } from "../store.js";
import { requestReview, submit, type Proposal } from "../submit.js";
import { modelDraft, plainDraft, type Material } from "./draft-text.js";
import { readableWorkflows } from "./read.js";
import { isDue } from "./track.js";
import { selectEvidence, selectWorkflows, type Workflow } from "./workflow.js";

const MOST_EVIDENCE = 200;

/** Evidence counts towards a draft while all that it cites still holds, and no quarantine covers it. */
const STANDING = sql`NOT ${inQuarantine(sql`e.actor_id`, sql`e.at`)} AND NOT EXISTS (
  SELECT FROM unnest(e.source_ids) source (id)
  WHERE NOT EXISTS (SELECT FROM memories m WHERE m.id = source.id AND m.status = 'ACTIVE'))`;

/** What the hub drafts by itself always waits for a person, even if it is private. */
export async function draftIfDue(hub: Hub, tenantId: string, workflowId: string): Promise<void> {
  const inJob = <T>(work: (change: Change) => Promise<T>): Promise<T> =>
    inChange(hub, theHubIn(tenantId), work, "background");
  const wanted = sql`${among("w.id", [workflowId])} AND ${WORKFLOW_STANDING} <> 'DELETED'`;
  const due = async ({ tx }: Change): Promise<Workflow | undefined> =>
    (await selectWorkflows(tx, STANDING, wanted)).find(isDue);
  const seen = await inJob(due);
  if (!seen) return;
  try {
    const material = await inJob(({ tx }) => gather(tx, seen));
    const prepared = await write(hub, tenantId, material);
    await inJob(async (change) => {
      await takeTurnOnSkills(change);
      if (!(await due(change))) return;
      const authorId = seen.scope === "AGENT" ? seen.author.id : tenantId;
      const draft = await store(change, authorId, material, prepared);
      await requestReview(change, draft, `The workflow has recurred ${seen.occurrences} times.`);
    });
  } catch (error) {
    // Trying again would meet the same refusal. The workflow stays recommended.
    if (!(error instanceof HubError) || error.code === "CONFLICT") throw error;
    hub.log.warn({ tenantId, workflowId, code: error.code }, "A drafted skill was refused");
  }
}

/** Drafts a workflow now, without waiting for more evidence. */
export async function proposeWorkflow(
  hub: Hub,
  caller: Caller,
  input: OneSkill,
): Promise<Proposal> {
  const { id, reason } = await parseForStoring(oneSkill, input);
  const proposable = async (tx: Tx): Promise<Workflow> => {
    const [workflow] = await readableWorkflows(tx, caller, among("w.id", [id]));
    if (!workflow) throw notFound("workflow");
    assertCanPropose(caller, workflow);
    if (workflow.status === "TRACKING" || workflow.status === "RECOMMENDED") return workflow;
    const next = workflow.status === "REJECTED" ? "It needs new evidence first" : "See its skill";
    throw new HubError("CONFLICT", `This workflow is already ${workflow.status}. ${next}.`);
  };
  const material = await hub.db.inTenant(caller.tenant.id, async (tx) =>
    gather(tx, await proposable(tx)),
  );
  const prepared = await write(hub, caller.tenant.id, material);
  return inChange(hub, caller, async (change) => {
    await takeTurnOnSkills(change);
    const { scope, author } = await proposable(change.tx);
    const draft = await store(
      change,
      scope === "AGENT" ? author.id : caller.id,
      material,
      prepared,
    );
    return submit(change, caller, draft, { held: prepared.held, reason });
  });
}

/** Leaves out evidence that cites a memory which has since lost some of the workflow's readers. */
async function gather(tx: Tx, workflow: Workflow): Promise<Material> {
  const own = sql`e.workflow_id = ${workflow.id} AND ${STANDING}`;
  const standing = await selectEvidence(tx, own, MOST_EVIDENCE);
  const cited = await selectForUpkeep(tx, withIds(standing.flatMap(({ sourceIds }) => sourceIds)));
  const memories = cited.filter(
    (memory) =>
      covers(memory, workflow) || (workflow.scope === "AGENT" && memory.scope !== "AGENT"),
  );
  const evidence = standing.filter(({ sourceIds }) =>
    sourceIds.every((id) => memories.some((memory) => memory.id === id)),
  );
  return { workflow, evidence, memories };
}

async function write(hub: Hub, tenantId: string, material: Material): Promise<Prepared> {
  const { scope } = material.workflow;
  const better = await modelDraft(hub, tenantId, material);
  const prepared =
    better &&
    (await prepare(hub, tenantId, scope, better).catch((error: unknown) => {
      if (error instanceof HubError) return null;
      throw error;
    }));
  return prepared ?? prepare(hub, tenantId, scope, plainDraft(material));
}

function store(
  change: Change,
  authorId: string,
  { workflow, memories }: Material,
  prepared: Prepared,
): Promise<SkillVersion> {
  const { id: workflowId, skillId, project } = workflow;
  const sourceIds = [...new Set([...workflow.sourceIds, ...memories.map(({ id }) => id)])];
  const placed = { ...audienceOf(workflow), skillId, authorId, project, workflowId, sourceIds };
  return addVersion(change, placed, prepared);
}
