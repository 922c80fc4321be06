import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { freshStorage } from "../../test/storage.js";
import { openDatabase, type Database, type JobEnd } from "../index.js";

test("a job waits for a process that runs jobs, and is over once its effect commits", async () => {
  const storage = await freshStorage();
  const replica = await openDatabase(storage, console.error, { runsJobs: false });
  const unwanted = vi.fn<() => Promise<void>>(() => Promise.resolve());
  await replica.jobs.declare("chores");
  await replica.inTenant(randomUUID(), (tx) => replica.jobs.add(tx, "chores", "one", {}));
  await replica.jobs.work("chores", unwanted);
  expect(await replica.jobs.count()).toMatchObject([{ queue: "chores", waiting: 1 }]);
  await replica.close();
  expect(unwanted).not.toHaveBeenCalled();

  const ends: JobEnd[] = [];
  const worker = await openDatabase(storage, console.error, { onJobEnd: (end) => ends.push(end) });
  onTestFinished(() => worker.close());
  await worker.jobs.work("chores", async (_, job) => {
    await worker.inTenant(randomUUID(), (tx) => job.finishIn(tx));
    throw new Error("A fault after the commit");
  });
  await vi.waitFor(() => expect(ends).toMatchObject([{ outcome: "failed" }]), { timeout: 60_000 });
  expect(await worker.jobs.count()).toMatchObject([{ waiting: 0, running: 0, failed: 0 }]);
});

describe("a running job", () => {
  let db: Database;
  const ends: JobEnd[] = [];
  beforeAll(async () => {
    const onJobEnd = (end: JobEnd) => ends.push(end);
    db = await openDatabase(await freshStorage(), console.error, { onJobEnd });
  });
  afterAll(() => db.close());

  const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000 });
  const leases = () =>
    db.inDirectory(
      (tx) => tx.$queryRaw<{ id: string }[]>`SELECT id FROM pgboss.job WHERE name = 'leases'`,
    );
  const outcomesOf = (name: string) =>
    ends.filter(({ queue }) => queue === name).map(({ outcome }) => outcome);

  /** Starts a job that finishes when it is told to. */
  async function startJob(queue: string) {
    let finish: (() => void) | undefined;
    await db.jobs.declare(queue);
    await db.inTenant(randomUUID(), (tx) => db.jobs.add(tx, queue, "one", {}));
    await db.jobs.work(queue, async (_, job) => {
      if (!finish) await new Promise<void>((resolve) => (finish = resolve));
      await db.inTenant(randomUUID(), (tx) => job.finishIn(tx));
    });
    await eventually(() => expect(finish).toBeDefined());
    return finish!;
  }

  test("has its lease replaced while it runs, and leaves none behind", async () => {
    const finish = await startJob("long");
    const [first] = await leases();
    await eventually(async () =>
      expect(await leases()).toEqual([expect.not.objectContaining(first)]),
    );
    finish();
    await eventually(async () => expect(await leases()).toEqual([]));
    expect(outcomesOf("long")).toEqual(["done"]);
  });

  test("whose lease has lapsed is left to a second attempt", async () => {
    const finish = await startJob("stalled");
    await eventually(async () => {
      await db.define("UPDATE pgboss.job SET start_after = now() WHERE name = 'leases'");
      expect(await db.jobs.count()).toContainEqual(
        expect.objectContaining({ queue: "stalled", waiting: 1 }),
      );
    });
    finish();
    await eventually(() => expect(outcomesOf("stalled")).toEqual(["overtaken"]));
    await db.define("UPDATE pgboss.job SET start_after = now() WHERE name = 'stalled'");
    await eventually(() => expect(outcomesOf("stalled")).toEqual(["overtaken", "done"]));
  });
});
