import { sql } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../../kernel/actors.js";
import { notFound } from "../../../kernel/errors.js";
import type { Hub } from "../../../kernel/hub.js";
import { digestOf, newId } from "../../../kernel/ids.js";
import { line, optional, parse, reason, text } from "../../../kernel/input.js";
import { LIMITS } from "../../../kernel/limits.js";
import { masked } from "../../../kernel/personal-data.js";
import { WORKFLOW_STANDING, workflowReadableBy } from "../../../kernel/readable-derived.js";
import { assertCanWrite, assertWithinBinding } from "../../../kernel/rights.js";
import { inChange } from "../../../ledger/change.js";
import { readPolicy } from "../../../store/privacy-policy.js";
import { selectReadable, withIds } from "../../../store/rows.js";
import { audienceFor } from "../../../write/address.js";
import { audienceFields } from "../../../write/inputs.js";
import { slugOf } from "../format/skill-md.js";
import { project } from "../inputs.js";
import { meaningOf } from "../meaning.js";
import { among } from "../rows.js";
import { screenFields } from "../screen.js";
import { holdSources, takeTurnOnSkills } from "../store.js";
import { addWorkflow, similarWorkflow } from "./merge.js";
import { draftLater } from "./queue.js";
import { deliverWorkflow, readableWorkflows } from "./read.js";
import { whyWithheld } from "./steering.js";
import { EVIDENCE_NEEDED, type Workflow } from "./workflow.js";

const sighting = z.object({
  name: line(LIMITS.name),
  description: text(LIMITS.skillDescription),
  steps: optional(z.array(text(LIMITS.reason)).max(LIMITS.workflowSteps)),
  note: optional(reason),
  memoryIds: optional(z.array(z.string().toLowerCase()).max(LIMITS.workflowMemories)),
  ...audienceFields,
  project,
});

export interface Tracked {
  workflow: Workflow;
  merged: boolean;
  /** Why the scanner keeps what was said from other agents. */
  warnings: string[];
}

/** Records that the caller has just carried a workflow out. */
export async function trackWorkflow(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof sighting>,
): Promise<Tracked> {
  const { memoryIds = [], scope, fleet, minTrust, ...given } = parse(sighting, input);
  const audience = await audienceFor(hub, caller, { scope, fleet, minTrust });
  assertWithinBinding(caller);
  assertCanWrite(caller, audience);
  const policy = await hub.db.inTenant(caller.tenant.id, readPolicy);
  // Its readers see a workflow at once, so there is no review to hold it for.
  const { value: said } = await screenFields(policy, audience.scope, given, ["BLOCK", "HOLD"]);
  const named = { name: nameFor(said.name), description: said.description.trim() };
  const { scope: place } = audience;
  const ofWorkflow = whyWithheld(hub, { scope: place, ...named, project: said.project });
  const ofEvidence = whyWithheld(hub, { scope: place, steps: said.steps, note: said.note });
  const seen = {
    ...audience,
    ...named,
    held: ofWorkflow.length > 0,
    ...(await meaningOf(hub, named)),
    authorId: caller.id,
    project: said.project ?? null,
    sourceIds: [...new Set(memoryIds)],
    steps: said.steps ?? [],
  };

  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    const { sourceIds } = seen;
    await takeTurnOnSkills(change);
    const cited = await selectReadable(tx, caller, withIds(sourceIds));
    if (cited.length < sourceIds.length) throw notFound("memory");
    await holdSources(tx, seen);

    const eligible = sql`${workflowReadableBy(caller)} AND ${WORKFLOW_STANDING} <> 'DELETED'`;
    const known = await similarWorkflow(change, seen, eligible);
    const workflowId = known ?? (await addWorkflow(change, seen));
    const evidence = { id: newId(), workflowId, actorId: caller.id, at: change.now(), sourceIds };
    const held = ofEvidence.length > 0;
    const data = { ...evidence, steps: seen.steps, note: said.note ?? null, held };
    await tx.workflowEvidence.createMany({ data });
    const details = { evidenceId: evidence.id, held };
    change.record({ action: "workflow.tracked", targetId: workflowId, details });

    const [workflow] = await readableWorkflows(tx, caller, among("w.id", [workflowId]));
    if (!workflow) throw notFound("workflow");
    if (isDue(workflow)) await draftLater(change, workflowId);
    return {
      workflow: deliverWorkflow(change, caller, workflow),
      merged: known !== undefined,
      warnings: [...(known ? [] : ofWorkflow), ...ofEvidence],
    };
  });
}

export function isDue({ status, newOccurrences }: Workflow): boolean {
  return status === "RECOMMENDED" && newOccurrences >= EVIDENCE_NEEDED.toDraft;
}

/** A name is shown to everyone unmasked. Where letters would be lost, a digest keeps names apart. */
export function nameFor(words: string, mostWords?: number): string {
  const plain = withoutPersonalData(words);
  const slug = slugOf(plain, mostWords);
  if (slug && !/[^\P{L}\p{sc=Latin}]/u.test(plain)) return slug;
  return slugOf(`${slug.slice(0, 50) || "workflow"} ${digestOf(plain).slice(0, 6)}`);
}

export function withoutPersonalData(words: string): string {
  return masked(words).replace(/\[[A-Z_]+\]/g, "");
}
