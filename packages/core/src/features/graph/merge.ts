import { z } from "zod";
import type { Caller } from "../../kernel/actors.js";
import { notFound } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { optional, reason } from "../../kernel/input.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange, takeTurn } from "../../ledger/change.js";
import { selectEntities, type Entity } from "./entities.js";

const merge = z.object({ id: z.string(), intoId: z.string(), reason: optional(reason) });

/** From now on the first entity's name means the second, in stored memories and in new ones. */
export async function mergeEntities(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof merge>,
): Promise<Entity> {
  assertRole(caller, "ADMIN");
  const { id, intoId, reason } = await parseForStoring(merge, input);
  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    await takeTurn(change, "entity merges");
    const [from] = await selectEntities(tx, caller, [id]);
    const [into] = await selectEntities(tx, caller, [intoId]);
    if (!from || !into) throw notFound("entity");
    if (from.id === into.id) return into;

    await tx.entityMerge.updateMany({ where: { intoId: from.id }, data: { intoId: into.id } });
    await tx.entityMerge.createMany({ data: { fromId: from.id, intoId: into.id } });
    await tx.$executeRaw`
      WITH moved AS (DELETE FROM mentions WHERE entity_id = ${from.id} RETURNING *)
      INSERT INTO mentions (entity_id, memory_id, rank, personal, alias, kind, name)
      SELECT ${into.id}::uuid, memory_id, rank, personal, true, kind, name FROM moved
      ON CONFLICT DO NOTHING`;
    await tx.$executeRaw`
      WITH moved AS (
        DELETE FROM relations WHERE ${from.id}::uuid IN (from_id, to_id) RETURNING *
      ), renamed AS (
        SELECT coalesce(nullif(from_id, ${from.id}::uuid), ${into.id}::uuid) AS from_id, memory_id,
               coalesce(nullif(to_id, ${from.id}::uuid), ${into.id}::uuid) AS to_id,
               reversed, personal, predicate
        FROM moved
      )
      INSERT INTO relations (from_id, memory_id, to_id, reversed, personal, predicate)
      SELECT * FROM renamed WHERE from_id <> to_id
      ON CONFLICT DO NOTHING`;
    change.record({
      action: "entity.merged",
      targetId: into.id,
      details: { fromId: from.id },
      reason,
    });
    return (await selectEntities(tx, caller, [into.id]))[0] ?? into;
  });
}
