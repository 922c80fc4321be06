import type { ArchiveSummary } from "@memhub/api";
import type { Command } from "commander";
import { readFrom } from "../backup/files.js";
import { notBlank } from "../input/options.js";
import { openHubBriefly } from "../server/open-hub.js";
import { printResult, warn } from "../terminal.js";

interface Options {
  name?: string;
  acceptBrokenChain?: boolean;
  dataDir?: string;
  json?: boolean;
}

const FILE = ["<file>", "the archive, or - for standard input"] as const;

export function addTenantsCheck(tenants: Command): void {
  tenants
    .command("check")
    .description("check that an archive is whole; needs no hub")
    .argument(...FILE)
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  memhub tenants check backup.jsonl.gz")
    .action(check);
}

export function addTenantsImport(tenants: Command): void {
  tenants
    .command("import")
    .description("restore a tenant from an archive; run it on the server, with the hub's settings")
    .argument(...FILE)
    .option("--name <name>", "give the tenant another name", notBlank)
    .option("--accept-broken-chain", "import it even if its audit chain doesn't verify")
    .option("--data-dir <folder>", "where the embedded database lives", notBlank)
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  memhub tenants import backup.jsonl.gz --data-dir ./hub")
    .action(restore);
}

async function check(file: string, options: Options): Promise<void> {
  const { checkArchive } = await import("@memhub/api");
  const summary = await checkArchive(await readFrom(file));
  printResult(options, summary, `The archive is whole: ${describeArchive(summary)}.`);
}

async function restore(file: string, options: Options): Promise<void> {
  const { importTenant, readSettings } = await import("@memhub/api");
  const config = readSettings(process.env, options.dataDir);
  if (options.dataDir && config.storage.kind === "server") {
    warn("DATABASE_URL is set, so --data-dir is not used.");
  }
  const source = await readFrom(file);
  const hub = await openHubBriefly(config);
  const imported = await importTenant(hub, source, options).finally(() => hub.close());
  const { chain, pausedWebhooks, lockedWebhooks } = imported;
  const lines = [
    `Imported ${describeArchive(imported)}. Its keys work as they did then.`,
    chain.intact
      ? `Its audit chain verifies, up to the hash ${chain.headHash}.`
      : `Its audit chain is broken: ${chain.problem}`,
  ];
  if (pausedWebhooks > 0) {
    lines.push(`Webhooks paused: ${pausedWebhooks}. Resume them once the old hub has stopped.`);
  }
  if (lockedWebhooks > 0) {
    lines.push(
      `Webhooks encrypted with another hub's key: ${lockedWebhooks}. Add that key to MEMHUB_ENCRYPTION_KEY, after this hub's own and a comma, and restart.`,
    );
  }
  printResult(options, imported, lines.join("\n"));
}

function describeArchive({ tenant, exportedAt, rows }: ArchiveSummary): string {
  const count = (table: string): string => (rows[table] ?? 0).toLocaleString("en");
  return (
    `tenant ${tenant.name} as of ${exportedAt} ` +
    `(memories: ${count("memories")}, skill versions: ${count("skill_versions")}, audit events: ${count("audit_events")})`
  );
}
