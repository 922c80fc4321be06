import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { button, confirm, eventually, openRow, rows, test } from "./fixtures.js";

const ANA = "ana+<b>@example.com";

test("an admin finds an end user, filters by them, exports them and erases them", async ({
  page,
  tenant,
  visit,
}) => {
  const bot = await tenant.agent("support-agent", "support");
  await bot.remember({ content: "Refunds take a week." });
  await bot.remember({ content: "The seat limit is 20.", endUser: "ben" });
  const messages = [{ role: "USER" as const, name: "Ana", content: "The seat limit is 5." }];
  await bot.rememberConversation({ thread: "chat", endUser: ANA, messages });

  await visit("/memories");
  await button(page, "End user").click();
  await page.getByLabel("End user's id").fill("ben");
  await page.keyboard.press("Enter");
  await eventually(() => rows(page).allInnerTexts()).toEqual([
    expect.stringContaining("limit is 20"),
  ]);

  await visit("/end-users");
  await eventually(() => rows(page).allInnerTexts()).toEqual([ANA, "ben"]);
  await page.getByLabel("Search by id").fill("ANA");
  await eventually(() => rows(page).count()).toBe(1);
  await openRow(page, ANA);
  await page.getByRole("link", { name: "Search their memories" }).click();
  await eventually(() => rows(page).allInnerTexts()).toEqual([
    expect.stringContaining("limit is 5"),
  ]);
  await openRow(page, "limit is 5");
  await page.getByText("[PERSON] (User)").waitFor();

  await visit("/end-users");
  await page.getByRole("complementary").getByText("The seat limit is 5.").waitFor();
  expect(page.url()).not.toContain("ana");
  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  expect(JSON.parse(await text(await (await download).createReadStream())).fields).toMatchObject({
    content: "The seat limit is 5.",
    end_user: ANA,
  });
  await button(page, "Erase").click();
  await confirm(page, "Erase 1 memory", { Reason: "Case 17" });
  await eventually(() => rows(page).allInnerTexts()).toEqual(["ben"]);
  expect((await tenant.admin.memories()).totalCount).toBe(2);
});
