import type { Caller, Fleet, TrustTier } from "../kernel/actors.js";
import type { Audience, Scope } from "../kernel/audience.js";
import { DEFAULT_FLEET, fleetNamed } from "../kernel/directory.js";
import { HubError } from "../kernel/errors.js";
import type { Hub } from "../kernel/hub.js";
import { handleOf } from "../kernel/input.js";
import { assertCanNameAnyFleet } from "../kernel/rights.js";

export interface Address {
  scope?: Scope | undefined;
  fleet?: string | undefined;
  minTrust?: TrustTier | undefined;
}

/** The audience that a caller means. `origin` is the fleet of a memory that is being moved. */
export async function audienceFor(
  hub: Hub,
  caller: Caller,
  address: Address,
  origin: Fleet | null = null,
): Promise<Audience> {
  const scope = address.scope ?? (caller.trust === "RESTRICTED" ? "AGENT" : "TEAM");
  if (address.minTrust && scope !== "ORG") {
    throw new HubError("BAD_USER_INPUT", "minTrust applies at ORG scope only. Leave it out.", {
      field: "minTrust",
    });
  }
  return {
    scope,
    fleetId: await fleetIdFor(hub, caller, scope, address.fleet, origin),
    minTrust: scope === "ORG" ? (address.minTrust ?? "STANDARD") : null,
  };
}

async function fleetIdFor(
  hub: Hub,
  caller: Caller,
  scope: Scope,
  named: string | undefined,
  origin: Fleet | null,
): Promise<string | null> {
  const own = [origin, caller.fleet].find(
    (fleet) => fleet && (!named || handleOf(named) === handleOf(fleet.name)),
  );
  if (own) return own.id;
  if (!named && scope !== "TEAM") return null;
  // Refused before the look-up, so that the answer doesn't tell which fleets exist.
  assertCanNameAnyFleet(caller);
  const fleet = await hub.db.inTenant(caller.tenant.id, (tx) =>
    fleetNamed(tx, named ?? DEFAULT_FLEET),
  );
  return fleet.id;
}
