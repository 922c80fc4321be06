import { allOf, sql, type Sql, type Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../../kernel/actors.js";
import type { Change, Hub } from "../../../kernel/hub.js";
import { optional, parse } from "../../../kernel/input.js";
import { LIMITS } from "../../../kernel/limits.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../../kernel/paging.js";
import { textFor } from "../../../kernel/personal-data.js";
import { evidenceReadableBy, workflowReadableBy } from "../../../kernel/readable-derived.js";
import { inRead } from "../../../ledger/change.js";
import { project } from "../inputs.js";
import { privilegeUsed } from "../receipts.js";
import { among } from "../rows.js";
import {
  selectEvidence,
  selectWorkflows,
  WORKFLOW_STATUSES,
  workflowsCounting,
  type Evidence,
  type Workflow,
} from "./workflow.js";

export function readableWorkflows(
  tx: Tx,
  caller: Caller,
  condition: Sql,
  rest?: Sql,
): Promise<Workflow[]> {
  const readable = sql`${condition} AND ${workflowReadableBy(caller)}`;
  return selectWorkflows(tx, evidenceReadableBy(caller), readable, rest);
}

export function deliverWorkflow({ record }: Change, caller: Caller, workflow: Workflow): Workflow {
  const action = privilegeUsed(caller, workflow, false);
  if (action) record({ action, targetId: workflow.id });
  const description = textFor(caller, workflow.description);
  return { ...workflow, description, project: textFor(caller, workflow.project) };
}

export function findWorkflows(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<Workflow[]> {
  return inRead(hub, caller, async (read) => {
    const found = await readableWorkflows(read.tx, caller, among("w.id", ids));
    return found.map((workflow) => deliverWorkflow(read, caller, workflow));
  });
}

const workflowFilter = z.object({
  statuses: optional(z.array(z.enum(WORKFLOW_STATUSES)).max(LIMITS.filterValues)),
  project,
});

/** Newest first. */
export async function listWorkflows(
  hub: Hub,
  caller: Caller,
  request: PageRequest & z.input<typeof workflowFilter>,
): Promise<Page<Workflow>> {
  const window = windowOf("workflows", request);
  const { statuses, project } = parse(workflowFilter, request);
  const wanted = allOf([
    statuses?.length ? sql`w.status = ANY (${statuses}::text[])` : sql`TRUE`,
    project ? sql`w.project IS NULL OR w.project = ${textFor(caller, project)}` : sql`TRUE`,
  ]);
  const all = sql`${workflowsCounting(evidenceReadableBy(caller))}
    WHERE ${wanted} AND ${workflowReadableBy(caller)}`;
  return inRead(hub, caller, async (read) => {
    const unseen = sql`${wanted} AND ${window.after ? sql`w.id < ${window.after}::uuid` : true}`;
    const newest = sql`ORDER BY w.id DESC LIMIT ${window.take}`;
    const rows = await readableWorkflows(read.tx, caller, unseen, newest);
    const shown = rows.map((workflow) => deliverWorkflow(read, caller, workflow));
    return pageOf(window, shown, idOf, () => count(hub, caller, all));
  });
}

/** Newest first. `through` leaves out what came after a version was drafted. */
export async function listEvidence(
  hub: Hub,
  caller: Caller,
  { workflowId, through }: { workflowId: string | null; through?: Date },
  request: PageRequest,
): Promise<Page<Evidence>> {
  const window = windowOf("evidence", request);
  const wanted = allOf([
    sql`EXISTS (SELECT FROM workflows w WHERE w.id = ${workflowId} AND ${workflowReadableBy(caller)})`,
    sql`e.workflow_id = ${workflowId}`,
    through ? sql`e.at <= ${through}` : sql`TRUE`,
    evidenceReadableBy(caller),
  ]);
  const unseen = sql`${wanted} AND ${window.after ? sql`e.id < ${window.after}::uuid` : true}`;
  const rows = await hub.db.inTenant(caller.tenant.id, (tx) =>
    selectEvidence(tx, unseen, window.take),
  );
  const shown = rows.map((evidence) => ({
    ...evidence,
    note: textFor(caller, evidence.note),
    steps: evidence.steps.map((step) => textFor(caller, step)),
  }));
  return pageOf(window, shown, idOf, () =>
    count(hub, caller, sql`workflow_evidence e WHERE ${wanted}`),
  );
}

function idOf({ id }: { id: string }): string {
  return id;
}

async function count(hub: Hub, caller: Caller, rows: Sql): Promise<number> {
  const [{ count }] = await hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw<[{ count: number }]>`SELECT count(*)::int FROM ${rows}`,
  );
  return count;
}
