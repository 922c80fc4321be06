import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readSettings, startServer, type RunningServer } from "@memhub/api";
import { createClient, listAll, type MemoryFilter } from "@memhub/client";
import { afterAll, beforeAll } from "vitest";
import { memhub, type Environment } from "../../../e2e/hub.js";
import { encryptionKeys, freshStorage, scratchFolder } from "../../../packages/db/test/storage.js";

export const OPERATOR_KEY = "the-operator-key-of-the-command-tests";

/** Starts one hub for a file's tests. Each call of the result is a shell in a new tenant. */
export function shells() {
  let server: RunningServer;
  beforeAll(async () => {
    const settings = readSettings({
      MEMHUB_EMBEDDING_MODEL: "none",
      MEMHUB_LOG_LEVEL: "warn",
      MEMHUB_OPERATOR_KEY: OPERATOR_KEY,
      MEMHUB_RATE_LIMIT: "off",
    });
    const config = { ...settings, encryptionKeys, storage: await freshStorage() };
    server = await startServer({ host: "127.0.0.1", port: 0, config });
  });
  afterAll(() => server.close());
  return () => openShell(server.url);
}

async function openShell(url: string) {
  const operator = createClient({ url, key: OPERATOR_KEY });
  const key = (await operator.createTenant({ name: randomUUID() })).adminKey.secret;
  const hub = createClient({ url, key });
  const home = await scratchFolder();
  const env: Environment = { HOME: home, XDG_CONFIG_HOME: home, MEMHUB_URL: url, MEMHUB_KEY: key };
  const run = (...args: string[]) => memhub(args, env).ended;
  return {
    hub,
    env,
    home,
    run,
    json: async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout),
    memories: (filter?: MemoryFilter) => listAll(hub.memories, { filter, oldestFirst: true }),
    write: async (path: string, content: string | Uint8Array) => {
      await mkdir(dirname(join(home, path)), { recursive: true });
      await writeFile(join(home, path), content);
    },
  };
}
