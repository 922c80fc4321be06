import { z } from "zod";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { optional, parse } from "../../../kernel/input.js";
import {
  pageByPosition,
  windowByPosition,
  type Page,
  type PageRequest,
} from "../../../kernel/paging.js";
import { assertRole, hasRole } from "../../../kernel/rights.js";
import { inRead } from "../../../ledger/change.js";
import { findMemories, type DeliveredMemory } from "../../../store/deliver.js";
import { findDisagreements } from "./disagreements.js";
import type { Finder, Finding } from "./finding.js";
import { findContested, findDuplicated, findFailing, findStale } from "./memories.js";
import { findUnanswered, recordQuestionsRead } from "./unanswered.js";

const KINDS = [
  "FAILING",
  "CONTESTED",
  "DISAGREEMENT",
  "UNANSWERED",
  "DUPLICATED",
  "STALE",
] as const;
export type InsightKind = (typeof KINDS)[number];

const FINDERS: Record<InsightKind, Finder> = {
  FAILING: findFailing,
  CONTESTED: findContested,
  DISAGREEMENT: findDisagreements,
  UNANSWERED: findUnanswered,
  DUPLICATED: findDuplicated,
  STALE: findStale,
};

const request = z.object({
  kind: optional(z.enum(KINDS)),
  limit: optional(z.int().min(1).max(100)),
});

export interface Insight extends Omit<Finding, "memoryIds" | "receiptId"> {
  kind: InsightKind;
  memories: DeliveredMemory[];
}

/** Worked out on request from what the caller may read, so an insight never outlives its cause. */
export async function listInsights(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof request>,
): Promise<Insight[]> {
  assertRole(caller, "VIEWER");
  const { kind: only, limit = 20 } = parse(request, input);
  const allowed = KINDS.filter((kind) => kind !== "UNANSWERED" || hasRole(caller, "ADMIN"));
  const findings: (Finding & { kind: InsightKind })[] = [];
  for (const kind of only ? [only] : allowed) {
    const found = await FINDERS[kind](hub, caller, limit);
    findings.push(...found.map((finding) => ({ ...finding, kind })));
  }
  return delivered(hub, caller, findings);
}

/** Every insight of one kind, a page at a time. */
export async function pageInsights(
  hub: Hub,
  caller: Caller,
  { kind, ...page }: PageRequest & { kind: InsightKind },
): Promise<Page<Insight>> {
  assertRole(caller, "VIEWER");
  const window = windowByPosition(`insights:${kind}`, page);
  const all = await FINDERS[kind](hub, caller, Number.MAX_SAFE_INTEGER);
  const onward = all.slice(window.skipped).map((finding) => ({ ...finding, kind }));
  const { nodes, ...rest } = pageByPosition(window, onward, () => Promise.resolve(all.length));
  return { ...rest, nodes: await delivered(hub, caller, nodes) };
}

async function delivered(
  hub: Hub,
  caller: Caller,
  findings: readonly (Finding & { kind: InsightKind })[],
): Promise<Insight[]> {
  const receiptIds = findings.flatMap(({ receiptId }) => receiptId ?? []);
  if (receiptIds.length > 0) {
    await inRead(hub, caller, (read) => Promise.resolve(recordQuestionsRead(read, receiptIds)));
  }
  const shown = await findMemories(
    hub,
    caller,
    findings.flatMap(({ memoryIds }) => memoryIds),
  );
  const byId = new Map(shown.map((memory) => [memory.id, memory]));
  return findings.map(({ memoryIds, receiptId: _receiptId, ...insight }) => ({
    ...insight,
    memories: memoryIds.flatMap((id) => byId.get(id) ?? []),
  }));
}
