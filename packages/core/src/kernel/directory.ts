import { sql, type Sql, type Tx } from "@memhub/db";
import type { Actor, Fleet, Role, Tenant, TrustTier } from "./actors.js";
import { HubError } from "./errors.js";
import type { Hub } from "./hub.js";
import { isId } from "./ids.js";
import { handleOf } from "./input.js";

interface Member extends Actor {
  suspendedAt: Date | null;
  createdAt: Date;
}

export interface Agent extends Member {
  trust: TrustTier;
  fleet: Fleet;
  /** Who connected it by OAuth, if anyone did. */
  personId: string | null;
}

export interface Person extends Member {
  role: Role;
  /** Set for someone who signs in through the identity provider. */
  subject: string | null;
}

export interface Members {
  AGENT: Agent;
  PERSON: Person;
}

/** An `Actor` as one JSON column. */
export function actorWithId(actorId: Sql): Sql {
  return sql`(
    SELECT jsonb_build_object('id', id, 'kind', kind, 'name', name, 'trust', trust, 'role', role)
    FROM actors WHERE id = ${actorId})`;
}

export async function findMember<Kind extends keyof Members>(
  tx: Tx,
  kind: Kind,
  where: { id: string } | { handle: string },
): Promise<Members[Kind] | null> {
  if ("id" in where && !isId(where.id)) return null;
  const row = await tx.actor.findFirst({ where: { kind, ...where }, include: { fleet: true } });
  return row as Members[Kind] | null;
}

/** Every tenant has this fleet. People write to it unless they name another. */
export const DEFAULT_FLEET = "default";

export async function fleetNamed(tx: Tx, fleetName: string): Promise<Fleet> {
  const fleet = await tx.fleet.findFirst({ where: { handle: handleOf(fleetName) } });
  if (fleet) return fleet;
  throw new HubError(
    "NOT_FOUND",
    `There is no fleet named ${fleetName}. Check the name, or create the fleet first.`,
    { field: "fleet" },
  );
}

export const DEFAULT_TENANT = "default";

export async function tenantNamed(hub: Hub, tenantName: string): Promise<Tenant> {
  const where = { handle: handleOf(tenantName) };
  const tenant = await hub.db.inDirectory((tx) => tx.tenant.findFirst({ where }));
  if (tenant) return tenant;
  throw new HubError("NOT_FOUND", `There is no tenant named ${tenantName}. Check the name.`);
}
