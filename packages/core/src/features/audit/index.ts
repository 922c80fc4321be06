export type { ReceiptKind } from "../../kernel/records.js";
export { listAuditEvents, type AuditEvent } from "../../ledger/events.js";
export { withdrawReceipts } from "../../ledger/receipts.js";
export { recordRefusal } from "../../ledger/refusals.js";
export { verifyAudit, type AuditVerification } from "../../ledger/verify.js";
export {
  findItemHistories,
  listExposure,
  replayRevisions,
  revisionKey,
  showingKey,
  type Exposure,
  type ItemHistory,
} from "./exposure.js";
export {
  listReceipts,
  listRefusals,
  readQuestions,
  type Receipt,
  type ReceiptItem,
  type Refusal,
} from "./receipts.js";
