import type { Feature } from "../../kernel/hub.js";
import { forEachTenant } from "../../kernel/sweeps.js";
import { completeFingerprints, WITH_SHORT_FINGERPRINTS } from "./fingerprints.js";

export { findMemories } from "../../store/deliver.js";
export { fullTitleOf } from "@memhub/text";
export type { TrackRecord } from "../../store/memory.js";
export type { Revision } from "../../store/revisions.js";
export type { WriteMode } from "../../write/inputs.js";
export { rememberMany, type RememberResult } from "../../write/remember-many.js";
export { remember, type Remembered } from "../../write/remember.js";
export { forgetMemories, previewForget, type ForgetPreview } from "./bulk-forget.js";
export { countMemories, MEMORY_FACETS, type MemoryCount, type MemoryFacet } from "./counts.js";
export { archiveMemory, eraseMemory, forgetMemory } from "./forget.js";
export { findRevisions, findStatusPeriods, type StatusPeriod } from "./history.js";
export { listMemories } from "./read.js";
export { restoreBatch, restoreMemory, type RestoredBatch } from "./restore.js";
export { planRevert, type RevertPlan } from "./revert-plan.js";
export {
  applyRevert,
  previewRevert,
  revertAgent,
  undoRevert,
  type RevertCounts,
  type RevertTrail,
  type Skipped,
} from "./revert.js";
export { updateMemory } from "./update.js";

export const memoriesFeature: Feature = {
  // Not a job, because a write that came before it would store a repeat.
  start: (hub) =>
    forEachTenant(hub, WITH_SHORT_FINGERPRINTS, (tenantId) =>
      completeFingerprints((step) => hub.db.inRoutine(tenantId, step, "background")),
    ),
  imported: ({ tx }) => completeFingerprints((step) => step(tx)),
};
