import { sql } from "@memhub/db";
import type { Feature } from "../../kernel/hub.js";
import { withIds } from "../../store/rows.js";
import { compareLater } from "../../write/likely-updates.js";
import { startSupersessionJobs } from "./jobs.js";
import {
  askAboutReplaced,
  reviveReplaced,
  scheduleExpiries,
  stopAskingAboutReplaced,
} from "./successor-gone.js";

export type { Basis as SupersessionBasis } from "../../store/links.js";
export type { Settled } from "../../write/settle.js";
export { findChainIds, findChains, findSupersessions, type Supersession } from "./chains.js";
export { settleMemory, supersedeMemory, undoSupersession } from "./supersede.js";
export { confirmSupersession, listUncheckedSupersessions } from "./unchecked.js";
export { findUnsettled } from "./unsettled.js";

export const supersessionFeature: Feature = {
  start: startSupersessionJobs,
  async retired(change, ids, status) {
    if (status === "SUPERSEDED")
      await scheduleExpiries(change, sql`l.memory_id = ANY (${ids}::uuid[])`);
    if (status === "EXPIRED") await reviveReplaced(change, ids);
    if (status === "DELETED") await askAboutReplaced(change, ids);
  },
  async restored(change, ids) {
    await stopAskingAboutReplaced(change, ids);
    // What was written while they were away has not been compared with them.
    change.tx.$post(sql`UPDATE memories m SET compared = false WHERE ${withIds(ids)}`);
    await compareLater(change.hub, change.tx, change.by.tenant.id);
  },
  async revised(change, id, { reworded }) {
    await scheduleExpiries(change, sql`l.successor_id = ${id}`);
    // The guesses were about the old text. The write path makes new ones.
    if (!reworded) return;
    await change.tx.$executeRaw`
      DELETE FROM likely_updates WHERE (earlier_id = ${id} OR later_id = ${id}) AND dismissed_at IS NULL`;
  },
  erasing: (change, id) => askAboutReplaced(change, [id]),
};
