import type { Actor, Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { readableBy } from "../../kernel/readable.js";
import type { DeliveredMemory } from "../../store/deliver.js";
import { draftOf } from "../../store/draft.js";
import { withIds } from "../../store/rows.js";
import { APPROVER, BINDS_ONLY_AUTHOR, PROVEN } from "../../store/trust.js";
import { steeringIn } from "../../write/steering.js";

export interface Vetting {
  /** The memory's id. */
  id: string;
  approvedBy: Actor | null;
  proven: boolean;
  bindsOnlyAuthor: boolean;
}

/** Who stands behind each of the memories that the caller may read. */
export function findVetting(hub: Hub, caller: Caller, ids: readonly string[]): Promise<Vetting[]> {
  return hub.db.inRoutine(
    caller.tenant.id,
    (tx) => tx.$queryRaw`
      SELECT m.id, ${APPROVER} AS "approvedBy", ${PROVEN} AS proven, ${BINDS_ONLY_AUTHOR} AS "bindsOnlyAuthor"
      FROM memories m WHERE ${withIds(ids)} AND ${readableBy(caller)}`,
  );
}

/** A private memory is scanned as if it were shared, for whoever decides on sharing it. */
export function warningsOf(memory: DeliveredMemory): string[] {
  return steeringIn(draftOf(memory, { scope: "TEAM" }));
}
