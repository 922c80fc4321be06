import type { Feature } from "../../kernel/hub.js";
import { startRescans } from "./rescan.js";

export type { PiiAction, PrivacyRule } from "../../store/privacy-policy.js";
export { privacyPolicy, revealMemory, setPrivacyPolicy } from "./policy.js";
export { rescanMemories } from "./rescan.js";

export const privacyFeature: Feature = { start: startRescans };
