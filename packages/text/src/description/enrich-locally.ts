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

/** Its subject is the writer, the writer's user, or nobody: "Prefers tabs." */
const OWN =
  /^\s*(?:(?:personally|note|fyi)\W+)?(?:i|my|(?:the |this |my |our )?(?:user|human|developer)|prefer(?:s|ences?)?|(?:dis)?likes|eu|prefiro|gosto|o usuário)(?![\p{L}\p{N}-])|^\s*(?:我(?!们)|用户)|\bI(?:'d|’d| would)?(?: \w+)? (?:prefer|rather)\b/iu;

/** Whether a text states one person's own taste, and not a customer's, a colleague's or a team's. */
export function isOwnPreference(content: string): boolean {
  return OWN.test(content.slice(0, 300)) && inferType(readOutline(content)) === "PREFERENCE";
}
