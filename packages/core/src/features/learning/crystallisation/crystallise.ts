import { allOf } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../../kernel/actors.js";
import { HubError } from "../../../kernel/errors.js";
import type { Changer, Hub } from "../../../kernel/hub.js";
import { id, optional, parse } from "../../../kernel/input.js";
import { LIMITS } from "../../../kernel/limits.js";
import { readableBy } from "../../../kernel/readable.js";
import { assertNotReadOnly, assertRole } from "../../../kernel/rights.js";
import { findMemories, type DeliveredMemory } from "../../../store/deliver.js";
import { withIds } from "../../../store/rows.js";
import { findDuplicates, type Duplicate } from "./duplicates.js";
import { leadOf, merge } from "./merge.js";

const GROUPS_AT_ONCE = 100;

const request = z.object({
  dryRun: optional(z.boolean()),
  memoryIds: optional(z.array(id).min(2).max(LIMITS.page)),
});

export interface Merge {
  /** The merged memory or, in a dry run, the source whose words it would take. */
  memory: DeliveredMemory;
  sources: DeliveredMemory[];
}

export interface Crystallisation {
  merges: Merge[];
  /** How many more groups another run would take. */
  remaining: number;
}

export async function crystallise(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof request>,
): Promise<Crystallisation> {
  assertRole(caller, "ADMIN");
  const { dryRun, memoryIds } = parse(request, input);
  if (!dryRun) assertNotReadOnly(caller);
  const among = allOf([readableBy(caller), ...(memoryIds ? [withIds(memoryIds)] : [])]);
  const groups = await findDuplicates(hub, caller.tenant.id, among);
  const due = groups.slice(0, GROUPS_AT_ONCE);
  const merged = dryRun ? [] : await mergeEach(hub, caller, due);

  const ids = [...due.flat().map((member) => member.id), ...merged.flatMap((each) => each ?? [])];
  const shown = await findMemories(hub, caller, ids);
  const merges = due.flatMap((group, at) => {
    const sources = group.flatMap((member) => shown.find((each) => each.id === member.id) ?? []);
    const memory = dryRun ? leadOf(sources) : shown.find((each) => each.id === merged[at]);
    return memory ? [{ memory, sources }] : [];
  });
  return { merges, remaining: groups.length - due.length };
}

/** For each group, the merged memory's id. One that the write path refuses today stays as it is. */
export async function mergeEach(
  hub: Hub,
  by: Changer,
  groups: readonly Duplicate[][],
): Promise<(string | null)[]> {
  const merged: (string | null)[] = [];
  for (const group of groups) {
    if (hub.closing.aborted) break;
    merged.push(
      await merge(hub, by, group).catch((error: unknown) => {
        if (error instanceof HubError) return null;
        throw error;
      }),
    );
  }
  return merged;
}
