import { sql, type Sql } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, parse } from "../../kernel/input.js";
import { pageOf, windowOf, type Page, type PageRequest } from "../../kernel/paging.js";
import { readableBy } from "../../kernel/readable.js";
import { inRead } from "../../ledger/change.js";
import { cursorAtHead } from "../../ledger/cursors.js";
import { tokenBudget, withinBudget } from "../../store/budget.js";
import { deliver, type DeliveredMemory } from "../../store/deliver.js";
import { filtered, matching, type MemoryFilterInput } from "../../store/filter.js";
import { pageOfMemories } from "../../store/pages.js";

export interface MemoryListRequest extends PageRequest {
  filter?: MemoryFilterInput | null;
  oldestFirst?: boolean | null;
  skip?: number | null;
  tokenBudget?: number | null;
}

const MOST_SKIPPED = 10_000;

const listing = filtered.extend({ skip: optional(z.int().min(0).max(MOST_SKIPPED)), tokenBudget });



export async function listMemories(hub: Hub, caller: Caller, request: MemoryListRequest): Promise<Page<DeliveredMemory> & { feedCursor: string }> {
  const { filter, ...cut } = parse(listing, request);
  return pageOfMemories(hub, caller, matching(filter), request, cut);
}
