import type { Caller } from "../kernel/actors.js";
import type { Hub, SqlChange } from "../kernel/hub.js";
import { findNeighbours } from "../search/neighbours.js";
import { describeWithModel } from "./describe-with-model.js";
import { judgeWithModel } from "./judge-with-model.js";
import { versionOf, type Prepared } from "./prepare.js";

/** The prepared memory as the language model improves it. Throws `Unanswered` if it can't. */
export async function consult(
  hub: Hub,
  writer: Caller,
  prepared: Prepared,
  id?: string,
): Promise<Prepared> {
  const { draft, version, graph, embedding } = prepared;
  const tenantId = writer.tenant.id;
  const understood = await describeWithModel(hub, tenantId, draft.content, {
    description: version,
    graph,
  });
  const neighbours = await hub.db.inTenant(tenantId, (tx) =>
    findNeighbours(tx, writer, { ...draft, id }, embedding),
  );
  return {
    ...prepared,
    version: versionOf(prepared, understood.description),
    graph: understood.graph,
    suspected: await judgeWithModel(hub, tenantId, draft.content, neighbours),
  };
}

export const ENRICH = "enrich";

export interface Enrichment {
  tenantId: string;
  memoryId: string;
}

/** Has the language model, if there is one, look at the memory once the change has committed. */
export async function enrichLater(
  { hub, tx, by }: SqlChange,
  memoryId: string,
  startAfter?: Date,
): Promise<void> {
  if (!hub.languageModel) return;
  const job: Enrichment = { tenantId: by.tenant.id, memoryId };
  await hub.db.jobs.add(tx, ENRICH, memoryId, job, startAfter);
}
