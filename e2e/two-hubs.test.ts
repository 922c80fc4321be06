import { createClient, listAll, type Client } from "@memhub/client";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { createWakeUps } from "../packages/core/src/kernel/wake-ups.js";
import { eventually } from "../packages/core/test/outcome.js";
import { onServer, scratchFolder } from "../packages/db/test/storage.js";
import { handOver } from "./deployment/programs.js";
import { startRedis } from "./deployment/stores.js";
import { freshEnvironment, memhub, startHub } from "./hub.js";

test.runIf(onServer)("no subscriber misses an event as Redis and one of two hubs die", async () => {
  const redis = await startRedis(await handOver(await scratchFolder()), (stop) =>
    onTestFinished(() => stop().then(() => {})),
  );
  const env = {
    ...(await freshEnvironment()),
    REDIS_URL: redis.url,
    MEMHUB_EMBEDDING_MODEL: "none",
  };
  const steady = await startHub({ env });
  const doomed = await steady.startAgain();
  const { admin } = steady;
  const keyOf = async (fleet: string, trust: "STANDARD" | "CROSS_FLEET" | "RESTRICTED") =>
    (await admin.createAgent({ name: `${fleet}-${trust}`, fleet, trust })).key.secret;
  const agents = [
    { key: await keyOf("platform", "STANDARD"), scope: "TEAM", sees: [0, 2] },
    { key: await keyOf("billing", "STANDARD"), scope: "TEAM", sees: [1, 2] },
    { key: await keyOf("support", "CROSS_FLEET"), scope: "ORG", sees: [0, 1, 2] },
    { key: await keyOf("platform", "RESTRICTED"), scope: "AGENT", sees: [3] },
  ] as const;
  const seats = [steady, doomed].flatMap(({ url }) =>
    agents.map(({ key, ...agent }, n) => ({ ...agent, n, hub: createClient({ url, key }) })),
  );

  const [after, done] = [await admin.feedCursor(), new AbortController()];
  onTestFinished(() => done.abort());
  const heard = seats.map((): (string | undefined)[] => []);
  const listening = seats.map(async ({ hub }, seat) => {
    for await (const { memory } of hub.subscribe.memoryEvents({ after }, done)) {
      heard[seat]!.push(memory?.content);
    }
  });

  let [sent, writing] = [0, true];
  const writers = seats.map(async ({ hub, scope, n }) => {
    while (!done.signal.aborted && writing) {
      // A write that fails may or may not have taken effect; the log says which.
      await hub
        .remember({ content: `${n} wrote note ${sent++}`, scope, type: "EPISODE" })
        .catch(() => null);
      await new Promise((resume) => setTimeout(resume, 300));
    }
  });
  const progress = () => {
    const before = heard.map(({ length }) => length);
    return eventually(() =>
      expect(heard.every(({ length }, n) => length > before[n]! + 2)).toBe(true),
    );
  };

  await expectWakeUpThrough(redis.url);
  await progress();
  await redis.kill();
  await progress();
  await doomed.stop("SIGKILL");
  const reborn = memhub(["serve", "--port", new URL(doomed.url).port], env);
  await progress();
  writing = false;
  await Promise.all(writers);

  const log = await contentsInOrder(admin);
  const due = seats.map(({ sees }) =>
    log.filter((content) => sees.some((n) => `${n}` === content[0])),
  );
  await eventually(() => expect(heard).toEqual(due));
  expect(await reborn.stop()).toMatchObject({ code: 0 });
  done.abort();
  await Promise.all(listening);
});

/** Listens as a hub does, to what the hubs' processes announce. */
async function expectWakeUpThrough(url: string) {
  const redis = new Redis(url);
  const wakeUps = createWakeUps(redis);
  const woken: boolean[] = [];
  wakeUps.listen((_tenantId, here) => woken.push(here));
  await eventually(() => expect(woken).toContain(false));
  // The two hubs listen too.
  expect(await redis.pubsub("NUMSUB", "memhub:moved")).toEqual(["memhub:moved", 3]);
  wakeUps.close();
  redis.disconnect();
}

/** From the audit chain and the list of memories, which share no code with the feed. */
async function contentsInOrder(admin: Client) {
  const events = await listAll(admin.auditEvents, { filter: { actions: ["memory.created"] } });
  const contents = new Map((await listAll(admin.memories)).map(({ id, content }) => [id, content]));
  return events
    .toSorted((a, b) => a.sequence - b.sequence)
    .map(({ targetId }) => contents.get(targetId!)!);
}
