import { sql, type SqlTx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { findPersonal } from "../../kernel/personal-data.js";
import { assertRole } from "../../kernel/rights.js";
import { inRead } from "../../ledger/change.js";
import { deliverComparison, deliverOne, type DeliveredMemory } from "../../store/deliver.js";
import { textsOf } from "../../store/draft.js";
import type { Comparison } from "../../store/masking.js";
import type { Memory } from "../../store/memory.js";
import {
  reviewAsSeenBy,
  reviewsWithIds,
  reviewVisibleTo,
  selectReviews,
  type Review,
} from "../../store/reviews.js";
import { selectReadable, withIds } from "../../store/rows.js";
import { heldEditOf } from "../../write/held-edits.js";
import { describe } from "../../write/prepare.js";

/** What a review shows besides its memories. */
export interface Particulars {
  /** The review's id. */
  id: string;
  /** In an open review of an edit, the memory as it would read. */
  edit: DeliveredMemory | null;
  /** In a conflict or an edit, the text that would go and the text that would stay. */
  comparison: Comparison | null;
}

export function findParticulars(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<Particulars[]> {
  return inRead(hub, caller, async (read) => {
    const twoSided = sql`${reviewsWithIds(ids)} AND (r.rival_id IS NOT NULL OR r.edit IS NOT NULL)`;
    const reviews = await selectReviews(read.tx, caller, twoSided);
    const memoryIds = reviews.flatMap(({ memoryId, rivalId }) => [memoryId ?? "", rivalId ?? ""]);
    const memories = await selectReadable(read.tx, caller, withIds(memoryIds));
    const found: Particulars[] = [];
    for (const { id, memoryId, rivalId } of reviews) {
      const memory = memories.find((each) => each.id === memoryId);
      const rival = memories.find((each) => each.id === rivalId);
      if (!memory) continue;
      const edited = rivalId ? null : await asEdited(read.tx, memory);
      const comparison = edited
        ? deliverComparison(read, caller, memory, edited)
        : rival && deliverComparison(read, caller, rival, memory);
      // The comparison has left the receipt.
      const edit = edited && deliverOne(read, caller, edited, "OWN");
      found.push({ id, edit, comparison: comparison ?? null });
    }
    return found;
  });
}

async function asEdited(tx: SqlTx, memory: Memory): Promise<Memory | null> {
  const draft = (await heldEditOf(tx, memory))?.draft;
  if (!draft) return null;
  const { version } = describe({ draft, personal: findPersonal(textsOf(draft)), held: [] });
  return { ...memory, ...version, supplied: Object.keys(draft.supplied) as Memory["supplied"] };
}

/** The open reviews of edits to these memories, each under its memory's id. */
export async function findHeldEdits(
  hub: Hub,
  caller: Caller,
  memoryIds: readonly string[],
): Promise<{ id: string; review: Review }[]> {
  const held = sql`r.memory_id = ANY (${memoryIds}::uuid[]) AND r.edit IS NOT NULL`;
  const reviews = await hub.db.inTenant(caller.tenant.id, (tx) => selectReviews(tx, caller, held));
  return reviews.map((review) => ({
    id: review.memoryId ?? "",
    review: reviewAsSeenBy(caller, review),
  }));
}

/** For each revival, what had replaced its memory. One that was erased has left no link. */
export function findSuccessorIds(
  hub: Hub,
  caller: Caller,
  ids: readonly string[],
): Promise<{ id: string; successorId: string }[]> {
  assertRole(caller, "VIEWER");
  return hub.db.inTenant(
    caller.tenant.id,
    (tx) => tx.$queryRaw`
      SELECT r.id, l.successor_id AS "successorId" FROM reviews r JOIN supersessions l ON l.memory_id = r.memory_id
      WHERE ${reviewsWithIds(ids)} AND r.kind = 'REVIVAL' AND ${reviewVisibleTo(caller)}
        AND l.created_at <= r.created_at AND (l.undone_at IS NULL OR l.undone_at >= r.created_at)`,
  );
}
