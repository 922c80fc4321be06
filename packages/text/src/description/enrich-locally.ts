import { rateImportance } from "./importance.js";
import { type InferredType, inferType } from "./infer-type.js";
import { readOutline } from "./outline.js";
import { summaryOf, titleOf } from "./title-and-summary.js";
import { chooseTags } from "./tags.js";

export interface LocalEnrichment {
  readonly type: InferredType;
  readonly title: string;
  readonly summary: string;
  readonly tags: string[];
  readonly importance: number;
}

/** Describes a memory with no model. `entityNames` come most salient first and become tags. */
export function enrichLocally(content: string, entityNames: readonly string[]): LocalEnrichment {
  const outline = readOutline(content);
  const type = inferType(outline);
  return {
    type,
    title: titleOf(outline),
    summary: summaryOf(outline),
    tags: chooseTags(outline, entityNames),
    importance: rateImportance(outline, type),
  };
}
