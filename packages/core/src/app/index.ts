export { proxiedFetch } from "@memhub/models";
export type { EntityKind, PiiKind } from "@memhub/text";
export {
  ROLES,
  TRUST_TIERS,
  type Actor,
  type ActorKind,
  type Caller,
  type Fleet,
  type Identity,
  type Operator,
  type Role,
  type Tenant,
  type TrustTier,
} from "../kernel/actors.js";
export type { Scope } from "../kernel/audience.js";
export type { HubConfig, IdentityProvider } from "../kernel/config.js";
export { asHubError, HubError, SetupError, type ErrorCode } from "../kernel/errors.js";
export type { Delivered, DeliveredMemory } from "../store/deliver.js";
export type { Hub } from "../kernel/hub.js";
export {
  MEMORY_STATUSES,
  type MemoryStatus,
  type MemoryType,
  type MessageRole,
} from "../kernel/kinds.js";
export { LIMITS } from "../kernel/limits.js";
export type { Page } from "../kernel/paging.js";
export { asCaller, canChange } from "../kernel/rights.js";
export type { WorkKind } from "../kernel/turns.js";
export type { Review, ReviewDecision, ReviewKind, ReviewStatus } from "../store/reviews.js";
export { findAuditTargets, type AuditTarget, type TargetKind } from "./audit-targets.js";
export { bootstrap, type Bootstrap } from "./bootstrap/bootstrap.js";
export { createHub, warmUp } from "./create-hub.js";
export { decideReview } from "./decide-review.js";
export { checkHealth } from "./health.js";
export {
  listQuarantines,
  previewQuarantine,
  quarantineAgent,
  undoQuarantine,
  type Quarantine,
  type QuarantinePreview,
} from "./quarantine.js";
export { readSettings } from "./settings.js";
export { eraseEndUser, exportEndUser, listEndUsers, type EndUser } from "./subjects/end-users.js";
export { eraseDataSubject } from "./subjects/erase.js";
export { exportDataSubject, type SubjectPage } from "./subjects/export.js";
export { findDataSubject, type SubjectSearch } from "./subjects/find.js";
export type { SubjectRecordKind } from "./subjects/places.js";
export type { SubjectRecord } from "./subjects/scan.js";
