import type { MemhubError } from "@memhub/client";
import { statusOf } from "../http/refusals.js";

const CODES: Record<number, string> = {
  400: "BAD_REQUEST",
  401: "UNAUTHORIZED",
  403: "FORBIDDEN",
  404: "NOT_FOUND",
  409: "CONFLICT",
  413: "PAYLOAD_TOO_LARGE",
  422: "INVALID_ARGUMENTS",
  429: "RATE_LIMITED",
  500: "INTERNAL_ERROR",
  503: "UNAVAILABLE",
};

/** Codes of Caura's that the translation itself refuses with. */
const THEIR_STATUSES: Record<string, number> = { BAD_REQUEST: 400, BATCH_TOO_LARGE: 422 };

const FIELDS: Record<string, string> = {
  type: "memory_type",
  importance: "weight",
  source: "source_uri",
  thread: "run_id",
  fleet: "fleet_id",
  fleets: "fleet_ids",
  expiresAt: "expires_at",
  occurredAt: "ts_valid_start",
  validAt: "valid_at",
  after: "cursor",
  agent: "agent_id",
  memoryIds: "related_ids",
  note: "outcome",
};

/** The hub's messages begin with the name of the field at fault. */
export function inTheirWords(message: string): string {
  const theirs = (word: string): string => (Object.hasOwn(FIELDS, word) && FIELDS[word]) || word;
  return message.replace(/^filter\./, "").replace(/^\w+/, theirs);
}

export interface Envelope {
  status: number;
  body: { detail: unknown; error: { code: string; message: string; details: object } };
}

export function envelopeOf(refusal: MemhubError): Envelope {
  const { code, field } = refusal;
  const message = inTheirWords(refusal.message);
  const invalid = code === "BAD_USER_INPUT" || (code === "LIMIT_EXCEEDED" && field !== undefined);
  const status = invalid ? 422 : (THEIR_STATUSES[code] ?? statusOf(code));
  const loc = field ? inTheirWords(field).split(".") : [];
  const errors = invalid ? [{ loc, msg: message, type: "value_error" }] : undefined;
  const theirs = Object.hasOwn(THEIR_STATUSES, code);
  const error = {
    code: theirs ? code : (CODES[status] ?? code),
    message,
    details: { errors, memhub_code: theirs ? undefined : code },
  };
  return { status, body: { detail: errors ?? message, error } };
}
