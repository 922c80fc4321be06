import type { Feature } from "../../kernel/hub.js";
import { indexMasked, startMaskedBacklog } from "./masked-backlog.js";
import { startRescans } from "./rescan.js";

export type { PiiAction, PrivacyRule } from "../../store/privacy-policy.js";
export { privacyPolicy, revealMemory, setPrivacyPolicy } from "./policy.js";
export { previewRescan, type RescanPreview } from "./rescan-preview.js";
export { rescanMemories } from "./rescan.js";

export const privacyFeature: Feature = {
  async start(hub) {
    await startRescans(hub);
    await startMaskedBacklog(hub);
  },
  imported: (change) => indexMasked(change.hub, (step) => step(change)),
};
