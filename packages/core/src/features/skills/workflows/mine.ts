import { sql } from "@memhub/db";
import { purposeOf, readsAsProcedure } from "@memhub/text";
import { audienceOf } from "../../../kernel/audience.js";
import type { Change, Hub } from "../../../kernel/hub.js";
import { newId } from "../../../kernel/ids.js";
import { CALLER_TYPES } from "../../../kernel/kinds.js";
import { oneLine } from "../../../kernel/language-model.js";
import { WORKFLOW_STANDING } from "../../../kernel/readable-derived.js";
import { inChange, theHubIn } from "../../../ledger/change.js";
import type { Memory } from "../../../store/memory.js";
import { selectForUpkeep } from "../../../store/rows.js";
import { meaningOf, type Named } from "../meaning.js";
import { placedAt } from "../rows.js";
import { takeTurnOnSkills } from "../store.js";
import { draftIfDue } from "./draft.js";
import { addWorkflow, similarWorkflow, type Sighting } from "./merge.js";
import { nameFor, withoutPersonalData } from "./track.js";
import { EVIDENCE_NEEDED } from "./workflow.js";

/** Of the reports on a procedure, so many must be successes. */
const LEAST_SUCCESS_RATE = 0.75;
const MOST_REPORTS = 200;
const WORDS_IN_NAME = 7;

interface Report {
  id: string;
  reporterId: string;
  result: string;
  at: Date;
}

/** Makes the successes of a procedure the evidence of a workflow, and drafts it if that is due. */
export async function mine(hub: Hub, tenantId: string, memoryId: string): Promise<void> {
  const inJob = <T>(work: (change: Change) => Promise<T>): Promise<T> =>
    inChange(hub, theHubIn(tenantId), work, "background");
  const lasting = sql`m.id = ${memoryId} AND m.status = 'ACTIVE' AND m.expires_at IS NULL AND m.end_user IS NULL
    AND m.type = ANY (${[...CALLER_TYPES]}::text[])`;
  const [memory] = await inJob(({ tx }) => selectForUpkeep(tx, lasting));
  if (!memory || !readsAsProcedure(memory.content)) return;
  if ((await inJob((change) => provenBy(change, memory))).length === 0) return;
  const named = namedAfter(memory);
  const seen: Sighting = {
    ...audienceOf(memory),
    ...named,
    ...(await meaningOf(hub, named, "background")),
    authorId: memory.scope === "AGENT" ? memory.author.id : tenantId,
    project: memory.project,
    sourceIds: [memory.id],
    steps: [memory.content],
    held: false,
  };

  const workflowId = await inJob(async (change) => {
    await takeTurnOnSkills(change);
    const [still] = await selectForUpkeep(change.tx, lasting, sql`FOR SHARE OF m`);
    if (still?.revision !== memory.revision) return null;
    const id = (await workflowOf(change, seen, memory)) ?? (await addWorkflow(change, seen));
    const data = (await provenBy(change, memory)).map(({ id: outcomeId, reporterId, at }) => {
      const cited = { outcomeId, sourceIds: [memory.id], steps: [] };
      return { id: newId(), workflowId: id, actorId: reporterId, at, ...cited };
    });
    const { count } = await change.tx.workflowEvidence.createMany({ data, skipDuplicates: true });
    const details = { memoryId, successes: count };
    if (count > 0) change.record({ action: "workflow.mined", targetId: id, details });
    return id;
  });
  if (workflowId) await draftIfDue(hub, tenantId, workflowId);
}

/** The successes of the text as it now reads, oldest first. None unless they prove it. */
async function provenBy({ tx }: Change, { id, content }: Memory): Promise<Report[]> {
  const reports = await tx.$queryRaw<Report[]>`
    SELECT o.id, o.reporter_id AS "reporterId", o.result, o.at FROM outcomes o
    JOIN memory_revisions r ON r.memory_id = o.memory_id AND r.revision = o.revision
    JOIN memories report ON report.id = o.id
    WHERE o.memory_id = ${id} AND r.content = ${content} AND report.status <> 'DELETED'
    ORDER BY o.at DESC LIMIT ${MOST_REPORTS}`;
  const successes = reports.filter(({ result }) => result === "SUCCESS").toReversed();
  const needed = Math.max(EVIDENCE_NEEDED.toDraft, LEAST_SUCCESS_RATE * reports.length);
  return successes.length >= needed ? successes : [];
}

/**
 * That of this memory or of one that it superseded, or else a like one that agents have tracked.
 * Two procedures that both hold stay apart, however alike they read: they may differ in one value.
 */
async function workflowOf(
  change: Change,
  seen: Sighting,
  { id }: Memory,
): Promise<string | undefined> {
  const mined = sql`SELECT FROM workflow_evidence e WHERE e.workflow_id = w.id AND e.outcome_id IS NOT NULL`;
  const [own] = await change.tx.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE line (id) AS (
      SELECT ${id}::uuid UNION
      SELECT memory_id FROM supersessions JOIN line ON successor_id = line.id WHERE undone_at IS NULL)
    SELECT id FROM workflows w WHERE ${placedAt("w", seen, seen.authorId)}
      AND EXISTS (${mined} AND e.source_ids && ARRAY(SELECT id FROM line))
    ORDER BY id DESC LIMIT 1`;
  const tracked = sql`NOT EXISTS (${mined}) AND ${WORKFLOW_STANDING} = 'ACTIVE'`;
  return own?.id ?? similarWorkflow(change, seen, tracked);
}

function namedAfter({ supplied, title, content }: Memory): Named {
  // Once it is cut into words, personal data would no longer be recognised.
  const text = withoutPersonalData(supplied.includes("title") ? title : content);
  const purpose = oneLine(purposeOf(text), 200);
  return {
    name: nameFor(purpose.replace(/\b(?:the|an?)\s/gi, ""), WORDS_IN_NAME),
    description: `${purpose.charAt(0).toUpperCase()}${purpose.slice(1)}. Use this proven procedure whenever that is the task.`,
  };
}
