import { readFile } from "node:fs/promises";
import { createClient } from "@memhub/client";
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

const RUNBOOK = "Roll back auth-service with deployctl rollback.";
const QUESTION = { query: "how do I roll back auth-service" };

test("approving a promotion from the keyboard gives another fleet's agent access", async ({
  page,
  tenant,
  visit,
}) => {
  const author = await tenant.agent("deploy-agent", "platform");
  const outsider = await tenant.agent("support-agent", "support");
  const { memory } = await author.remember({ content: RUNBOOK });
  const { review } = await author.promoteMemory({ id: memory.id, scope: "ORG" });
  expect((await outsider.recall(QUESTION)).hits).toEqual([]);

  await visit("/inbox");
  await page.getByRole("region", { name: "Who gains access" }).getByText("support-agent").waitFor();
  await page.keyboard.press("a");
  await page.getByLabel("Reason").waitFor();
  await page.keyboard.type("Checked against the runbook");
  await page.keyboard.press("Enter");
  await page.getByText("Nothing waits for review").waitFor();

  expect((await outsider.recall(QUESTION)).hits).toMatchObject([{ memory: { id: memory.id } }]);
  expect(await tenant.admin.review({ id: review!.id })).toMatchObject({
    decisionReason: "Checked against the runbook",
  });
});

test("a policy holds writes, which are then rejected in bulk", async ({ page, tenant, visit }) => {
  const agent = await tenant.agent("support-agent", "support");
  await agent.remember({ content: "Refunds go to refunds@example.com." });
  await visit("/privacy?tab=policy");
  await page.getByLabel("Email at Team scope").selectOption("Hold");
  await button(page, "Save 1 change").click();
  await confirm(page, "Save");
  await button(page, "Apply to stored memories").click();
  await page.getByText("Memories that are held until someone releases them 1").waitFor();
  await button(page, "Cancel").click();
  await agent.remember({ content: "Press enquiries go to press@example.com." });
  await agent.remember({ content: "Ask legal@example.com before signing." });

  await page.getByRole("link", { name: "Inbox 2" }).click();
  await page.getByText("Holds personal data: Email").waitFor();
  for (const box of await page.getByLabel("Select", { exact: true }).all()) await box.check();
  await page
    .getByRole("group", { name: "Selection" })
    .getByRole("button", { name: "Reject" })
    .click();
  await confirm(page, "Reject");

  expect((await tenant.admin.reviews({ status: "REJECTED" })).totalCount).toBe(2);
});

test("a conflict is shown side by side, and the existing memory can be kept", async ({
  page,
  tenant,
  visit,
}) => {
  const senior = await tenant.agent("capacity-planner", "platform", "CROSS_FLEET");
  const junior = await tenant.agent("deploy-agent", "platform");
  await senior.remember({ content: "The timeout is 30 seconds.", key: "timeout" });
  await junior.remember({ content: "The timeout is 45 seconds.", key: "timeout" });

  await visit("/inbox");
  expect(await page.getByRole("region", { name: "Existing" }).locator("del").innerText()).toBe(
    "30",
  );
  expect(await page.getByRole("region", { name: "Proposed" }).locator("ins").innerText()).toBe(
    "45",
  );
  await button(page, "Keep the existing one").click();
  await confirm(page, "Keep it");

  expect((await junior.memories()).nodes).toMatchObject([
    { content: "The timeout is 30 seconds." },
  ]);
});

test("raising an agent's tier changes what it recalls, as the lab shows", async ({
  page,
  tenant,
  visit,
}) => {
  await (await tenant.agent("deploy-agent", "platform")).remember({ content: RUNBOOK });
  const outsider = await tenant.agent("support-agent", "support");
  const askAsOutsider = async () => {
    await page.getByRole("link", { name: "Ask as this agent" }).click();
    await page.getByLabel("Question").fill(QUESTION.query);
    await button(page, "Recall").click();
  };

  await visit("/agents");
  await openRow(page, "support-agent");
  await askAsOutsider();
  await page.getByText("0 hits for support-agent").waitFor();

  await page.getByRole("link", { name: "Agents and trust" }).click();
  await openRow(page, "support-agent");
  await button(page, "Change tier").click();
  await page.getByRole("radio", { name: "Cross-fleet" }).check();
  await confirm(page, "Change tier");
  await askAsOutsider();
  await page.getByRole("list", { name: "Hits" }).getByText("BM25").waitFor();
  expect((await outsider.recall(QUESTION)).hits).toHaveLength(1);

  await page.getByLabel("At a past moment").fill("2020-01-01T00:00");
  await button(page, "Recall").click();
  await page.getByText("0 hits for support-agent, from what the hub held").waitFor();
});

test("an agent is created, has its key rotated, and is suspended and reverted", async ({
  page,
  tenant,
  visit,
}) => {
  const takeKey = async () => {
    const key = await page.locator("dialog pre").first().innerText();
    await button(page, "Done").click();
    return createClient({ url: tenant.url, key });
  };
  await visit("/agents");
  await button(page, "New agent").click();
  await confirm(page, "Create", { Name: "deploy-agent", "Home fleet": "platform" });
  const first = await takeKey();
  await first.remember({ content: RUNBOOK });

  await openRow(page, "deploy-agent");
  await chooseAction(page, "Actions for a key of deploy-agent", "Rotate");
  await page.getByLabel("The old key stops working").selectOption("At once");
  await confirm(page, "Rotate");
  const second = await takeKey();
  await expect(first.viewer()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect((await second.viewer()).actor.name).toBe("deploy-agent");

  await button(page, "Suspend").click();
  await confirm(page, "Suspend");
  await expect(second.viewer()).rejects.toThrow(/suspended/);
  const keys = page.getByRole("region", { name: "Keys" });
  await keys.getByText("Suspended").waitFor();
  expect(await keys.getByText("Active").count()).toBe(0);
  await chooseAction(page, "More actions", "Revert its work");
  await confirm(page, "Revert 1 memory");
  expect((await tenant.admin.memories()).totalCount).toBe(0);
});

test("personal data reaches the browser only after a reveal, which the audit trail records", async ({
  page,
  tenant,
  visit,
}) => {
  const address = "refunds@example.com";
  await (
    await tenant.agent("support-agent", "support")
  ).remember({ content: `Disputes go to ${address} first.` });
  const replies: string[] = [];
  page.on("requestfinished", async (request) =>
    replies.push(
      await request
        .response()
        .then((response) => response!.text())
        .catch(() => ""),
    ),
  );

  await visit("/privacy");
  await openRow(page, "Disputes");
  expect(await page.locator("mark").innerText()).toBe("[EMAIL]");
  expect(replies.join()).toContain("[EMAIL]");
  expect(replies.join()).not.toContain(address);

  await button(page, "Reveal").click();
  await confirm(page, "Reveal", { Reason: "Answering a data request" });
  expect(await page.locator("mark").innerText()).toBe(address);

  await button(page, "Edit").click();
  await confirm(page, "Reveal", { Reason: "Fixing a typo" });
  expect(await page.getByLabel("Content").inputValue()).toContain(address);
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Audit", exact: true }).click();
  await page.getByRole("table", { name: "Audit events" }).waitFor();
  await chooseFilter(page, "Action", "pii.revealed");
  await eventually(() => rows(page).count()).toBe(2);
  await page.getByRole("row", { name: /admin .* Answering a data request/ }).waitFor();
});

test("the audit chain is verified and exported, and a formula stays text in the CSV", async ({
  page,
  tenant,
  visit,
}) => {
  const { memory } = await tenant.admin.remember({ content: RUNBOOK });
  await tenant.admin.archiveMemory({ id: memory.id, reason: "=SUM(A1)\n+1" });
  const exported = async (format: string) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      chooseAction(page, "Export", format),
    ]);
    return readFile(await download.path(), "utf8");
  };

  await visit("/audit");
  await button(page, "Verify the chain").click();
  await page.getByText("The chain is intact").waitFor();

  expect(await exported("CSV")).toContain(`,"'=SUM(A1)\n+1",`);
  const events = (await exported("JSON Lines"))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { events: length, headHash } = await tenant.admin.verifyAudit();
  expect(events).toHaveLength(length);
  expect(events.at(-1).hash).toBe(headHash);
});
