import type { Feature } from "../../kernel/hub.js";
import { eraseDrawnFrom } from "./erase.js";
import { startSkillJobs } from "./jobs.js";
import { rescanSkills } from "./rescan.js";
import { mineLater } from "./workflows/queue.js";

export {
  quarantineVersions,
  releaseVersions,
  versionsWrittenSince,
  type WithdrawnVersion,
} from "./by-author.js";
export { deliverSkills, skillCatalogue } from "./catalogue.js";
export {
  findSkillFileContents,
  findSkillFiles,
  findSkillInstructions,
  type SkillFile,
} from "./contents.js";
export { decideIfSkill } from "./decide.js";
export { diffSkillVersion, type SkillChange } from "./diff.js";
export { eraseSkill, eraseVersions, eraseWorkflows } from "./erase.js";
export type { Finding as SkillFinding } from "./format/finding.js";
export type { SkillEdit } from "./inputs.js";
export { deprecateSkill, quarantineSkill, releaseSkill, rollBackSkill } from "./lifecycle.js";
export {
  draftSkill,
  proposeSkill,
  reviseSkill,
  submitSkillDraft,
  validateSkill,
  type SkillValidation,
} from "./propose.js";
export {
  findSkill,
  findSkillHistories,
  findSkills,
  findSkillVersions,
  listSkills,
} from "./read.js";
export { listSkillReceipts, type SkillReceipt } from "./receipts.js";
export { canDeprecateSkill, canRollBackSkill } from "./rights.js";
export { searchSkills, type SkillHit } from "./search.js";
export type { Skill, SkillStatus, SkillVersion } from "./skill.js";
export { takeTurnOnSkills } from "./store.js";
export { findSkillReviews, type Proposal as SkillProposal } from "./submit.js";
export { proposeWorkflow } from "./workflows/draft.js";
export { findWorkflows, listEvidence, listWorkflows } from "./workflows/read.js";
export { trackWorkflow, type Tracked } from "./workflows/track.js";
export type { Evidence, Workflow, WorkflowStatus } from "./workflows/workflow.js";

export const skillsFeature: Feature = {
  start: startSkillJobs,
  erasing: eraseDrawnFrom,
  succeeded: mineLater,
  rescanning: rescanSkills,
};
