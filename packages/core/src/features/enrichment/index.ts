import type { Feature } from "../../kernel/hub.js";
import { startEnrichment } from "./job.js";

export { languageModelState, type LanguageModelState } from "../../kernel/language-model.js";

export const enrichmentFeature: Feature = { start: startEnrichment };
