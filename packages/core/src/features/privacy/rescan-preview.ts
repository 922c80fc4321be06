import { setImmediate } from "node:timers/promises";
import { sql, type SqlTx } from "@memhub/db";
import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { id, optional, parse } from "../../kernel/input.js";
import { assertRole } from "../../kernel/rights.js";
import { readPolicy } from "../../store/privacy-policy.js";
import { asItRead } from "../../store/revisions.js";
import { selectForUpkeep } from "../../store/rows.js";
import { awaitsApproval, rescreen } from "../../write/holds.js";

const STEP = 500;

/** What a rescan would do to some of the stored memories. */
export interface RescanPreview {
  checked: number;
  masked: number;
  held: number;
  /** The open reviews of those that are held. */
  withdrawn: number;
  /** Null once all are checked. */
  next: string | null;
}

const request = z.object({ after: optional(id) });

/** No index knows what today's rules would find, so this reads the memories, a step at a time. */
export async function previewRescan(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof request>,
): Promise<RescanPreview> {
  assertRole(caller, "ADMIN");
  const { after } = parse(request, input);
  const unseen = after ? sql`m.id > ${after}::uuid` : sql`TRUE`;
  const preview = async (tx: SqlTx): Promise<RescanPreview> => {
    const policy = await readPolicy(tx);
    const memories = await selectForUpkeep(tx, unseen, sql`ORDER BY m.id LIMIT ${STEP}`);
    const held: string[] = [];
    let masked = 0;
    for (const memory of memories) {
      const screened = rescreen(policy, memory);
      const earlier =
        memory.revision > 1 ? await asItRead(tx, memory, sql`m.revision < ${memory.revision}`) : [];
      if (screened.masked || earlier.some((revision) => rescreen(policy, revision).masked))
        masked++;
      const flagged = { ...memory, pii: screened.personal.map(({ kind }) => kind) };
      if (memory.status === "ACTIVE" && (await awaitsApproval({ hub, tx }, policy, flagged)))
        held.push(memory.id);
      await setImmediate();
    }
    const [{ withdrawn }] = await tx.$queryRaw<[{ withdrawn: number }]>`
      SELECT count(*)::int AS withdrawn FROM reviews
      WHERE status = 'OPEN' AND (memory_id = ANY (${held}::uuid[]) OR rival_id = ANY (${held}::uuid[]))`;
    const next = memories[STEP - 1]?.id ?? null;
    return { checked: memories.length, masked, held: held.length, withdrawn, next };
  };
  return hub.db.inTenant(caller.tenant.id, preview, "background");
}
