import { z } from "zod";
import type { Identity, Tenant } from "../../kernel/actors.js";
import { HubError, notFound } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { handleOf, id, name, parse } from "../../kernel/input.js";
import { assertOperator } from "../../kernel/rights.js";

const purge = z.object({ id, name });

/** Destroys all that a tenant stores, its audit chain included, in one transaction. */
export async function purgeTenant(
  hub: Hub,
  identity: Identity,
  input: z.input<typeof purge>,
): Promise<Tenant> {
  assertOperator(identity);
  const wanted = parse(purge, input);
  const { tenant, head } = await hub.db.inWholeTenant(wanted.id, "change", async (tx) => {
    const tenant = await tx.tenant.findFirst();
    if (!tenant) throw notFound("tenant");
    if (tenant.handle !== handleOf(wanted.name)) {
      const message = "The tenant with this id has another name. Nothing was purged; check both.";
      throw new HubError("CONFLICT", message, { field: "name" });
    }
    const head = await tx.auditHead.findFirst();
    await tx.$executeRaw`SELECT purge_current_tenant()`;
    return { tenant, head };
  });
  // There is no chain left to say so.
  hub.log.warn({ tenantId: tenant.id, headHash: head?.hash }, "A tenant was purged");
  hub.wakeUps.announce(tenant.id);
  return { id: tenant.id, name: tenant.name };
}
