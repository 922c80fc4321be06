import type { Feature } from "../../kernel/hub.js";
import { startRetention } from "./jobs.js";

export { previewRetention, type RetentionPreview } from "./apply.js";
export { setRetentionPolicy } from "./jobs.js";
export { retentionPolicy, type RetentionPolicy } from "./policy.js";
export { purgeTenant } from "./purge-tenant.js";

export const retentionFeature: Feature = { start: startRetention };
