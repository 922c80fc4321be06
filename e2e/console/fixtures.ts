import { randomBytes, randomUUID } from "node:crypto";
import { createClient, type Client, type TrustTier } from "@memhub/client";
import type { Browser, Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { launchBrowser, needBrowser } from "../browser.js";
import { freshEnvironment, startHub } from "../hub.js";

const OPERATOR_KEY = randomBytes(24).toString("hex");
const PATIENCE_MS = 30_000;

export interface Tenant {
  url: string;
  key: string;
  admin: Client;
  agent(name: string, fleet: string, trust?: TrustTier): Promise<Client>;
}

interface Fixtures {
  /** Started by the first test that needs them, and shared by the rest. */
  shared: () => Promise<{ url: string; browser: Browser }>;
  tenant: Tenant;
  page: Page;
  /** What the browser reported as errors, blocked content included. A test must leave none. */
  complaints: string[];
  /** Signs in, as the tenant's admin unless given a key, and opens a page. */
  visit: (path: string, key?: string) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  shared: [
    // oxlint-disable-next-line no-empty-pattern -- vitest finds a fixture's needs in this pattern
    async ({}, use) => {
      const cleanUps: (() => Promise<void>)[] = [];
      const start = async () => {
        const env = {
          ...(await freshEnvironment()),
          MEMHUB_OPERATOR_KEY: OPERATOR_KEY,
          MEMHUB_WEBHOOK_ALLOW: "127.0.0.1/32",
          TEST_CWD: process.cwd(),
        };
        const browser = await launchBrowser();
        cleanUps.push(() => browser.close());
        const { url } = await startHub({ env, onEnd: (stop) => cleanUps.push(stop) });
        return { url, browser };
      };
      let started: ReturnType<typeof start> | undefined;
      await use(() => (started ??= start()));
      for (const cleanUp of cleanUps) await cleanUp();
    },
    { scope: "worker" },
  ],

  tenant: async ({ shared, task, skip }, use) => {
    needBrowser({ task, skip });
    const { url } = await shared();
    const operator = createClient({ url, key: OPERATOR_KEY });
    const key = (await operator.createTenant({ name: randomUUID() })).adminKey.secret;
    const admin = createClient({ url, key });
    const agent: Tenant["agent"] = async (name, fleet, trust) =>
      createClient({ url, key: (await admin.createAgent({ name, fleet, trust })).key.secret });
    await use({ url, key, admin, agent });
  },

  // oxlint-disable-next-line no-empty-pattern -- as above
  complaints: async ({}, use) => {
    const complaints: string[] = [];
    await use(complaints);
    expect(complaints).toEqual([]);
  },

  page: async ({ shared, tenant, complaints }, use) => {
    const { browser } = await shared();
    const viewport = { width: 1360, height: 820 };
    const context = await browser.newContext({
      baseURL: tenant.url,
      viewport,
      reducedMotion: "reduce",
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.on("pageerror", ({ message }) => complaints.push(message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    await use(page);
    await context.close();
  },

  visit: async ({ page, tenant }, use) => {
    await use(async (path, key = tenant.key) => {
      await page.request.post("/session", { data: { key }, headers: { "x-memhub-console": "1" } });
      await page.goto(path);
      await page.getByRole("heading", { level: 1 }).waitFor();
    });
  },
});

/** `expect`, for what the page or the hub will come to show. */
export function eventually<Value>(read: () => Value) {
  return expect.poll(read, { timeout: PATIENCE_MS });
}

export function button(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true });
}

/** The first cell of each row in the page's table. */
export function rows(page: Page) {
  return page.locator("tbody .opener");
}

export async function openRow(page: Page, text: string) {
  await rows(page).filter({ hasText: text }).first().click();
}

export async function chooseFilter(page: Page, filter: string, option: string) {
  await page
    .getByRole("main")
    .getByRole("button", { name: new RegExp(`^${filter}`) })
    .first()
    .click();
  await page.getByRole("option", { name: option, exact: true }).click();
  await page.keyboard.press("Escape");
  await page.getByRole("listbox").waitFor({ state: "detached" });
}

export async function chooseAction(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Fills in the open dialog, and submits it with this button. */
export async function confirm(page: Page, submit: string, fields: Record<string, string> = {}) {
  const dialog = page.locator("dialog");
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
  const submitter = dialog.getByRole("button", { name: submit, exact: true });
  await submitter.click();
  await submitter.waitFor({ state: "detached" });
}
