import { MemhubError } from "@memhub/client";
import type { Command } from "commander";
import { notBlank } from "../input/options.js";
import { saveLocalProfile } from "../server/local-profile.js";
import { openExistingHub, openHubBriefly } from "../server/open-hub.js";
import { printResult } from "../terminal.js";
import { signInLink } from "./console.js";

export function addKeys(program: Command): void {
  const keys = program.command("keys").description("on the server, issue an admin key");
  addKeysInit(keys);
  addKeysRecover(keys);
}

interface InitOptions {
  dataDir?: string;
  json?: boolean;
}

function addKeysInit(keys: Command): void {
  keys
    .command("init")
    .description("create the first tenant and print its admin key; run it with the hub's settings")
    .option("--data-dir <folder>", "where the embedded database lives", notBlank)
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  docker compose exec api-1 memhub keys init")
    .action(init);
}

async function init(options: InitOptions): Promise<void> {
  const api = await import("@memhub/api");
  const config = api.readSettings(process.env, options.dataDir);
  const hub = await openHubBriefly(config);
  try {
    const founded = await api.ensureDefaultTenant(hub);
    if (!founded) {
      const message = "This hub is set up already. For a new admin key, run `memhub keys recover`.";
      throw new MemhubError("CONFLICT", message);
    }
    const key = founded.adminKey.secret;
    const lines = [`Admin key (shown only once): ${key}`];
    let link: string | undefined;
    if (config.publicUrl) {
      const admin = api.asCaller(await api.identify(hub, { key }));
      link = signInLink(config.publicUrl, (await api.createConsoleLink(hub, admin)).token);
      lines.push(`Console (this link works once): ${link}`);
    }
    printResult(options, { ...founded, link }, lines.join("\n"));
  } finally {
    await hub.close();
  }
}

interface RecoverOptions {
  tenant: string;
  dataDir?: string;
  json?: boolean;
}

function addKeysRecover(keys: Command): void {
  keys
    .command("recover")
    .description("issue a new admin key; run it on the server, with the hub's settings")
    .option("--tenant <name>", "whose admin gets the key", "default")
    .option("--data-dir <folder>", "where the embedded database lives", notBlank)
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  memhub keys recover --data-dir ./hub")
    .action(recover);
}

async function recover(options: RecoverOptions): Promise<void> {
  const { readSettings, recoverAdminKey } = await import("@memhub/api");
  const config = readSettings(process.env, options.dataDir);
  const hub = await openExistingHub(config);
  try {
    const recovered = await recoverAdminKey(hub, options.tenant);
    const { tenant, adminName, adminKey } = recovered;
    const owner = `${adminName} in tenant ${tenant.name}`;
    printResult(options, recovered, `New key of ${owner} (shown only once): ${adminKey.secret}`);
    await saveLocalProfile(config, { key: adminKey.secret });
  } finally {
    await hub.close();
  }
}
