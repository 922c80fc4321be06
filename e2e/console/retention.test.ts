import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { button, confirm, test } from "./fixtures.js";

test("an admin previews and sets retention, which a viewer can only read", async ({
  page,
  tenant,
  visit,
}) => {
  await visit("/privacy?tab=retention");
  const change = (card: string) =>
    page.getByRole("region", { name: card }).getByRole("button").click();
  await change("Archiving and purging");
  await confirm(page, "Preview", { "Erase forgotten memories": "30" });
  await page.getByText("Memories that are erased for good").waitFor();
  expect((await tenant.admin.retentionPolicy()).purgeForgottenAfterDays).toBeNull();
  await confirm(page, "Apply", { Reason: "As agreed with legal" });
  await page.getByText("After 30 days").waitFor();
  await change("Expiry by type");
  await confirm(page, "Preview", { Episode: "90" });
  await confirm(page, "Apply");
  expect(await tenant.admin.retentionPolicy()).toMatchObject({
    expiry: [{ type: "EPISODE", afterDays: 90 }],
    archiveUnusedAfterDays: null,
    purgeForgottenAfterDays: 30,
  });

  const { key } = await tenant.admin.createPerson({ name: "auditor", role: "VIEWER" });
  await visit("/privacy?tab=retention", key.secret);
  await page.getByText("After 90 days").waitFor();
  expect(await button(page, "Change").or(button(page, "Find a person")).count()).toBe(0);
});

test("an admin finds a person, exports their records and erases them", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("support-agent", "support");
  await agent.remember({
    content:
      "Ann Example <img src=x> wants her invoices by post, and has asked twice now that nobody phones her before noon on a working day.",
  });
  await agent.remember({ content: "Refunds go to ann@example.com." });
  await agent.remember({ content: "The annual review is in May." });
  await agent.recall({ query: "how do I reach ann example" });
  await visit("/privacy?tab=subjects");
  await page.getByLabel("Names, addresses and numbers").fill("Ann Example\n\n ann@example.com\n");
  await page.getByLabel("Reason").fill("Case 17");
  await button(page, "Find").click();
  const found = page.getByRole("region", { name: "Found 3 records" });
  expect(await found.innerText()).toContain("<img src=x>");
  expect(page.url()).not.toMatch(/ann/i);

  await page.getByLabel("Names, addresses and numbers").fill("Bob Example");
  await button(page, "Erase all").waitFor({ state: "detached" });
  await page.getByLabel("Names, addresses and numbers").fill("Ann Example\nann@example.com");
  await button(page, "Find").click();

  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  const lines = (await text(await (await download).createReadStream())).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).kind)).toEqual(["MEMORY", "MEMORY", "QUESTION"]);

  await button(page, "Erase all").click();
  await confirm(page, "Erase 3 records");
  await found.waitFor({ state: "detached" });
  expect((await agent.memories()).nodes).toMatchObject([
    { content: "The annual review is in May." },
  ]);
  await button(page, "Find").click();
  await page.getByText("Nothing mentions this person").waitFor();
});

test("what a demoted admin had found leaves their screen", async ({ page, tenant, visit }) => {
  await tenant.admin.remember({ content: "Refunds go to ann@example.com." });
  const { person, key } = await tenant.admin.createPerson({ name: "deputy", role: "ADMIN" });
  await visit("/privacy?tab=subjects", key.secret);
  await page.getByLabel("Names, addresses and numbers").fill("ann@example.com");
  await page.getByLabel("Reason").fill("Case 17");
  await button(page, "Find").click();
  await page.getByText("Refunds go to ann@example.com.").waitFor();
  await tenant.admin.setPersonRole({ personId: person.id, role: "VIEWER" });
  await page.getByRole("button", { name: "deputy Viewer" }).waitFor();
  expect(await page.content()).not.toContain("ann@example.com");
});
