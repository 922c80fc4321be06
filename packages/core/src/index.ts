export * from "./access/actors.js";
export { SCOPES, type Scope } from "./access/audience.js";
export { asCaller, canChange } from "./access/rights.js";
export { exportOwnTenant, exportTenant } from "./archive/export.js";
export { importTenant, type ImportedTenant } from "./archive/import.js";
export { checkArchive, type ArchiveSummary } from "./archive/read.js";
export { listAuditEvents, type AuditEvent } from "./audit/events.js";
export { listExposure, replayRevisions, revisionKey, type Exposure } from "./audit/exposure.js";
export { RECEIPT_KINDS, type ReceiptKind } from "./audit/keep-receipts.js";
export { listReceipts, readQuestions, type Receipt, type ReceiptItem } from "./audit/receipts.js";
export { listRefusals, recordRefusal, type Refusal } from "./audit/refusals.js";
export { verifyAudit, type AuditVerification } from "./audit/verify.js";
export { languageModelState, type LanguageModelState } from "./enrichment/budget.js";
export { asHubError, ERROR_CODES, HubError, SetupError, type ErrorCode } from "./errors.js";
export {
  acknowledgeCorrections,
  correctionFeed,
  listCorrections,
  type Correction,
} from "./feed/corrections.js";
export type { CorrectionKind } from "./feed/issue-corrections.js";
export { memoryFeed, type MemoryEvent } from "./feed/memory-events.js";
export { auditFeed, reviewFeed, type ReviewEvent } from "./feed/oversight.js";
export { feedCursor, pageFeed, type FeedPage } from "./feed/page.js";
export type { Stream } from "./feed/stream.js";
export { endSubscriptions, subscribe } from "./feed/subscribe.js";
export type { Feed, FeedEvent } from "./feed/topic.js";
export {
  findEntities,
  findEntity,
  findMentions,
  listEntities,
  type Entity,
} from "./graph/entities.js";
export { ENTITY_KINDS, PII_KINDS, type EntityKind, type PiiKind } from "@memhub/text";
export { mergeEntities } from "./graph/merge.js";
export { neighbourhoodOf, type Neighbourhood, type Relation } from "./graph/neighbourhood.js";
export type { HubConfig } from "./hub/config.js";
export { createHub } from "./hub/create-hub.js";
export { checkHealth } from "./hub/health.js";
export type { Hub } from "./hub/hub.js";
export { readSettings } from "./hub/settings.js";
export { warmUp } from "./hub/warm-up.js";
export { findActors, type Agent, type Person } from "./identity/actor-rows.js";
export {
  createAgent,
  findAgent,
  listAgents,
  moveAgent,
  setAgentSuspended,
  setAgentTrust,
} from "./identity/agents.js";
export {
  grantFleetAccess,
  listFleetGrants,
  revokeFleetGrant,
  type FleetGrant,
} from "./identity/fleet-grants.js";
export { createFleet, findFleets, listFleets } from "./identity/fleets.js";
export { identify, type Credentials } from "./identity/identify.js";
export {
  issueKey,
  listKeys,
  revokeKey,
  rotateKey,
  type ApiKey,
  type IssuedKey,
} from "./identity/keys.js";
export { createPerson, listPeople, setPersonRole, setPersonSuspended } from "./identity/people.js";
export {
  createConsoleLink,
  signIn,
  signInByLink,
  signOut,
  type Pass,
} from "./identity/sessions.js";
export {
  createTenant,
  ensureDefaultTenant,
  listTenants,
  recoverAdminKey,
  type FoundedTenant,
} from "./identity/tenants.js";
export type { Page, PageRequest } from "./input/paging.js";
export { bootstrap, type Bootstrap } from "./learning/bootstrap/bootstrap.js";
export {
  crystallise,
  type Crystallisation,
  type Merge,
} from "./learning/crystallisation/crystallise.js";
export { undoMerge } from "./learning/crystallisation/merge.js";
export {
  learningPolicy,
  setLearningPolicy,
  type LearningPolicy,
} from "./learning/crystallisation/nightly.js";
export { listInsights, type Insight, type InsightKind } from "./learning/insights/insights.js";
export { findReports, type Report } from "./learning/outcomes/reports.js";
export {
  reportOutcome,
  type OutcomeResult,
  type Reported,
} from "./learning/outcomes/report-outcome.js";
export { recordInWords } from "./learning/outcomes/tally.js";
export {
  recallProfiles,
  setRecallProfile,
  type RecallProfile,
  type RecallProfiles,
} from "./learning/profiles.js";
export { listRules, priorityOf } from "./learning/rules/applying.js";
export { setRule, type RuleSet } from "./learning/rules/set-rule.js";
export { findSources } from "./learning/sources.js";
export { LIMITS } from "./limits.js";
export { forgetMemories, previewForget, type ForgetPreview } from "./memories/bulk-forget.js";
export {
  countMemories,
  MEMORY_FACETS,
  type MemoryCount,
  type MemoryFacet,
} from "./memories/counts.js";
export { eraseMemory } from "./memories/erase.js";
export { archiveMemory, forgetMemory } from "./memories/forget.js";
export {
  findRevisions,
  findStatusPeriods,
  type Revision,
  type StatusPeriod,
} from "./memories/history.js";
export type { WriteMode } from "./memories/inputs.js";
export {
  MEMORY_STATUSES,
  MEMORY_TYPES,
  type Memory,
  type MemoryStatus,
  type MemoryType,
  type TrackRecord,
} from "./memories/memory.js";
export { findMemories, listMemories } from "./memories/read.js";
export { rememberMany, type RememberResult } from "./memories/remember-many.js";
export { remember, type Remembered } from "./memories/remember.js";
export { restoreBatch, restoreMemory, type RestoredBatch } from "./memories/restore.js";
export { previewRevert, revertAgent, type RevertCounts } from "./memories/revert.js";
export { updateMemory } from "./memories/update.js";
export { recentActivity, type Activity, type TimeUnit } from "./overview/activity.js";
export { countJobs, type JobCount } from "./overview/jobs.js";
export {
  privacyPolicy,
  setPrivacyPolicy,
  type PiiAction,
  type PrivacyRule,
} from "./privacy/policy.js";
export { rescanMemories } from "./privacy/rescan.js";
export { revealMemory } from "./privacy/reveal.js";
export { embeddingState, type EmbeddingState } from "./recall/embed-backlog.js";
export type { Explanation } from "./recall/ranking.js";
export type { RecallHit } from "./recall/hits.js";
export { recall, type Recall } from "./recall/recall.js";
export { previewRetention, type RetentionPreview } from "./retention/apply.js";
export { retentionPolicy, type RetentionPolicy } from "./retention/policy.js";
export { purgeTenant } from "./retention/purge-tenant.js";
export { setRetentionPolicy } from "./retention/set-policy.js";
export { eraseDataSubject } from "./retention/subjects/erase.js";
export { exportDataSubject, type SubjectPage } from "./retention/subjects/export.js";
export { findDataSubject, type SubjectSearch } from "./retention/subjects/find.js";
export type { SubjectRecordKind } from "./retention/subjects/places.js";
export type { SubjectRecord } from "./retention/subjects/scan.js";
export { decideReview } from "./reviews/decide.js";
export { promoteMemory, type Promoted } from "./reviews/promote.js";
export { findReviews, listReviews } from "./reviews/read.js";
export { listNewReaders } from "./reviews/new-readers.js";
export type { Review, ReviewDecision, ReviewKind, ReviewStatus } from "./reviews/review.js";
export { skillCatalogue } from "./skills/catalogue.js";
export {
  findSkillFileContents,
  findSkillFiles,
  findSkillInstructions,
  type SkillFile,
  type SkillInstructions,
} from "./skills/contents.js";
export { diffSkillVersion, type SkillChange } from "./skills/diff.js";
export { eraseSkill } from "./skills/erase.js";
export type { Finding as SkillFinding } from "./skills/format/finding.js";
export { deprecateSkill, quarantineSkill, rollBackSkill } from "./skills/lifecycle.js";
export {
  draftSkill,
  proposeSkill,
  reviseSkill,
  submitSkillDraft,
  validateSkill,
  type SkillValidation,
} from "./skills/propose.js";
export {
  findSkill,
  findSkillHistories,
  findSkills,
  findSkillVersions,
  listSkills,
} from "./skills/read.js";
export { listSkillReceipts, type SkillReceipt } from "./skills/receipts.js";
export { canDeprecateSkill, canRollBackSkill } from "./skills/rights.js";
export { searchSkills, type SkillHit } from "./skills/search.js";
export type { Skill, SkillStatus, SkillVersion } from "./skills/skill.js";
export { findSkillReviews, type Proposal as SkillProposal } from "./skills/submit.js";
export { proposeWorkflow } from "./skills/workflows/draft.js";
export { findWorkflows, listEvidence, listWorkflows } from "./skills/workflows/read.js";
export { trackWorkflow, type Tracked } from "./skills/workflows/track.js";
export type { Evidence, Workflow, WorkflowStatus } from "./skills/workflows/workflow.js";
export { findChains, findSupersessions, type Supersession } from "./supersession/chains.js";
export type { Basis as SupersessionBasis } from "./supersession/links.js";
export type { Settled } from "./supersession/settle.js";
export { createWebhook } from "./webhooks/create.js";
export { supersedeMemory } from "./supersession/supersede.js";
export { undoSupersession } from "./supersession/undo.js";
export {
  deleteWebhook,
  listDeliveries,
  listWebhooks,
  setWebhookPaused,
  type Webhook,
  type WebhookDelivery,
} from "./webhooks/manage.js";
export type { WebhookTopic } from "./webhooks/messages.js";
