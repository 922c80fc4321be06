import { listAll, MemhubError } from "@memhub/client";
import type { Command } from "commander";
import { connect, connectWithLongTimeout, hubCommand, type HubOptions } from "../connect.js";
import { tableOf } from "../display/table.js";
import { badInput } from "../failure.js";
import { printResult } from "../terminal.js";
import { addTenantsExport } from "./tenants-export.js";
import { addTenantsCheck, addTenantsImport } from "./tenants-import.js";

export function addTenants(program: Command): void {
  const tenants = program.command("tenants").description("back up, restore and manage tenants");
  addTenantsExport(tenants);
  addTenantsCheck(tenants);
  addTenantsImport(tenants);
  hubCommand(tenants, "list", 'tenants list --key "$MEMHUB_OPERATOR_KEY"')
    .description("list the tenants; needs the operator key")
    .action(list);
  hubCommand(tenants, "purge", 'tenants purge acme --yes --key "$MEMHUB_OPERATOR_KEY"')
    .description("destroy a tenant and all that it stores; needs the operator key")
    .argument("<name>", "the tenant")
    .option("--yes", "do it; this can't be undone")
    .action(purge);
}

async function list(options: HubOptions): Promise<void> {
  const all = await listAll((await connect(options)).tenants, { first: 500 });
  const rows = all.map(({ name, id }) => [name, id]);
  printResult(options, all, tableOf(["NAME", "ID"], rows));
}

async function purge(name: string, options: HubOptions & { yes?: boolean }): Promise<void> {
  const hub = await connectWithLongTimeout(options);
  const plain = (text: string): string => text.trim().normalize("NFKC").toLowerCase();
  const tenants = await listAll(hub.tenants, { first: 500 });
  const tenant = tenants.find((each) => plain(each.name) === plain(name));
  if (!tenant) throw new MemhubError("NOT_FOUND", `There is no tenant named ${name}.`);
  if (!options.yes) {
    throw badInput(
      `This would destroy ${tenant.name} (${tenant.id}) for good. To do so, add --yes.`,
    );
  }
  printResult(options, await hub.purgeTenant(tenant), `Purged the tenant ${tenant.name}.`);
}
