import { sql } from "@memhub/db";
import type { Feature } from "../../kernel/hub.js";
import { withIds } from "../../store/rows.js";
import {
  followArchiving,
  followForgetting,
  followRestoring,
  followSources,
} from "./crystallisation/follow.js";
import { startCrystallisation } from "./crystallisation/nightly.js";
import { startWeighing } from "./outcomes/credibility.js";
import { retally, retallyAfter } from "./outcomes/tally.js";
import { withdrawRules } from "./sources.js";

export type { RecallProfile } from "../../kernel/actors.js";
export { crystallise, type Crystallisation, type Merge } from "./crystallisation/crystallise.js";
export { undoMerge } from "./crystallisation/merge.js";
export {
  learningPolicy,
  setLearningPolicy,
  type LearningPolicy,
} from "./crystallisation/nightly.js";
export {
  countRecalls,
  listDoubts,
  type Doubt,
  type DoubtKind,
  type RecallCounts,
} from "./insights/doubts.js";
export { listInsights, pageInsights, type Insight, type InsightKind } from "./insights/insights.js";
export { listUnanswered, type UnansweredQuestion } from "./insights/unanswered.js";
export { reportOutcome, type OutcomeResult, type Reported } from "./outcomes/report-outcome.js";
export { findReports, type Report } from "./outcomes/reports.js";
export { recordInWords } from "./outcomes/tally.js";
export { recallProfiles, setRecallProfile, type RecallProfiles } from "./profiles.js";
export { listRules, meantFor, priorityOf, selectRules } from "./rules/applying.js";
export { setRule, type RuleSet } from "./rules/set-rule.js";
export { findSources } from "./sources.js";

export const learningFeature: Feature = {
  async start(hub) {
    await startCrystallisation(hub);
    await startWeighing(hub);
  },
  async retired(change, ids, status) {
    await retallyAfter(change.tx, sql`o.id = ANY (${ids}::uuid[])`);
    if (status === "ARCHIVED") await followArchiving(change, ids);
    if (status !== "DELETED") return;
    await withdrawRules(change, ids, "forgotten");
    await followForgetting(change, ids);
  },
  async restored(change, ids) {
    await retallyAfter(change.tx, sql`o.id = ANY (${ids}::uuid[])`);
    await followRestoring(change, ids);
  },
  async revised(change, id, { moved, reworded }) {
    if (moved) await withdrawRules(change, [id], "moved");
    if (!reworded) return;
    await retally(change.tx, [id]);
    await followSources(change, withIds([id]));
  },
  erasing: ({ tx }, id) => retallyAfter(tx, sql`o.id = ${id}`, sql`o.id <> ${id}`),
  tierChanged: ({ tx }, agentId) => retallyAfter(tx, sql`o.reporter_id = ${agentId}`),
};
