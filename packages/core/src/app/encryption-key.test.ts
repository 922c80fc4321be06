import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { freshStorage, scratchFolder } from "../../../db/test/storage.js";
import * as core from "../../test/core.js";
import { openHub, operator } from "../../test/hub.js";
import { newScene } from "../../test/scene.js";
import { resealWebhooks } from "../features/feeds/webhooks/manage.js";
import { openKeyring } from "./encryption-key.js";

const [OLD, NEW] = ["old".repeat(12), "new".repeat(12)];
const url = "https://hooks.example.invalid/t0ken-in-the-path";

/** One database, and the hub as each further process on it would start. */
async function deployment() {
  const dataDir = await scratchFolder();
  const first = await openHub({
    storage: await freshStorage(),
    embedder: { kind: "none" },
    encryptionKeys: [OLD],
    runsJobs: false,
  });
  onTestFinished(() => first.close());
  const scene = await newScene(first);
  const start = async (config: Partial<core.HubConfig>) => {
    const replica = {
      storage: { kind: "server", url: "" },
      dataDir,
      encryptionKeys: undefined,
      ...config,
    } as const;
    const log = first.log.child({}, { level: "silent" });
    const hub = {
      ...first,
      keyring: await openKeyring({ ...first.config, ...replica }, first.db, log),
    };
    await resealWebhooks(hub);
    return hub;
  };
  // The webhook is never due, so nothing is sent to its address.
  const create = async (hub: core.Hub) => {
    const agent = await scene.agent();
    await core.setAgentSuspended(hub, scene.admin, { agentId: agent.id, suspended: true });
    return core.createWebhook(hub, scene.admin, { url, topic: "CORRECTIONS", agentId: agent.id });
  };
  const urlsIn = async (hub: core.Hub) =>
    (await core.listWebhooks(hub, scene.admin, {})).nodes.map((each) => each.url);
  const forgetKey = () => first.db.inDirectory((tx) => tx.encryptionKey.deleteMany());
  return { ...scene, dataDir, start, create, urlsIn, forgetKey };
}

test("a webhook is in no table and no archive in plain text, and a wrong key loses nothing", async () => {
  const { hub, tenant, admin, start, create, urlsIn, tablesHolding } = await deployment();
  const { webhook, secret } = await create(hub);
  expect([await tablesHolding(secret), await tablesHolding("t0ken")]).toEqual([[], []]);
  expect(
    (await core.findDataSubject(hub, admin, { identifiers: ["t0ken-in-the-path"] })).count,
  ).toBe(1);
  const sink = new PassThrough();
  const [archive] = await Promise.all([buffer(sink), core.exportTenant(hub, tenant.name, sink)]);
  expect(gunzipSync(archive).toString()).not.toMatch(/t0ken|whsec_/);

  const wrong = await start({ encryptionKeys: [NEW] });
  expect(await urlsIn(wrong)).toEqual([expect.stringContaining("MEMHUB_ENCRYPTION_KEY")]);
  await expect(create(wrong)).rejects.toThrow("MEMHUB_ENCRYPTION_KEY");
  await expect(
    core.setWebhookPaused(wrong, admin, { id: webhook.id, paused: false }),
  ).rejects.toThrow("MEMHUB_ENCRYPTION_KEY");

  await core.purgeTenant(hub, operator, tenant);
  const other = await start({ encryptionKeys: [NEW] });
  expect(await core.importTenant(other, Readable.from([archive]))).toMatchObject({
    lockedWebhooks: 1,
  });
  await start({ encryptionKeys: [NEW, OLD] });
  expect(await urlsIn(await start({ encryptionKeys: [NEW] }))).toEqual([url]);
});

test("with no key set, only the first process makes one, and older webhooks wait until it has lasted", async () => {
  const { hub, tenant, dataDir, start, create, urlsIn, forgetKey, tablesHolding } =
    await deployment();
  await create(hub);
  await hub.db.inTenant(tenant.id, (tx) =>
    tx.webhook.updateMany({ data: { url, secret: "whsec_b2xk" } }),
  );
  await forgetKey();

  await writeFile(join(dataDir, "a-file"), "");
  expect(await urlsIn(await start({ dataDir: join(dataDir, "a-file", "unwritable") }))).toEqual([
    url,
  ]);

  const folders = [await scratchFolder(), await scratchFolder()];
  const replicas = await Promise.all(folders.map((folder) => start({ dataDir: folder })));
  expect((await Promise.all(folders.map((folder) => readdir(folder)))).flat()).toEqual([
    "encryption.key",
  ]);
  for (const replica of replicas) expect(await urlsIn(replica)).toEqual([url]);

  const maker = folders[replicas.findIndex(({ keyring }) => keyring.seal)]!;
  const shared = await start({
    encryptionKeys: [(await readFile(join(maker, "encryption.key"), "utf8")).trim()],
  });
  expect([await urlsIn(shared), await tablesHolding("t0ken")]).toEqual([[url], []]);
  expect(await urlsIn(await start({ dataDir: maker }))).toEqual([url]);
});

test("an embedded hub makes its key beside its database, and no other while webhooks need that one", async () => {
  const { dataDir, start, create, urlsIn } = await deployment();
  const storage = { kind: "embedded", dataDir } as const;
  await create(await start({ storage }));
  expect(await urlsIn(await start({ storage }))).toEqual([url]);

  const bare = await scratchFolder();
  const moved = await start({ storage: { ...storage, dataDir: bare } });
  await expect(create(moved)).rejects.toThrow("encryption.key");
  expect(await readdir(bare)).toEqual([]);
});
