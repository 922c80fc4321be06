import { randomBytes } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sql, type Database } from "@memhub/db";
import type { Logger } from "pino";
import type { HubConfig } from "../kernel/config.js";
import { KEY_MISSING, keyIdIn, keyIdOf, keyringOf, type Keyring } from "../kernel/keyring.js";
import { allTenantIds } from "../kernel/sweeps.js";

/**
 * The keys that are set come first, and then the one in the data folder. The database names the key
 * in use, so only the first process of all makes one, and a process that lacks it encrypts nothing.
 * It still starts, because all but webhooks works without the key.
 */
export async function openKeyring(config: HubConfig, db: Database, log: Logger): Promise<Keyring> {
  const { storage, encryptionKeys: given = [] } = config;
  const alone = storage.kind === "embedded";
  const file = join(alone ? storage.dataDir : config.dataDir, "encryption.key");
  const inUse = await keysInUse(db);
  const orNothing = (err: NodeJS.ErrnoException): null => {
    if (err.code !== "ENOENT" && given.length === 0) log.error({ err }, `Can't use ${file}`);
    return null;
  };

  const keyring = await db.inDirectory(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('encryption key', 0))`;
    const named = (await tx.encryptionKey.findFirst())?.id;
    const saved = (await readFile(file, "utf8").catch(orNothing))?.trim();
    const secrets = saved ? [...given, saved] : [...given];
    const holdsIt = named === undefined || secrets.some((secret) => keyIdOf(secret) === named);
    // A key that nothing needs may be replaced, but not unasked where a replica may be using it.
    const chosen = given.length > 0 || secrets.some((secret) => inUse.has(keyIdOf(secret)));
    const mayReplace = !inUse.has(named ?? "") && (alone || chosen);
    if (!holdsIt && !mayReplace) return keyringOf(secrets, null, false);

    const sealing = secrets[0] ?? (await makeKey(file).catch(orNothing));
    if (sealing === null) return keyringOf([], null, false);
    if (keyIdOf(sealing) !== named) {
      await tx.encryptionKey.deleteMany();
      await tx.encryptionKey.createMany({ data: { id: keyIdOf(sealing) } });
    }
    if (secrets.length === 0 && !alone) {
      log.warn(
        `Made the encryption key ${file}. Keep it, and give it to every replica and worker.`,
      );
    }
    return keyringOf([sealing, ...secrets], sealing, alone || secrets.length > 0);
  });
  if (!keyring.seal || [...inUse].some((id) => !keyring.ids.includes(id))) log.error(KEY_MISSING);
  return keyring;
}

async function keysInUse(db: Database): Promise<Set<string>> {
  const ids = new Set<string>();
  for (const tenantId of await allTenantIds({ db })) {
    const webhooks = await db.readInTenant<{ secret: string }>(
      tenantId,
      sql`SELECT secret FROM webhooks`,
    );
    for (const id of webhooks.flatMap(({ secret }) => keyIdIn(secret) ?? [])) ids.add(id);
  }
  return ids;
}

/** Renamed into place, so that a crash leaves no half key. */
async function makeKey(file: string): Promise<string> {
  const secret = randomBytes(32).toString("hex");
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(`${file}.${process.pid}`, `${secret}\n`, { mode: 0o600, flush: true });
  await rename(`${file}.${process.pid}`, file);
  return secret;
}
