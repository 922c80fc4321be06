import { randomBytes } from "node:crypto";
import { cp, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Storage } from "@memhub/db";
import pg from "pg";

/** The suite runs on the embedded database unless `TEST_DATABASE_URL` names a server. */
export const onServer = Boolean(process.env.TEST_DATABASE_URL);
export const redisUrl = process.env.TEST_REDIS_URL;

/** A new folder that is removed when the run ends. */
export function scratchFolder() {
  return mkdtemp(join(process.env.TEST_SCRATCH!, "scratch-"));
}

/** A database with no tenant in it. */
export async function freshStorage(): Promise<Storage> {
  if (!onServer) {
    const dataDir = await scratchFolder();
    await cp(join(process.env.TEST_SCRATCH!, "template"), dataDir, { recursive: true });
    return { kind: "embedded", dataDir };
  }
  const name = `${process.env.TEST_DATABASE_PREFIX}_${randomBytes(4).toString("hex")}`;
  const url = new URL(process.env.TEST_DATABASE_URL!);
  const server = new pg.Client(url.href);
  await server.connect();
  await server.query(`CREATE DATABASE ${name}`);
  await server.end();
  url.pathname = name;
  return { kind: "server", url: url.href };
}

/** A database on the server whose owner has no other privilege, as managed PostgreSQL gives. */
export async function unprivilegedDatabase() {
  const { url: asSuperuser } = (await freshStorage()) as { url: string };
  const url = new URL(asSuperuser);
  const owner = (url.username = url.password = url.pathname.slice(1));
  const database = new pg.Client(asSuperuser);
  await database.connect();
  await database.query(`
    DO $$ BEGIN CREATE ROLE memhub_app NOLOGIN;
    EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL; END $$;
    CREATE ROLE ${owner} LOGIN PASSWORD '${owner}' IN ROLE memhub_app;
    ALTER DATABASE ${owner} OWNER TO ${owner}; CREATE EXTENSION vector`);
  await database.end();
  return { url: url.href, owner, asSuperuser };
}

/** Keeps hubs on a test's database from making a key in the developer's own data folder. */
export const encryptionKeys = ["the-encryption-key-of-all-the-tests"];
