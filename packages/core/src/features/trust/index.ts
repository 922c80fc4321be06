import { sql } from "@memhub/db";
import type { Feature, SqlChange } from "../../kernel/hub.js";
import { startSweep } from "../../kernel/sweeps.js";
import { inChange, theHubIn } from "../../ledger/change.js";
import { withIds } from "../../store/rows.js";
import { reviewPreferences } from "../../write/preferences.js";

export { findAgentRecord, listFailing, type AgentRecord } from "./record.js";
export { findVetting, type Vetting } from "./vetting.js";
export { isSharedPreference } from "../../store/trust.js";
export { warningsOf } from "./vetting.js";

export const PREFERENCE_BACKLOG = "preference-backlog";
const PREFERENCES = sql`SELECT FROM memories WHERE type = 'PREFERENCE'`;

const reviewAll = (change: SqlChange): Promise<void> => reviewPreferences(change, sql`TRUE`);

export const trustFeature: Feature = {
  // An earlier release stored preferences with no review.
  start: (hub) =>
    startSweep(hub, { name: PREFERENCE_BACKLOG, having: PREFERENCES }, (tenantId) =>
      inChange(hub, theHubIn(tenantId), reviewAll, "background"),
    ),
  imported: reviewAll,
  restored: (change, ids) => reviewPreferences(change, withIds(ids)),
  revised: (change, id) => reviewPreferences(change, withIds([id])),
  tierChanged: (change, agentId) => reviewPreferences(change, sql`m.author_id = ${agentId}`),
};
