import type { Change } from "../../../kernel/hub.js";

export const DRAFT = "skill-draft";
export const MINE = "skill-mine";

export interface Subject {
  tenantId: string;
  id: string;
}

/** Has the hub look, once the change has committed, at whether a memory should become a skill. */
export function mineLater({ hub, tx, by }: Change, memoryId: string): Promise<void> {
  return hub.db.jobs.add(tx, MINE, memoryId, { tenantId: by.tenant.id, id: memoryId });
}

export function draftLater({ hub, tx, by }: Change, workflowId: string): Promise<void> {
  return hub.db.jobs.add(tx, DRAFT, workflowId, { tenantId: by.tenant.id, id: workflowId });
}
