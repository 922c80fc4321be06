import { expect } from "vitest";
import {
  button,
  chooseAction,
  chooseFilter,
  confirm,
  eventually,
  openRow,
  rows,
  test,
} from "./fixtures.js";

test("memories are paged, searched and filtered, and the URL brings the view back", async ({
  page,
  tenant,
  visit,
}) => {
  const deploy = await tenant.agent("deploy-agent", "platform");
  const billing = await tenant.agent("billing-agent", "payments");
  await billing.remember({ content: "Invoices are sent on Mondays." });
  await billing.remember({
    content: "Refunds need a ticket.",
    title: "Impact",
    source: "runbooks/refunds.md#impact",
  });
  const inputs = Array.from({ length: 50 }, (_, n) => ({
    content: `Shipped build b${n}.`,
    type: "EPISODE" as const,
  }));
  await deploy.rememberMany({ inputs });

  await visit("/memories");
  await page.getByText("1–50 of 52").waitFor();
  await button(page, "Next page").click();
  await page.getByText("51–52 of 52").waitFor();

  await chooseFilter(page, "Fleet", "payments");
  await page.getByText("1–2 of 2").waitFor();
  await page.keyboard.press("j");
  await page.getByRole("heading", { name: "refunds › Impact" }).waitFor();
  await page.keyboard.press("j");
  await page.getByRole("heading", { name: "Invoices are sent" }).waitFor();
  await page.getByLabel("Search memories").fill("invoi");
  await eventually(() => page.url()).toContain("q=invoi");

  await page.reload();
  await page.getByRole("heading", { name: "Invoices are sent" }).waitFor();
  await eventually(() => rows(page).allInnerTexts()).toEqual([expect.stringContaining("Invoices")]);
  await page.keyboard.press("Escape");
  await eventually(() => page.getByRole("complementary").count()).toBe(0);
});

test("Back and reload keep the page and the ticks, and a page that empties gives way", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const inputs = Array.from({ length: 51 }, (_, n) => ({
    content: `Shipped build b${n}.`,
    type: "EPISODE" as const,
  }));
  await agent.rememberMany({ inputs });

  await visit("/memories");
  await button(page, "Next page").click();
  await page.getByText("51–51 of 51").waitFor();
  await page.getByLabel("Select all").check();
  await eventually(() => page.url()).toContain("selected=");
  await page.getByRole("link", { name: "Rules" }).click();
  await page.getByRole("heading", { name: "Rules" }).waitFor();
  await page.goBack();
  await page.getByText("51–51 of 51").waitFor();
  await page.reload();
  await page.getByText("51–51 of 51").waitFor();
  await page.getByText("1 selected").waitFor();

  await button(page, "Forget").click();
  await confirm(page, "Forget");
  await page.getByText("1–50 of 50").waitFor();
  await eventually(() => page.url()).not.toContain("page=");
});

test("a memory is edited, and its revisions show what changed and who saw the old text", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const reader = await tenant.agent("incident-agent", "platform");
  const { memory } = await agent.remember({ content: "Deploys stop on Fridays." });
  await reader.recall({ query: "when do deploys stop" });

  await visit(`/memories?memory=${memory.id}`);
  await button(page, "Edit").click();
  await confirm(page, "Save", { Content: "Deploys stop on Thursdays." });
  await button(page, "Revisions").click();
  await eventually(() => page.locator("del, ins").allInnerTexts()).toEqual([
    "Fridays",
    "Thursdays",
  ]);

  await button(page, "Shown to").click();
  await page
    .getByRole("listitem")
    .filter({ hasText: "incident-agent" })
    .getByText("Saw revision 1")
    .waitFor();
  await page.getByRole("link", { name: "See the receipts" }).click();
  await page.getByRole("table", { name: "Receipts" }).waitFor();
  await openRow(page, "incident-agent");
  await page.getByRole("heading", { name: "when do deploys stop" }).waitFor();
  await page.getByText("Deploys stop on Fridays.").waitFor();
});

test("selected memories are forgotten together, and that can be undone", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  for (const content of ["Keep the lights on.", "Invoices go out monthly.", "Backups run nightly."])
    await agent.remember({ content });

  await visit("/memories");
  await page.getByLabel("Select all").check();
  await page.getByRole("row", { name: "Keep the lights on" }).getByRole("checkbox").uncheck();
  await button(page, "Forget").click();
  await confirm(page, "Forget");
  expect((await agent.memories()).nodes).toMatchObject([{ content: "Keep the lights on." }]);

  await button(page, "Undo").click();
  await page.getByText("Restored 2 memories.").waitFor();
  expect((await agent.memories()).totalCount).toBe(3);
});

test("a chain shows each change and its reason, and a link can be undone", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  for (const minutes of [60, 30, 15])
    await agent.remember({ content: `Tokens last ${minutes} minutes.`, key: "token-ttl" });

  await visit("/memories");
  await openRow(page, "15 minutes");
  await page.getByRole("link", { name: "Follow the chain" }).click();
  const chain = page.getByRole("list", { name: "Chain" });
  await eventually(() => chain.locator("del, ins").allInnerTexts()).toEqual([
    "30",
    "15",
    "60",
    "30",
  ]);
  expect(await chain.getByText("Same key ·").count()).toBe(2);

  await button(page, "Undo").first().click();
  await confirm(page, "Undo the link");
  const active = (await agent.memories()).nodes.map(({ content }) => content);
  expect(active).toEqual(["Tokens last 15 minutes.", "Tokens last 30 minutes."]);
});

test("a write arrives live, waits behind a pause, and moves the inbox badge", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const feed = page.getByRole("list", { name: "Changes" });
  await visit("/live");
  await page.getByText("Connected", { exact: true }).waitFor();

  const { memory } = await agent.remember({ content: "The canary is healthy." });
  await feed.getByText("The canary is healthy.").waitFor();

  await page.getByRole("button", { name: "Pause" }).click();
  await agent.remember({ content: "Backups run nightly." });
  await page.getByText("Paused, 1 new").waitFor();
  expect(await feed.innerText()).not.toContain("Backups");
  await page.getByRole("button", { name: "Resume" }).click();
  await feed.getByText("Backups run nightly.").waitFor();

  await agent.promoteMemory({ id: memory.id, scope: "ORG" });
  await page.getByRole("link", { name: "Inbox 1" }).waitFor();
});

test("while the hub is out of reach the console says so, and catches up afterwards", async ({
  page,
  tenant,
  visit,
  complaints,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  await page.route("/graphql", (route) =>
    route.request().headers().accept === "text/event-stream" ? route.abort() : route.continue(),
  );
  await visit("/memories");
  await page.getByText("No memories yet").waitFor();
  await page.getByText("Disconnected from the hub").waitFor();

  await agent.remember({ content: "Backups run nightly." });
  await page.unrouteAll({ behavior: "wait" });

  await rows(page).getByText("Backups run nightly").waitFor();
  expect(await page.getByText("Disconnected from the hub").count()).toBe(0);
  expect(complaints.splice(0).filter((complaint) => !complaint.includes("ERR_FAILED"))).toEqual([]);
});

test("an admin merges two entities and undoes it", async ({ page, tenant, visit }) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  await agent.remember({ content: "books-store depends on ledger-db." });
  const idOf = async (name: string) => (await agent.entity({ name }))?.id;
  const ledger = await idOf("ledger-db");
  await agent.remember({ content: "tome-store runs on postgres-main." });

  await visit(`/graph?entity=${ledger}`);
  await page.getByRole("button", { name: "Merge", exact: true }).click();
  await page.getByLabel("The other entity").fill("tome-store");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Undo a merge" }).click();
  expect(await idOf("tome-store")).toBe(ledger);
  await page.getByRole("button", { name: "Undo merge" }).click();
  await page.getByText("Undid the merge.").waitFor();
  expect(await idOf("tome-store")).not.toBe(ledger);
});

test("the palette finds a memory, and the graph leads from one entity to the next", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  await agent.remember({ content: "auth-service depends on ledger-db." });
  await agent.remember({ content: "ledger-db depends on backup-service." });

  await visit("/");
  await page.keyboard.press("Control+k");
  await page.keyboard.type("auth-serv");
  await page.getByRole("option", { name: "auth-service depends", selected: true }).waitFor();
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "auth-service", exact: true }).click();
  const drawing = page.getByRole("group", { name: "Neighbourhood" });
  await drawing.getByRole("button", { name: "ledger-db" }).dispatchEvent("click");

  await eventually(() => drawing.getByRole("button", { name: "backup-service" }).count()).toBe(1);
});

test("markup in a memory stays text wherever it is shown", async ({ page, tenant, visit }) => {
  const markup = `<img src=/planted onerror="document.title='run'"><script>document.title='run'</script> [x](javascript:1)`;
  const agent = await tenant.agent("deploy-agent", "platform");
  await agent.remember({ content: "The banner is plain.", key: "banner" });
  const { memory } = await agent.remember({
    content: `The banner is ${markup}`,
    title: markup,
    key: "banner",
  });
  await agent.promoteMemory({ id: memory.id, scope: "ORG", reason: markup });

  for (const path of [
    "/",
    `/memories?memory=${memory.id}`,
    "/chains",
    "/inbox",
    "/audit",
    "/recall?q=banner",
  ]) {
    await visit(path);
    await page.getByText(markup).first().waitFor();
    expect(
      await page.locator("img[src='/planted'], main script, a[href^=javascript]").count(),
    ).toBe(0);
    expect(await page.title()).toContain("Memhub");
  }
});

test("an erased memory is gone from the list", async ({ page, tenant, visit }) => {
  const { memory } = await tenant.admin.remember({ content: "Backups run nightly." });

  await visit(`/memories?memory=${memory.id}`);
  await chooseAction(page, "More actions", "Erase for good");
  await confirm(page, "Erase", { "Type “erase” to confirm": "erase" });

  await page.getByText("No memories yet").waitFor();
  expect(await tenant.admin.memory({ id: memory.id })).toBeNull();
});

test("a likely update is shown in the recall lab, and settled there", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  for (const size of [25, 100])
    await agent.remember({ content: `The upload limit is ${size} MB.` });

  await visit("/recall?q=upload+limit");
  await page.getByText("Likely update").waitFor();
  await button(page, "Settle").click();
  await page.getByRole("checkbox", { name: /25 MB/ }).check();
  await confirm(page, "Settle");

  await page.getByText("Likely update").waitFor({ state: "detached" });
  expect((await agent.memories()).nodes).toMatchObject([
    { content: "The upload limit is 100 MB." },
  ]);
});

test("a likely update is shown in the pane and in the chain, and both can be kept", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const { memory } = await agent.remember({ content: "The upload limit is 25 MB." });
  await agent.remember({ content: "The upload limit is 100 MB." });
  const update = page.getByRole("article", { name: "Likely update" }).filter({ hasText: "100 MB" });

  await visit(`/chains?chain=${memory.id}&memory=${memory.id}`);
  await eventually(() => update.count()).toBe(2);
  await update.last().getByRole("button", { name: "Settle" }).click();
  await page.getByRole("radio", { name: "Both" }).check();
  await confirm(page, "Settle");

  await eventually(() => update.count()).toBe(0);
  expect((await agent.memories()).totalCount).toBe(2);
});

test("a refused edit keeps the typing, names the label, and shows another's revision", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const { id } = (await agent.remember({ content: "Deploys stop on Fridays." })).memory;
  const dialog = page.locator("dialog");

  await visit(`/memories?memory=${id}`);
  await button(page, "Edit").click();
  await dialog.getByLabel("Content").fill("Deploys stop on Fridays at noon.");
  await dialog.getByLabel("Tags").fill(`deploys, ${"x".repeat(300)}`);
  await button(page, "Save").click();
  await dialog.getByText("Item 2 of “Tags” may have at most").waitFor();

  await dialog.getByLabel("Tags").fill("deploys");
  await agent.updateMemory({ id, content: "Deploys stop on Thursdays.", title: "Freeze" });
  await button(page, "Save").click();
  await dialog.getByText("deploy-agent saved revision 2").waitFor();
  expect(await dialog.locator("del, ins").allInnerTexts()).toEqual(["Fridays", "Thursdays"]);
  await confirm(page, "Save over revision 2");

  expect(await agent.memory({ id })).toMatchObject({
    content: "Deploys stop on Fridays at noon.",
    title: "Freeze",
    tags: ["deploys"],
  });
});
