import { allOf, sql, type Sql } from "@memhub/db";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { readableBy } from "../../../kernel/readable.js";
import { matching } from "../../../store/filter.js";

/** An insight before its memories are loaded. */
export interface Finding {
  summary: string;
  memoryIds: string[];
  question?: string;
  reviewId?: string;
  /** The receipt that `question` is from. */
  receiptId?: string;
}

/** Finds up to `most` of one kind, the most pressing first. */
export type Finder = (hub: Hub, caller: Caller, most: number) => Promise<Finding[]>;

/** Insights are about active, shared memories `m`: an agent's own are no one else's concern. */
export function inSight(caller: Caller): Sql {
  return allOf([matching(), sql`m.scope <> 'AGENT'`, readableBy(caller)]);
}

export function select<Row>(hub: Hub, caller: Caller, statement: Sql): Promise<Row[]> {
  return hub.db.inTenant(caller.tenant.id, (tx) => tx.$queryRaw<Row[]>(statement));
}
