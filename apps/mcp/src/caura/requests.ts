import { z } from "zod";
import { moment, text, texts } from "../calls/fields.js";
import { LISTING } from "./list.js";
import { MOST_HITS, USUAL_HITS } from "./search.js";
import { ALL_TYPES, memoryType, newStatus, statusFilter } from "./vocabulary.js";
import { AUDIENCE, item, MOST_ITEMS } from "./write.js";

const MOST_OFFSET = 10_000;

const number = z.coerce.number();

export const write = item.extend({
  persist: z.literal(true, "must be true: Memhub has no write that stores nothing").optional(),
});

export const bulk = z.object({ ...AUDIENCE, items: z.array(z.unknown()).min(1).max(MOST_ITEMS) });

export const bulkDelete = z.object({ ids: z.array(z.string()).min(1).max(MOST_ITEMS) });

export const statusChange = z.object({ status: newStatus.unwrap() });

export const question = z.object({
  query: z.string(),
  top_k: number.int().min(1).max(MOST_HITS).default(USUAL_HITS),
  fleet_ids: texts,
  filter_agent_id: text,
  memory_type_filter: memoryType,
  status_filter: statusFilter,
  valid_at: moment.optional(),
});

/** Everything in a URL is text. */
export const listing = z
  .object({
    ...LISTING,
    weight_min: number.min(0).max(1).optional(),
    weight_max: number.min(0).max(1).optional(),
    limit: number.pipe(LISTING.limit.unwrap()).optional(),
    offset: number.int().min(0).max(MOST_OFFSET).optional(),
    include_deleted: z.stringbool().optional(),
    agent_id: text,
    run_id: text,
    exclude_memory_types: z
      .preprocess((given) => String(given).split(/\s*,\s*/), z.array(memoryType))
      .default([]),
  })
  .transform(({ agent_id: agent, exclude_memory_types: excluded, ...asked }) => ({
    ...asked,
    written_by: asked.written_by ?? (asked.scope ? undefined : agent),
    types: ALL_TYPES.filter((type) => !excluded.includes(type)),
  }));
