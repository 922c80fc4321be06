import type { Tx } from "@memhub/db";
import type { Caller } from "../../kernel/actors.js";
import { HubError } from "../../kernel/errors.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { inChange, takeTurn } from "../../ledger/change.js";

/** The people who can run the tenant. */
export const ACTING_ADMINS = { role: "ADMIN", suspendedAt: null } as const;

/**
 * Refuses a change that takes away the tenant's last admin, or the last key that an admin can work
 * with. Such changes take turns, or two admins could each shut the other out at once.
 */
export function keepingAnAdmin<Result>(
  hub: Hub,
  caller: Caller,
  work: (change: Change) => Promise<Result>,
): Promise<Result> {
  return inChange(hub, caller, async (change) => {
    const { tx } = change;
    await takeTurn(change, "people");
    const hadKey = await hasAdminKey(tx);
    const result = await work(change);
    if ((await tx.actor.count({ where: ACTING_ADMINS })) === 0) {
      throw new HubError("CONFLICT", "This is the tenant's last admin. Make another one first.");
    }
    if (hadKey && !(await hasAdminKey(tx))) {
      throw new HubError(
        "CONFLICT",
        "That would leave no admin with a key that may write. Issue another key first, or rotate this one.",
      );
    }
    return result;
  });
}

/** A key that was rotated is about to stop working, so it doesn't count. */
async function hasAdminKey(tx: Tx): Promise<boolean> {
  const keys = await tx.$queryRaw<unknown[]>`
    SELECT k.id FROM api_keys k JOIN actors a ON a.id = k.owner_id
    WHERE a.role = 'ADMIN' AND a.suspended_at IS NULL AND k.revoked_at IS NULL AND NOT k.read_only
      AND coalesce(k.expires_at > ${new Date()}, true)
      AND NOT EXISTS (SELECT FROM audit_events WHERE target_id = k.id AND action = 'key.rotated')
    LIMIT 1`;
  return keys.length > 0;
}
