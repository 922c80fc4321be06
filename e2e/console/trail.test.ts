import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished } from "vitest";
import { button, chooseAction, confirm, eventually, openRow, test } from "./fixtures.js";

test("Live opens past reads, shows the text of the time, keeps all of a pause, and drops erased text", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const { id } = (await agent.remember({ content: "The canary is green." })).memory;
  await agent.updateMemory({ id, content: "The canary is red." });
  const secret = (await agent.remember({ content: "My own note.", scope: "AGENT" })).memory;
  const shelves = await tenant.admin.rememberMany({
    inputs: Array.from({ length: 70 }, (_, n) => ({ content: `Shelf ${n}`, related: false })),
  });
  for (let read = 0; read < 55; read++) await tenant.admin.memory({ id: secret.id });
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");

  await visit("/live");
  await page.getByText("1–50 of 73").waitFor();
  await button(page, "Next page").click();
  await changes.filter({ hasText: /Created.*The canary is green/ }).waitFor();
  await changes.filter({ hasText: /Updated.*The canary is red/ }).waitFor();

  const filter = { ids: shelves.map(({ stored }) => stored!.memory.id) };
  const forget = () => tenant.admin.forgetMemories({ filter, expectedCount: 70 });
  await tenant.admin.restoreMemories({ batchId: (await forget()).batchId });
  await forget();
  await tenant.admin.eraseMemory({ id });
  await page.getByText("Paused, 211 new").waitFor();
  await eventually(() => changes.filter({ hasText: "canary" }).count()).toBe(0);
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByText("1–50 of 284").waitFor();
});

test("a replay marks what has become of each memory, and lets go of erased text", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const write = async (content: string) => (await agent.remember({ content })).memory.id;
  const [promoted, edited, archived] = [
    await write("Kettles boil water."),
    await write("Kettles live in the kitchen."),
    await write("Kettles need descaling."),
  ];
  const { receiptId } = await agent.recall({ query: "kettles" });
  await tenant.admin.promoteMemory({ id: promoted, scope: "ORG" });
  await agent.updateMemory({ id: edited, content: "Kettles live in the pantry." });
  await agent.memory({ id: edited });
  await agent.archiveMemory({ id: archived });
  const replay = page.getByRole("complementary", { name: "Replay" });
  const badges = (text: string) =>
    replay.getByRole("listitem").filter({ hasText: text }).locator(".badge").allInnerTexts();

  await visit(`/recall?tab=receipts&receipt=${receiptId}`);
  await eventually(() => badges("kitchen")).toEqual(["Edited since"]);
  expect([await badges("boil"), await badges("descaling")]).toEqual([[], ["Archived since"]]);
  await tenant.admin.eraseMemory({ id: archived });
  await replay.getByText("This text has been erased.").waitFor();

  await visit(`/memories?memory=${edited}`);
  await button(page, "Shown to").click();
  await page.getByText("Saw revisions 1, 2").waitFor();
});

test("the audit trail says who forgot which rule, in a link to an old event and in the CSV", async ({
  page,
  tenant: { admin },
  visit,
}) => {
  const { id } = (await admin.setRule({ content: "=Sign every commit" })).rule;
  await admin.forgetMemory({ id });
  const [event] = (await admin.auditEvents({ filter: { actions: ["memory.forgotten"] } })).nodes;

  await visit(`/audit?action=tenant.created&event=${event!.sequence}`);
  await page.getByRole("complementary").getByText("=Sign every commit").waitFor();
  await visit("/audit");
  await page.getByRole("row", { name: /forgotten admin Rule =Sign every commit/ }).waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    chooseAction(page, "Export", "CSV"),
  ]);
  expect(await readFile(await download.path(), "utf8")).toContain(
    `${event!.at},memory.forgotten,admin,${event!.actor.id},rule,"'=Sign every commit",${id}`,
  );
});

test("a skill that was quarantined in review is released, and a webhook's deliveries follow by themselves", async ({
  page,
  tenant,
  visit,
}) => {
  // The answer waits for the page, so that no change to the hub comes with the delivery.
  const receiver = createServer().listen(0, "127.0.0.1");
  await once(receiver, "listening");
  onTestFinished(() => receiver.close().closeAllConnections());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  const agent = await tenant.agent("deploy-agent", "platform");
  const { review } = await agent.proposeSkill({
    name: "tidy-up",
    description: "Frees disk space. Use when a disk is full.",
    body: "Prune the images.",
  });
  await tenant.admin.decideReview({ id: review.id, decision: "QUARANTINE" });
  const { webhook } = await tenant.admin.createWebhook({ url, topic: "REVIEWS" });
  const request = once(receiver, "request");

  await visit("/skills");
  await openRow(page, "tidy-up");
  await button(page, "Release").click();
  await confirm(page, "Release");
  await page.getByRole("link", { name: "Inbox 1" }).waitFor();

  await visit(`/webhooks?webhook=${webhook.id}`);
  await page.getByText("Nothing has been sent.").waitFor();
  (await request)[1].writeHead(204).end();
  await page.getByRole("region", { name: "Latest deliveries" }).getByText("204").first().waitFor();
});

test("a crowded graph's labels stay clear of each other, and its lists and insights page to their end", async ({
  page,
  tenant,
  visit,
}) => {
  await tenant.admin.rememberMany({
    inputs: Array.from({ length: 52 }, (_, n) => ({
      content: `Part ${n}`,
      type: "FACT" as const,
      occurredAt: new Date(2020, 0, n + 1),
      related: false,
      relations: [
        { subject: "gateway", predicate: "sends traffic to", object: `regional-ledger-store-${n}` },
      ],
    })),
  });

  await visit("/graph");
  await page.getByText("The drawing has 40 of its 52 relations.").waitFor();
  const boxes = await page
    .locator(".graph text, .graph [role=button] > circle")
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const overlapping = boxes.filter((a, index) =>
    boxes
      .slice(index + 1)
      .some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
  );
  expect(boxes.length).toBeGreaterThan(2 * 41);
  expect(overlapping).toEqual([]);
  const view = page.locator(".graph-view");
  for (const list of ["Memories", "Relations"]) {
    await view.getByRole("button", { name: list, exact: true }).click();
    await view.getByText("1–50 of 52").waitFor();
    await view.getByRole("button", { name: "Next page" }).click();
    await view.getByText("51–52 of 52").waitFor();
  }

  await visit("/insights");
  await page.getByRole("link", { name: "Stale: see all 52" }).click();
  await button(page, "Next page").click();
  await page.getByText("Part 51", { exact: true }).waitFor();
});

test("the recall lab answers with what was true at a moment", async ({ page, tenant, visit }) => {
  for (const [year, size] of [
    [2020, 25],
    [2022, 100],
  ]) {
    const content = `The upload limit is ${size} MB.`;
    await tenant.admin.remember({ content, key: "upload", occurredAt: `${year}-01-01T00:00:00Z` });
  }
  const hits = page.getByRole("list", { name: "Hits" });
  await visit("/recall?q=upload+limit");
  await hits.getByText("100 MB").waitFor();
  await page.getByLabel("True at").fill("2021-01-01T00:00");
  await button(page, "Recall").click();
  await hits.getByText("25 MB").waitFor();
  expect(await hits.getByText("100 MB").count()).toBe(0);
});
