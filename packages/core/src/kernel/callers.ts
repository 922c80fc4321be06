import { sql, type Sql, type SqlTx } from "@memhub/db";
import type { Caller } from "./actors.js";
import { forbidden } from "./errors.js";

/**
 * The columns of a `Caller` that come from the actor `a`, its tenant and its fleet.
 * A person whose groups give them nothing any more has no fleets, and is as one suspended.
 */
export const CALLER_COLUMNS: Sql = sql`
  a.id, a.kind, a.name, a.trust, a.role, a.fleet_ids AS "fleetIds",
  (a.suspended_at IS NOT NULL OR a.fleet_ids = '{}') IS TRUE AS suspended,
  EXISTS (SELECT FROM quotas) AS "hasQuotas",
  (SELECT jsonb_build_object('id', id, 'name', name) FROM tenants WHERE id = a.tenant_id) AS tenant,
  (SELECT jsonb_build_object('id', id, 'name', name) FROM fleets WHERE id = a.fleet_id) AS fleet,
  (SELECT recall_profile FROM actors WHERE id = a.tenant_id) || a.recall_profile AS profile`;

export type CallerRow = Caller & { suspended: boolean };

export function admit({ suspended, ...caller }: CallerRow): Caller {
  if (suspended) throw forbidden(`${caller.name} is suspended. Ask an admin to lift that.`);
  return caller;
}

/** For a write that was under way as its author was suspended. A quarantine waits for this lock. */
export async function assertNotSuspended(tx: SqlTx, caller: Caller): Promise<void> {
  const [row] = await tx.$queryRaw<[{ suspended: boolean }]>`
    SELECT suspended_at IS NOT NULL AS suspended FROM actors WHERE id = ${caller.id} FOR KEY SHARE`;
  admit({ ...caller, ...row });
}

/** Checks callers again, all at once. Each comes back as it is today, or null if it is shut out. */
export async function readmit(
  tx: SqlTx,
  callers: readonly Pick<Caller, "id" | "keyId" | "sessionId" | "boundTo">[],
): Promise<(Caller | null)[]> {
  if (callers.length === 0) return [];
  const given = callers.map(({ id, keyId, sessionId }, place) => ({ place, id, keyId, sessionId }));
  const now = new Date();
  const rows = await tx.$queryRaw<(CallerRow & { place: number })[]>`
    SELECT place, ${CALLER_COLUMNS}, "keyId", coalesce(k.read_only, false) AS "readOnly"
    FROM jsonb_to_recordset(${JSON.stringify(given)}::jsonb)
      AS given (place int, id uuid, "keyId" uuid, "sessionId" uuid)
    JOIN actors a ON a.id = given.id
    LEFT JOIN api_keys k ON k.id = "keyId"
    WHERE k.revoked_at IS NULL AND coalesce(k.expires_at > ${now}, true)
      AND ("sessionId" IS NULL OR EXISTS (SELECT FROM sessions WHERE id = "sessionId" AND expires_at > ${now}))`;
  const admitted: (Caller | null)[] = callers.map(() => null);
  for (const { place, suspended, ...caller } of rows) {
    const { sessionId, boundTo } = callers[place] ?? {};
    if (!suspended) admitted[place] = { ...caller, sessionId, boundTo };
  }
  return admitted;
}

/** An actor's rights of today, for work that the hub finishes on its behalf. */
export async function actingAs(tx: SqlTx, actorId: string): Promise<Caller> {
  const [{ suspended, ...caller }] = await tx.$queryRaw<[CallerRow]>`
    SELECT ${CALLER_COLUMNS}, a.id AS "keyId" FROM actors a WHERE a.id = ${actorId}`;
  return { ...caller, readOnly: suspended };
}
