import type { SupersessionBasis } from "@/generated/graphql";

/** How the hub knows that two memories compete. */
export const BASES: Record<SupersessionBasis, string> = {
  EXPLICIT: "Named by a writer or a reader",
  KEY: "Same key",
  DETECTED: "Inferred from the wording",
  LIKELY: "A likely update",
  MODEL: "Judged by a language model",
  MERGED: "Merged as a duplicate",
};
