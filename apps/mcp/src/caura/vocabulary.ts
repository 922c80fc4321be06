import { MemhubError, type MemoryStatus, type MemoryType, type Scope } from "@memhub/client";
import { z } from "zod";
import { isBlank } from "../calls/arguments.js";

const SCOPES = {
  scope_agent: "AGENT",
  scope_team: "TEAM",
  scope_org: "ORG",
} satisfies Words<Scope>;

const TYPES = {
  fact: "FACT",
  episode: "EPISODE",
  decision: "DECISION",
  preference: "PREFERENCE",
  task: "TASK",
  plan: "PLAN",
  action: "ACTION",
  outcome: "OUTCOME",
  rule: "RULE",
  insight: "INSIGHT",
  semantic: "FACT",
  intention: "PLAN",
  commitment: "TASK",
  cancellation: "EPISODE",
} satisfies Words<MemoryType>;

/** What a filter by each of Caura's statuses finds. A contested memory is still active here. */
const FOUND_BY = {
  active: ["ACTIVE"],
  confirmed: ["ACTIVE"],
  pending: ["HELD"],
  outdated: ["SUPERSEDED", "EXPIRED"],
  archived: ["ARCHIVED"],
  cancelled: ["ARCHIVED"],
  deleted: ["DELETED"],
} satisfies Words<MemoryStatus[]>;

const SET_BY = {
  active: "ACTIVE",
  confirmed: "ACTIVE",
  outdated: "ARCHIVED",
  archived: "ARCHIVED",
  cancelled: "ARCHIVED",
  deleted: "DELETED",
} satisfies Words<MemoryStatus>;

export const STATUS_WORDS: Record<MemoryStatus, string> = {
  ACTIVE: "active",
  HELD: "pending",
  SUPERSEDED: "outdated",
  EXPIRED: "outdated",
  ARCHIVED: "archived",
  DELETED: "deleted",
};

export const UNDELETED: MemoryStatus[] = ["ACTIVE", "HELD", "SUPERSEDED", "EXPIRED", "ARCHIVED"];
export const ALL_TYPES: MemoryType[] = [...new Set(Object.values(TYPES))];

type Words<Meaning> = Record<string, Meaning>;

function wordIn<Meaning>(words: Words<Meaning>): z.ZodOptional<z.ZodType<Meaning, string>> {
  return z
    .enum(Object.keys(words))
    .transform((word) => words[word] as Meaning)
    .optional();
}

export const visibility = wordIn<Scope>(SCOPES);
export const memoryType = wordIn<MemoryType>(TYPES);
export const statusFilter = wordIn<MemoryStatus[]>(FOUND_BY);
export const newStatus = wordIn<MemoryStatus>(SET_BY);
export const reach = z.enum(["agent", "fleet", "all"]).optional();
export const jsonObject = z.record(z.string(), z.unknown()).optional();

/** Caura's clients send null for a field that they leave out. */
export function withoutNulls(given: unknown): unknown {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
}

/** Names by which other systems, or a slip of the pen, say who may read a memory. */
const ANOTHER_AUDIENCE =
  /^(visib\w*|scope|(is)?(private|public|shared|confidential)|privacy|share|sharing|sharedwith|audience|access|acl|readers|mintrust|sensitivity|fleet(ids?)?)$/;

/** Caura ignores a field that it doesn't know, but one of these would leave a memory too widely read. */
export function refuseOtherAudience(
  given: unknown,
  heeded: string[] = ["visibility", "fleet_id"],
): void {
  for (const [field, value] of Object.entries(given ?? {})) {
    if (heeded.includes(field) || isBlank(value)) continue;
    // In a memory of Caura's, `scope` is an object that says where it applies.
    if (field === "scope" && typeof value === "object" && !Array.isArray(value)) continue;
    if (!ANOTHER_AUDIENCE.test(field.toLowerCase().replaceAll(/[\s_-]/g, ""))) continue;
    const message = `There is no field ${field.slice(0, 50)}. Say who may read with visibility and fleet_id.`;
    throw new MemhubError("BAD_USER_INPUT", message, { field: "visibility" });
  }
}

/** Metadata is the writer's own, so nothing in it is refused, but a wish for fewer readers holds. */
export function visibilityOf(given: {
  visibility?: Scope | undefined;
  metadata?: Record<string, unknown> | null | undefined;
}): Scope | undefined {
  const wishes = Object.entries(given.metadata ?? {}).map(([field, value]) => {
    const name = field.toLowerCase().replaceAll(/[\s_-]/g, "");
    if (!ANOTHER_AUDIENCE.test(name) || name.startsWith("fleet")) return undefined;
    if (typeof value === "boolean") {
      return (value ? /private|confidential/ : /public|shared/).test(name) ? "AGENT" : undefined;
    }
    if (typeof value !== "string") return undefined;
    if (/^(scope_agent|agent|private)$/i.test(value)) return "AGENT";
    return given.visibility && /^(scope_)?team$/i.test(value) ? "TEAM" : undefined;
  });
  return narrowest(given.visibility, ...wishes);
}

const NARROWEST_FIRST: Scope[] = ["AGENT", "TEAM", "ORG"];

export function narrowest(...scopes: (Scope | undefined)[]): Scope | undefined {
  return NARROWEST_FIRST.find((scope) => scopes.includes(scope));
}
