import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { range } from "es-toolkit";
import { Redis } from "ioredis";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { redisUrl, scratchFolder } from "../../../db/test/storage.js";
import { eventually, outcomeOf } from "../../test/outcome.js";
import type { Identity } from "../kernel/actors.js";
import { createRateLimit } from "../kernel/rate-limit.js";
import { createWakeUps } from "../kernel/wake-ups.js";
import { connectToRedis } from "./redis.js";
import { readSettings } from "./settings.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function startRedis(settings: string[], ...flags: string[]) {
  const [cwd, port] = [await scratchFolder(), await freePort()];
  const lines = ["bind 127.0.0.1", `port ${port}`, ...settings];
  await writeFile(join(cwd, "redis.conf"), lines.join("\n"));
  const server = spawn("redis-server", ["redis.conf", ...flags], { cwd, stdio: "ignore" });
  const password = settings.find((line) => line.startsWith("requirepass "))?.split(" ")[1];
  const client = new Redis(port, "127.0.0.1", { password, maxRetriesPerRequest: null });
  client.on("error", () => undefined);
  onTestFinished(() => {
    client.disconnect();
    server.kill("SIGKILL");
  });
  await client.ping();
  return { port, client, server };
}

/** What a hub's process does with Redis, with a limit of one request for each key. */
async function replica(env: NodeJS.ProcessEnv) {
  const config = readSettings(env);
  const redis = await connectToRedis(
    config.redisUrl!,
    config.redisSentinels,
    pino({ level: "silent" }),
  );
  const [wakeUps, limit, heard] = [
    createWakeUps(redis),
    createRateLimit(1, redis),
    new Set<string>(),
  ];
  wakeUps.listen((tenantId) => heard.add(tenantId));
  onTestFinished(() => {
    wakeUps.close();
    redis.disconnect();
  });
  const spend = (keyId: string) => outcomeOf(limit.spend({ kind: "AGENT", keyId } as Identity));
  return { redis, wakeUps, heard, spend };
}
type Replica = Awaited<ReturnType<typeof replica>>;

function wakes(one: Replica, other: Replica, tenantId: string) {
  return eventually(() => {
    one.wakeUps.announce(tenantId);
    expect(other.heard).toContain(tenantId);
  });
}

test.runIf(redisUrl)("replicas follow the sentinels away from a primary that hangs", async () => {
  const access = ["requirepass s3cret", "masterauth s3cret", "repl-diskless-sync-delay 0"];
  const first = await startRedis(access);
  const second = await startRedis([...access, `replicaof 127.0.0.1 ${first.port}`]);
  await eventually(async () => expect(await second.client.info()).toContain("link_status:up"));
  const sentinel = await startRedis(
    [
      "requirepass p@ss",
      `sentinel monitor Main 127.0.0.1 ${first.port} 1`,
      "sentinel auth-pass Main s3cret",
      "sentinel down-after-milliseconds Main 600000",
    ],
    "--sentinel",
  );
  const env = {
    REDIS_URL: "redis://:s3cret@Main",
    MEMHUB_REDIS_SENTINELS: `redis://127.0.0.1:${await freePort()}, redis://:p%40ss@127.0.0.1:${sentinel.port}`,
  };
  const [one, other] = [await replica(env), await replica(env)];
  await wakes(one, other, "before");
  // Each replica's two connections listen for a failover.
  await eventually(async () =>
    expect(String(await sentinel.client.client("LIST")).match(/ sub=1 /g)).toHaveLength(4),
  );

  first.server.kill("SIGSTOP");
  expect(await one.spend("meanwhile")).toBe("OK");
  await eventually(() => sentinel.client.call("SENTINEL", "FAILOVER", "Main"));
  await wakes(one, other, "after");
  await wakes(other, one, "back");
  await eventually(async () => {
    const key = crypto.randomUUID();
    expect([await one.spend(key), await other.spend(key)]).toEqual(["OK", "RATE_LIMITED"]);
  });
});

test("a hub starts and limits by itself while no sentinel answers", async () => {
  const MEMHUB_REDIS_SENTINELS = `redis://127.0.0.1:${await freePort()}`;
  const { spend } = await replica({ REDIS_URL: "redis://main", MEMHUB_REDIS_SENTINELS });
  expect([await spend("key"), await spend("key")]).toEqual(["OK", "RATE_LIMITED"]);
  expect(() => readSettings({ MEMHUB_REDIS_SENTINELS })).toThrow("needs REDIS_URL");
});

test.runIf(redisUrl)(
  "a cluster carries wake-ups, and shares the counts of only some keys",
  async () => {
    const startNode = async (...slots: number[]) => {
      const bus = await freePort();
      const node = await startRedis(["cluster-enabled yes", `cluster-port ${bus}`]);
      await node.client.call("CLUSTER", "ADDSLOTSRANGE", ...slots);
      return { ...node, bus };
    };
    const [low, high] = [await startNode(0, 8191), await startNode(8192, 16383)];
    await low.client.call("CLUSTER", "MEET", "127.0.0.1", high.port, high.bus);
    await eventually(async () => expect(await low.client.cluster("INFO")).toContain("state:ok"));
    const env = { REDIS_URL: `redis://127.0.0.1:${low.port}` };
    const [one, other] = [await replica(env), await replica(env)];

    await wakes(one, other, "tenant");
    const seconds = new Set<string>();
    for (const key of range(10).map(String)) {
      expect(await one.spend(key)).toBe("OK");
      seconds.add(await other.spend(key));
    }
    expect(seconds).toEqual(new Set(["OK", "RATE_LIMITED"]));
  },
);
