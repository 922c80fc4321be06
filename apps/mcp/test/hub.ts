import { randomUUID } from "node:crypto";
import { readSettings, startServer, type HubConfig } from "@memhub/api";
import { createClient, type TrustTier } from "@memhub/client";
import { encryptionKeys, freshStorage } from "../../../packages/db/test/storage.js";
import { bridgeRoutes } from "../src/index.js";

const OPERATOR_KEY = "the-operator-key-of-the-bridge-tests";

/** A hub with the bridge's routes, for tests that change its settings. Close it afterwards. */
export async function openHub(settings: Partial<HubConfig> = {}, port = 0) {
  const lines: string[] = [];
  const config: HubConfig = {
    ...readSettings({ MEMHUB_EMBEDDING_MODEL: "none", MEMHUB_RATE_LIMIT: "off" }),
    encryptionKeys,
    storage: settings.storage ?? (await freshStorage()),
    operatorKey: OPERATOR_KEY,
    logTo: { write: (line) => void lines.push(line) },
    ...settings,
  };
  const server = await startServer({
    host: "127.0.0.1",
    port,
    config,
    mount: (app, gateway) => app.use(bridgeRoutes(gateway, config.publicUrl)),
  });
  return { ...server, config, lines };
}

export type TestHub = Awaited<ReturnType<typeof openHub>>;

let shared: Promise<TestHub> | undefined;

/** Each test takes a tenant of its own, by default in one hub for all the files that a worker runs. */
export async function newTenant(given?: TestHub) {
  const server = given ?? (await (shared ??= openHub()));
  const { url } = server;
  const holder = (key: string) => ({ url, key, hub: createClient({ url, key }) });
  const { adminKey } = await holder(OPERATOR_KEY).hub.createTenant({ name: randomUUID() });
  const admin = holder(adminKey.secret);

  async function agent(name: string, fleet = "platform", trust: TrustTier = "STANDARD") {
    const created = await admin.hub.createAgent({ name, fleet, trust });
    return { ...holder(created.key.secret), id: created.agent.id, keyId: created.key.id };
  }
  return { server, url, admin, agent, holder };
}

export interface Holder {
  url: string;
  key: string;
}

export async function rest({ url, key }: Holder, route: string, body?: unknown, headers = {}) {
  const [method, path] = route.split(" ");
  const response = await fetch(`${url}/api/v1${path}`, {
    method,
    headers: { "x-api-key": key, "content-type": "application/json", ...headers },
    ...(body !== undefined && { body: typeof body === "string" ? body : JSON.stringify(body) }),
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
}
