import { cues } from "../words/lists.js";
import type { InferredType } from "./infer-type.js";
import type { Outline } from "./outline.js";
import { INCIDENT, SECURITY } from "./tags.js";

const SMALL_TALK = 0.15;
const ORDINARY = 0.5;
const HIGHEST = 0.95;

const HARD_RULE =
  cues(`must(?! (?:have been|have felt|feel|be (?:so|such|really))), mustn't, (?:^|\\n|[:;] )(?:never|always|do not|don't), forbidden, prohibited,
  mandatory, not allowed, under no circumstances, proibid[oa]s?, obrigatóri[oa]s?, (?:^|\\n)nunca, 必须, 禁止,
  严禁, 不得`);
const URGENT = cues("critical, urgent(?:ly)?, asap, irreversible, p0, blocker, urgente, 紧急");
const TENTATIVE = cues("maybe, perhaps, might, i wonder, not sure, talvez, 也许");

const BY_TYPE: Partial<Record<InferredType, number>> = { DECISION: 0.2, PLAN: 0.05, TASK: 0.05 };
const BY_CUE: readonly (readonly [RegExp, number])[] = [
  [INCIDENT, 0.25],
  [SECURITY, 0.2],
  [HARD_RULE, 0.2],
  [URGENT, 0.1],
];

export function rateImportance(outline: Outline, type: InferredType): number {
  if (outline.isSmallTalk) return SMALL_TALK;
  const { opening, sentences } = outline;
  const raises = BY_CUE.filter(([cue]) => cue.test(opening)).map(([, raise]) => raise);
  // Each further reason counts half as much, so a long text doesn't win by touching them all.
  const raise = [...raises, BY_TYPE[type] ?? 0]
    .sort((a, b) => b - a)
    .reduce((sum, reason, rank) => sum + reason / 2 ** rank, 0);
  const lead = sentences[0]?.text ?? "";
  const doubt = /[?？]$/.test(lead) || TENTATIVE.test(lead) ? 0.15 : 0;
  return Math.round(Math.min(HIGHEST, ORDINARY + raise - doubt) * 100) / 100;
}
