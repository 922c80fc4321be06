import { expect } from "vitest";
import { seedDemo } from "../../apps/cli/src/demo/seed.js";
import { faultsIn } from "./axe.js";
import { button, chooseAction, openRow, test } from "./fixtures.js";

test(
  "axe finds no serious violation on any page, in either theme",
  { timeout: 300_000 },
  async ({ page, tenant, visit }) => {
    const faults: string[] = [];
    const check = async (view: string) =>
      faults.push(...(await faultsIn(page)).map((fault) => `${view}: ${fault}`));
    const go = async (name: string) => {
      const link = page.getByRole("navigation").getByRole("link", { name });
      await link.click();
      await link.and(page.locator("[aria-current]")).waitFor();
    };

    for (const path of ["/sign-in", "/404"]) {
      await page.goto(path);
      await check(path);
    }
    await visit("/");
    await check("an empty hub");
    await seedDemo(tenant.url, tenant.admin);
    await page.getByText("Memories by type").waitFor();
    await check("Overview");

    const views: Record<string, Record<string, () => Promise<unknown>>> = {
      Inbox: {
        promotion: () => openRow(page, "Promotion"),
        rule: () => openRow(page, "keeps failing"),
        skill: async () => {
          await openRow(page, "drain-ledger-db");
          await button(page, "Changes").click();
        },
        conflict: () => openRow(page, "Conflict"),
      },
      Live: {
        feed: async () => {
          await page.getByText("Connected", { exact: true }).waitFor();
          await tenant.admin.remember({ content: "The canary is healthy." });
          await page.getByText("The canary is healthy.").waitFor();
        },
      },
      Memories: {
        pane: () => openRow(page, "shipit"),
        dialog: () => button(page, "Promote").click(),
        palette: async () => {
          await page.keyboard.press("Escape");
          await page.keyboard.press("Control+k");
        },
      },
      "End users": {
        pane: async () => {
          await tenant.admin.remember({ content: "The plan is Gold.", endUser: "cust-41" });
          await page.getByLabel("Search by id").fill("cust");
          await openRow(page, "cust-41");
        },
      },
      Chains: { timeline: () => page.getByRole("list", { name: "Chain" }).waitFor() },
      Graph: { drawing: () => page.getByRole("group", { name: "Neighbourhood" }).waitFor() },
      "Recall lab": {
        hits: async () => {
          await page.getByLabel("Question").fill("how do I roll back auth-service");
          await button(page, "Recall").click();
          await page.getByRole("list", { name: "Hits" }).waitFor();
        },
        replay: async () => {
          await button(page, "Receipts").click();
          await openRow(page, "incident-agent");
        },
      },
      Skills: {
        pane: () => openRow(page, "drain-ledger-db"),
        workflow: async () => {
          await button(page, "Workflows").click();
          await openRow(page, "reconcile");
        },
      },
      Rules: { dialog: () => button(page, "New rule").click() },
      Insights: { findings: () => page.getByText("Fleets disagree").waitFor() },
      "Agents and trust": {
        pane: () => openRow(page, "deploy-agent"),
        quarantine: () => chooseAction(page, "More actions", "Quarantine"),
        ...Object.fromEntries(
          [
            "Fleets and grants",
            "Tiers",
            "Recall defaults",
            "People",
            "Groups",
            "Keys",
            "Quotas",
          ].map((tab) => [
            tab,
            async () => {
              await page.keyboard.press("Escape");
              await button(page, tab).click();
            },
          ]),
        ),
      },
      Privacy: {
        flagged: () => openRow(page, "Press"),
        policy: () => button(page, "Policy").click(),
        retention: () => button(page, "Retention").click(),
        person: async () => {
          await button(page, "Find a person").click();
          await page.getByLabel("Names, addresses and numbers").fill("press.office@example.com");
          await page.getByLabel("Reason").fill("Case 17");
          await button(page, "Find").click();
          await button(page, "Erase all").waitFor();
        },
      },
      Audit: {
        event: () => openRow(page, "memory.created"),
        refusals: () => button(page, "Refusals").click(),
      },
      Webhooks: { dialog: () => button(page, "New webhook").click() },
    };
    for (const [name, states] of Object.entries(views)) {
      await go(name);
      for (const [state, reach] of Object.entries(states)) {
        await reach();
        await check(`${name}, ${state}`);
      }
      await page.keyboard.press("Escape");
    }

    expect(faults).toEqual([]);
  },
);
