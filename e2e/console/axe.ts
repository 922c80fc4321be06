import axe from "axe-core";
import type { Page } from "playwright-core";

async function violationsIn(page: Page, rules?: string[]) {
  const options = JSON.stringify({ resultTypes: ["violations"], preload: false, runOnly: rules });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${options})`);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`);
}

/** What is wrong with the view in either theme, or in a narrow window. Themes change only colours. */
export async function faultsIn(page: Page) {
  await page.locator(".skeleton, .spinner").first().waitFor({ state: "detached" });
  const faults = await violationsIn(page);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("html[data-theme=dark]").waitFor();
  faults.push(...(await violationsIn(page, ["color-contrast", "link-in-text-block"])));
  await page.emulateMedia({ colorScheme: "light" });

  const wide = page.viewportSize()!;
  await page.setViewportSize({ width: 375, height: 800 });
  if (await page.evaluate("document.documentElement.scrollWidth > innerWidth"))
    faults.push("too wide");
  await page.setViewportSize(wide);
  return faults;
}
