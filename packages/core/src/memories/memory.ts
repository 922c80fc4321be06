import type { PiiKind, PiiSpan } from "@memhub/text";
import type { Actor, Fleet } from "../access/actors.js";
import type { Audience } from "../access/audience.js";

export const CALLER_TYPES = [
  "FACT",
  "EPISODE",
  "DECISION",
  "PREFERENCE",
  "TASK",
  "PLAN",
  "ACTION",
] as const;
export const MEMORY_TYPES = [...CALLER_TYPES, "OUTCOME", "RULE", "INSIGHT"] as const;
export type MemoryType = (typeof MEMORY_TYPES)[number];

/** Rules and outcomes come by ways of their own, and never supersede, merge or move. */
export function isCallerType(type: MemoryType): boolean {
  return CALLER_TYPES.some((each) => each === type);
}

export const MEMORY_STATUSES = [
  "ACTIVE",
  "HELD",
  "SUPERSEDED",
  "EXPIRED",
  "ARCHIVED",
  "DELETED",
] as const;
export type MemoryStatus = (typeof MEMORY_STATUSES)[number];

/** What the hub infers unless the writer supplies it. */
export interface Description {
  type: MemoryType;
  title: string;
  summary: string;
  tags: string[];
  importance: number;
}

/** What a revision holds. */
export interface Version extends Audience, Description {
  content: string;
  metadata: unknown;
  expiresAt: Date | null;
  /** The kinds of personal data in any field. */
  pii: PiiKind[];
  /** Where it is in the content. */
  piiSpans: PiiSpan[];
  /** True on the copy that is shown to someone who may not see the personal data. */
  masked: boolean;
}

/** What a memory is given when it is written, and keeps. */
export interface Setting {
  key: string | null;
  project: string | null;
  thread: string | null;
  source: string | null;
}

/** How using a memory's present text turned out. */
export interface TrackRecord {
  successes: number;
  partials: number;
  failures: number;
}

export interface Memory extends Version, Setting {
  id: string;
  /** The agent that a rule at `AGENT` scope is for, when someone else set it. */
  addresseeId: string | null;
  /** Null until an outcome is reported. */
  record: TrackRecord | null;
  revision: number;
  status: MemoryStatus;
  author: Actor;
  fleet: Fleet | null;
  supplied: (keyof Description | "occurredAt")[];
  occurredAt: Date;
  createdAt: Date;
  updatedAt: Date;
}
