import { expect, onTestFinished, test, vi } from "vitest";
import * as core from "../../../test/core.js";
import { followMemories, take } from "../../../test/feeds.js";
import { eventually, outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { cursorAt } from "../../ledger/cursors.js";
import { tailsOf } from "./subscribe.js";

test("a malformed, foreign or too large cursor is refused by name", async () => {
  const { hub, tenant, agent, stored } = await newScene();
  const ada = await agent();
  await stored(ada, "amber");
  const cursors = [
    "",
    "nonsense\0",
    "A".repeat(100_000),
    await core.feedCursor(hub, (await newScene()).admin),
    (await core.listMemories(hub, ada, {})).pageInfo.endCursor!,
    ...[-1, 0.5, 1_000, 1e20].map((sequence) => cursorAt(tenant.id, sequence)),
  ];
  const feed = await core.memoryFeed(hub, {});
  const refusal = { code: "BAD_USER_INPUT", details: { field: "after" } };
  for (const after of cursors) {
    await expect(core.subscribe(hub, ada, feed, after)).rejects.toMatchObject(refusal);
    await expect(core.pageFeed(hub, ada, feed, { after })).rejects.toMatchObject(refusal);
    const acknowledged = core.acknowledgeCorrections(hub, ada, { through: after });
    expect(await outcomeOf(acknowledged)).toBe("BAD_USER_INPUT");
  }
  expect(tailsOf(hub).has(tenant.id)).toBe(false);
});

test("a revoked key, a suspension and a sign-out each end their own streams", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const [revoked, suspended, bystander] = [await agent(), await agent(), await agent()];
  const { token } = await core.signIn(hub, admin);
  const browser = core.asCaller(await core.identify(hub, { key: undefined, session: token }));
  const next = async (caller: core.Caller) => {
    const stream = await followMemories(hub, caller);
    return { outcome: outcomeOf(stream.next()) };
  };
  const waiting = await Promise.all([revoked, suspended, browser, bystander, admin].map(next));

  await core.revokeKey(hub, admin, revoked.keyId);
  await core.setAgentSuspended(hub, admin, { agentId: suspended.id, suspended: true });
  await core.signOut(hub, token);
  await stored(bystander, "amber");
  expect(await Promise.all(waiting.map(({ outcome }) => outcome))).toEqual([
    "UNAUTHENTICATED",
    "UNAUTHENTICATED",
    "UNAUTHENTICATED",
    "OK",
    "OK",
  ]);
});

test("a key that was revoked just before it subscribes gets nothing", async () => {
  const { hub, admin, agent, stored } = await newScene();
  const [ada, bob] = [await agent(), await agent()];
  const [after, running] = [await core.feedCursor(hub, ada), await followMemories(hub, ada)];
  await core.revokeKey(hub, admin, bob.keyId);
  await stored(ada, "amber");
  await take(running);
  const late = await followMemories(hub, bob, { after });
  expect(await outcomeOf(late.next())).toBe("UNAUTHENTICATED");
});

test("an event costs as many statements for 200 subscribers as for one", async () => {
  const { hub, tenant, agent, stored } = await newScene();
  const agents = await Promise.all(Array.from({ length: 10 }, () => agent()));
  const tally = countStatements(hub, tenant.id);

  async function costFor(subscribers: number, word: string) {
    const wish = (index: number) => ({ filter: { fleets: ["platform", `fleet${index % 20}`] } });
    const streams = await Promise.all(
      Array.from({ length: subscribers }, (_, n) => followMemories(hub, agents[n % 10]!, wish(n))),
    );
    tally.length = 0;
    await stored(agents[0]!, word);
    for (const stream of streams) await take(stream);
    for (const stream of streams) stream.end(null);
    // Polls come with the clock, so only the transactions that read the event are compared.
    return tally.filter((sent) => sent.some((text) => text.includes("AS moved")));
  }
  const [one, many] = [await costFor(1, "amber"), await costFor(200, "birch")];
  expect(one).toHaveLength(1);
  expect(many.map(({ length }) => length)).toEqual([one[0]!.length]);
  expect(tally.length).toBeLessThan(100);
  await eventually(() => expect(tailsOf(hub).has(tenant.id)).toBe(false));
});

/** The raw statements of each of the tenant's routine transactions, until the test ends. */
function countStatements(hub: core.Hub, tenantId: string) {
  const tally: string[][] = [];
  const inRoutine = hub.db.inRoutine.bind(hub.db);
  const spy = vi.spyOn(hub.db, "inRoutine").mockImplementation((id, work, lane) => {
    const sent: string[] = [];
    if (id === tenantId) tally.push(sent);
    const get = (tx: any, name: string | symbol) =>
      name === "$queryRaw" || name === "$executeRaw"
        ? (...args: unknown[]) => (sent.push(String(args[0])), tx[name](...args))
        : tx[name];
    return inRoutine(id, (tx) => work(new Proxy(tx, { get })), lane);
  });
  onTestFinished(() => spy.mockRestore());
  return tally;
}
