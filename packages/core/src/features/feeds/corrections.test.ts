import { expect, test } from "vitest";
import { onServer } from "../../../../db/test/storage.js";
import * as core from "../../../test/core.js";
import { follow, take } from "../../../test/feeds.js";
import { outcomeOf } from "../../../test/outcome.js";
import { newScene } from "../../../test/scene.js";
import { inRead } from "../../ledger/change.js";
import { deliver } from "../../store/deliver.js";

async function story() {
  const scene = await newScene();
  const { hub, admin, agent, stored } = scene;
  const [author, reader] = [await agent("platform", "CROSS_FLEET"), await agent("billing")];
  const memory = await stored(author, "amber", { scope: "ORG" });
  const { id } = memory;
  const changes = {
    superseded: () => stored(author, "birch", { scope: "ORG", supersedes: [id] }),
    edited: () => core.updateMemory(hub, author, { id, content: "birch" }),
    forgotten: () => core.forgetMemory(hub, author, { id }),
    archived: () => core.archiveMemory(hub, author, { id }),
    erased: () => core.eraseMemory(hub, admin, id),
    demoted: () => core.promoteMemory(hub, author, { id, scope: "TEAM" }),
  };
  const pending = async (by: core.Caller = reader) =>
    (await core.listCorrections(hub, by, {})).nodes;
  return { ...scene, author, reader, memory, changes, pending };
}

function gist(corrections: core.Correction[]) {
  return corrections.map(({ kind, replacement }) => [kind, replacement?.content ?? null]);
}

const CASES = [
  ["superseded", "SUPERSEDED", "birch"],
  ["edited", "EDITED", "birch"],
  ["forgotten", "WITHDRAWN", null],
  ["archived", "WITHDRAWN", null],
  ["erased", "WITHDRAWN", null],
  ["demoted", "WITHDRAWN", null],
] as const;

test.each(CASES)("only those shown a memory are told that it was %s", async (how, ...expected) => {
  const { hub, agent, reader, memory, ask, changes, pending } = await story();
  const stream = await follow(hub, reader, core.correctionFeed(reader));
  const bystander = await agent("billing");
  await ask(reader, "amber");
  await ask(reader, "amber");
  await changes[how]();

  const live = await take(stream);
  expect(gist(live)).toEqual([expected]);
  expect(live[0]!.memoryId).toBe(memory.id);
  expect(await pending()).toEqual(live);
  expect(await pending(bystander)).toEqual([]);
});

test.each(CASES)(
  "a receipt that commits after it was %s is corrected",
  async (how, ...expected) => {
    const { hub, reader, memory, changes, pending } = await story();
    const stream = await follow(hub, reader, core.correctionFeed(reader));
    await changes[how]();
    // What a read does last, with the row that it fetched before the change.
    await inRead(hub, reader, async (read) => deliver(read, reader, "LOOKUP", [memory]));
    expect(gist(await take(stream))).toEqual([expected]);
    expect(gist(await pending())).toEqual([expected]);
  },
);

test.runIf(onServer)("a read and a change that commit together leave one correction", async () => {
  const { hub, tenant, reader, read, memory, changes, pending } = await story();
  const waiters = async (count: number) => {
    const blocked = () =>
      hub.db.inTenant(
        tenant.id,
        (tx) => tx.$queryRaw<unknown[]>`
          SELECT pid FROM pg_locks WHERE NOT granted AND pid IN (
            SELECT pid FROM pg_stat_activity WHERE datname = current_database())`,
      );
    await expect.poll(async () => (await blocked()).length, { timeout: 30_000 }).toBe(count);
  };
  // The change stops at the chain's head, uncommitted, and the read then sees the old revision.
  const [editing, reading] = await hub.db.inTenant(tenant.id, async (tx) => {
    await tx.$executeRaw`SELECT FROM audit_heads FOR UPDATE`;
    const edit = changes.edited();
    await waiters(1);
    const lookup = read(reader, memory.id);
    await waiters(2);
    return [edit, lookup];
  });
  await editing;
  expect(await reading).toMatchObject({ content: "amber" });
  expect(gist(await pending())).toEqual([["EDITED", "birch"]]);
});

test("the replacement is the end of the chain, and only if the agent may read it", async () => {
  const { hub, author, reader, ask, stored, changes, pending } = await story();
  await ask(reader, "amber");
  const second = await changes.superseded();
  const { id } = await stored(author, "cedar", { scope: "ORG", supersedes: [second.id] });
  expect(gist(await pending())).toEqual([["SUPERSEDED", "cedar"]]);
  await core.promoteMemory(hub, author, { id, scope: "TEAM" });
  expect(gist(await pending())).toEqual([
    ["SUPERSEDED", null],
    ["WITHDRAWN", null],
  ]);
});

test("a demotion is no news to who keeps the memory, and the last to who loses it", async () => {
  const { agent, reader, ask, changes, pending } = await story();
  const colleague = await agent("platform");
  for (const each of [reader, colleague]) await ask(each, "amber");
  await changes.demoted();
  await changes.edited();
  expect(gist(await pending())).toEqual([["WITHDRAWN", null]]);
  expect(gist(await pending(colleague))).toEqual([["EDITED", "birch"]]);
});

test("a read-only key acknowledges its agent's corrections, up to a cursor", async () => {
  const { hub, admin, agent, signIn, reader, ask, changes, pending } = await story();
  const other = await agent("billing");
  for (const each of [reader, other]) await ask(each, "amber");
  await changes.edited();
  await changes.forgotten();
  const { secret } = await core.issueKey(hub, admin, { ownerId: reader.id, readOnly: true });
  const readOnly = await signIn(secret);
  const through = (await pending(readOnly))[0]!.cursor;

  expect(await core.acknowledgeCorrections(hub, readOnly, { through })).toBe(1);
  expect(await core.acknowledgeCorrections(hub, readOnly, { through })).toBe(0);
  expect(gist(await pending())).toEqual([["WITHDRAWN", null]]);
  expect(await pending(other)).toHaveLength(2);
  expect(await outcomeOf(pending(admin))).toBe("FORBIDDEN");
});
