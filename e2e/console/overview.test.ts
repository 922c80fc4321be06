import { exec } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { scratchFolder } from "../../packages/db/test/storage.js";
import { button, confirm, eventually, test } from "./fixtures.js";

test("the first agent's commands run as they are copied, whichever hub is chosen", async ({
  page,
  tenant,
  visit,
}) => {
  const home = await scratchFolder();
  const env = { PATH: process.env.PATH, HOME: home, MEMHUB_URL: "http://127.0.0.1:1" };
  const run = async (command: string) => {
    const copied = await page.getByRole("main").getByText(` ${command} "`).innerText();
    return (await promisify(exec)(copied, { env })).stdout;
  };

  await visit("/");
  await button(page, "New agent").click();
  await confirm(page, "Create", { Name: "deploy-agent", "Home fleet": "platform" });
  await button(page, "Done").click();
  await page.getByText(`claude mcp add --transport http memhub ${tenant.url}/mcp`).waitFor();
  await run("remember");
  await button(page, "Go to the overview").waitFor();
  expect(await run("recall")).toContain("deployctl rollback");

  await button(page, "Go to the overview").click();
  await page.getByText("0 of 1 question found nothing.").waitFor();
});

test("the overview lists what agents were wrongly told, and each is settled there", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("deploy-agent", "platform");
  const lead = await tenant.agent("lead-agent", "platform", "ADMIN");
  for (const size of [25, 100])
    await agent.remember({ content: `The upload limit is ${size} MB.` });
  await lead.remember({ content: "The banner is blue.", key: "banner", scope: "ORG" });
  await tenant.agent("billing-agent", "payments");
  await agent.remember({ content: "The banner is red.", key: "banner" });
  for (const query of ["upload limit", "banner", "walrus"]) await agent.recall({ query });
  await lead.recall({ query: "upload limit" });
  const doubts = page.getByRole("list", { name: "Memories in doubt" }).getByRole("listitem");

  await visit("/");
  await eventually(() => doubts.allInnerTexts()).toEqual([
    expect.stringMatching(/25 MB.*100 MB.*2 agents/s),
    expect.stringMatching(/blue.*red.*1 agent/s),
  ]);
  await button(page, "Read the questions").click();
  await page.getByText("walrus").waitFor();

  await doubts.getByRole("button", { name: "Settle" }).first().click();
  await page.getByRole("radio", { name: /^The update/ }).check();
  await confirm(page, "Settle");
  await eventually(() => doubts.count()).toBe(1);
  await button(page, "Settle").click();
  await page
    .getByRole("region", { name: "Who gains access if the update holds" })
    .getByText("billing-agent")
    .waitFor();
  await page.getByRole("radio", { name: /^The existing memory/ }).check();
  await confirm(page, "Settle");

  await page.getByText("No agent got a memory that is in doubt.").waitFor();
  expect((await agent.memories()).nodes.map(({ content }) => content)).toEqual([
    "The banner is blue.",
    "The upload limit is 100 MB.",
  ]);
});
