import type { Feature } from "../../kernel/hub.js";
import { startEmbedBacklog } from "./embed-backlog.js";

export type { RecallHit } from "../../search/succession.js";
export { embeddingState, type EmbeddingState } from "./embed-backlog.js";
export { recall, type Recall } from "./recall.js";

export const recallFeature: Feature = { start: startEmbedBacklog };
