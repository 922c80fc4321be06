import { MemhubError, type MemoryFilter } from "@memhub/client";
import { z } from "zod";
import { projectFor, type Session } from "../calls/call.js";
import { flag, moment, share, text } from "../calls/fields.js";
import { onWire, type WireMemory } from "./memory.js";
import { memoryType, reach, statusFilter, UNDELETED, visibility } from "./vocabulary.js";

const MOST_ITEMS = 500;
const NOTHING = { items: [], next_cursor: null };

export const LISTING = {
  scope: reach,
  fleet_id: text,
  visibility,
  written_by: text,
  memory_type: memoryType,
  status: statusFilter,
  weight_min: share,
  weight_max: share,
  created_after: moment.optional(),
  created_before: moment.optional(),
  sort: z.enum(["created_at"]).optional(),
  order: z.enum(["asc", "desc"]).optional(),
  limit: z.int().min(1).max(MOST_ITEMS).optional(),
  cursor: text,
  include_deleted: flag,
};

export interface Listing extends z.output<z.ZodObject<typeof LISTING>> {
  run_id?: string | undefined;
  types?: MemoryFilter["types"];
  offset?: number | undefined;
}

export async function list(
  session: Session,
  asked: Listing,
): Promise<{ items: WireMemory[]; next_cursor: string | null }> {
  if (asked.types?.length === 0) return NOTHING;
  const { nodes, pageInfo } = await session.hub.memories({
    filter: filterOf(session, asked),
    oldestFirst: asked.order === "asc",
    first: asked.limit,
    after: asked.cursor,
    skip: asked.offset,
  });
  return {
    items: nodes.map((memory) => onWire(session, memory)),
    next_cursor: pageInfo.hasNextPage ? pageInfo.endCursor : null,
  };
}

function filterOf(session: Session, asked: Listing): MemoryFilter {
  const { viewer } = session;
  const author = asked.written_by ?? (asked.scope === "agent" ? viewer.actor.name : undefined);
  const fleet = asked.fleet_id ?? (asked.scope === "fleet" ? viewer.fleet?.name : undefined);
  if (asked.scope === "fleet" && !fleet) {
    const message = "fleet_id is required with scope=fleet, since this key has no fleet.";
    throw new MemhubError("BAD_USER_INPUT", message, { field: "fleet_id" });
  }
  return {
    authors: author ? [author] : undefined,
    fleets: fleet ? [fleet] : undefined,
    types: asked.memory_type ? [asked.memory_type] : asked.types,
    statuses: asked.status ?? (asked.include_deleted ? [...UNDELETED, "DELETED"] : UNDELETED),
    scopes: asked.visibility && [asked.visibility],
    project: projectFor(session),
    thread: asked.run_id,
    minImportance: asked.weight_min,
    maxImportance: asked.weight_max,
    createdSince: asked.created_after,
    createdBefore: asked.created_before,
  };
}
