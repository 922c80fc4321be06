import { allOf, sql, type Sql, type Tx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../../kernel/actors.js";
import type { Hub } from "../../../kernel/hub.js";
import { line, optional, parse } from "../../../kernel/input.js";
import { LIMITS } from "../../../kernel/limits.js";
import { inRead } from "../../../ledger/change.js";
import { deliver, type DeliveredMemory } from "../../../store/deliver.js";
import { matching } from "../../../store/filter.js";
import type { Memory } from "../../../store/memory.js";
import { selectReadable } from "../../../store/rows.js";
import { sightOf } from "../../../store/sight.js";

/**
 * The active memories `m` that are meant for the caller, which is less than it may read: those of
 * the tenant, of its own fleet and of itself, for this project or for none.
 */
export function meantFor(caller: Caller, project: string | undefined): Sql {
  return allOf([
    matching({ project, onlyProject: project === undefined }, sightOf(caller)),
    sql`m.scope = 'ORG'
      OR m.scope = 'TEAM' AND m.fleet_id = ${caller.fleet?.id ?? null}::uuid
      OR m.scope = 'AGENT' AND coalesce(m.addressee_id, m.author_id) = ${caller.id}`,
  ]);
}

/** Highest priority first; among equals the wider rule, then the older. */
export function selectRules(
  tx: Tx,
  caller: Caller,
  condition: Sql,
  most: number,
): Promise<Memory[]> {
  return selectReadable(
    tx,
    caller,
    sql`m.type = 'RULE' AND ${condition}`,
    sql`ORDER BY m.importance DESC, array_position('{ORG,TEAM,AGENT}', m.scope), m.id LIMIT ${most}`,
  );
}

const request = z.object({ project: optional(line(LIMITS.label)) });

/** For an agent, the rules that bind it. For a person, all that they may read. */
export async function listRules(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof request>,
): Promise<DeliveredMemory[]> {
  const { project } = parse(request, input);
  const wanted =
    caller.kind === "AGENT" ? meantFor(caller, project) : matching({ project }, sightOf(caller));
  return inRead(hub, caller, async (read) =>
    deliver(read, caller, "LIST", await selectRules(read.tx, caller, wanted, LIMITS.page)),
  );
}

/** From 0 to 100. Null for what isn't a rule. */
export function priorityOf({
  type,
  importance,
}: Pick<Memory, "type" | "importance">): number | null {
  return type === "RULE" ? Math.round(importance * 100) : null;
}
