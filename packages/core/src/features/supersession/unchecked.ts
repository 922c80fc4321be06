import { sql, type Sql } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import type { Page, PageRequest } from "../../kernel/paging.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { deliverOne, type DeliveredMemory } from "../../store/deliver.js";
import { holding } from "../../store/links.js";
import { pageOfMemories } from "../../store/pages.js";
import { lockReadableMemory } from "../../store/rows.js";
import { oneMemory, type OneMemory } from "../../write/inputs.js";

// Release 0.1.0 retired memories by their wording alone, sometimes wrongly. An admin looks those over.

const UNCHECKED: Sql = sql`m.status = 'SUPERSEDED' AND EXISTS (
  SELECT FROM supersessions l WHERE l.memory_id = m.id AND l.basis = 'DETECTED' AND ${holding()}
    AND NOT EXISTS (
      SELECT FROM reviews r WHERE r.status = 'APPROVED' AND r.memory_id IN (m.id, l.successor_id)
        AND r.rival_id IN (m.id, l.successor_id)))`;

/** Newest first. `undoSupersession` or `confirmSupersession` takes one off the list. */
export async function listUncheckedSupersessions(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<DeliveredMemory>> {
  assertRole(caller, "ADMIN");
  return pageOfMemories(hub, caller, UNCHECKED, request);
}

export async function confirmSupersession(
  hub: Hub,
  caller: Caller,
  input: OneMemory,
): Promise<DeliveredMemory> {
  assertRole(caller, "ADMIN");
  const { id, reason } = await parseForStoring(oneMemory, input);
  return inChange(hub, caller, async (change) => {
    const memory = await lockReadableMemory(change.tx, caller, id);
    const confirmed = await change.tx.$executeRaw`
      UPDATE supersessions l SET basis = 'EXPLICIT', actor_id = ${caller.id}, reason = coalesce(${reason ?? null}, reason)
      WHERE memory_id = ${memory.id} AND basis = 'DETECTED' AND ${holding()}`;
    if (confirmed === 0) {
      throw new HubError(
        "CONFLICT",
        "This memory isn't superseded by wording alone. Reload the list.",
      );
    }
    change.record({ action: "supersession.confirmed", targetId: memory.id, reason });
    return deliverOne(change, caller, memory);
  });
}
