import { expect } from "vitest";
import { button, chooseAction, eventually, openRow, test } from "./fixtures.js";

const REFUSED = expect.stringContaining("status of 401");

test("a person signs in with a key, lands where they were going, and signs out", async ({
  page,
  tenant,
  complaints,
}) => {
  await page.goto("/agents?tab=people");
  await page.getByLabel("Your key").fill("mh_wrong");
  await button(page, "Sign in").click();
  await page.getByRole("main").getByRole("alert").waitFor();
  await page.getByLabel("Your key").fill(tenant.key);
  await button(page, "Sign in").click();
  await page.getByRole("table", { name: "People" }).waitFor();

  const { cookies, origins } = await page.context().storageState();
  expect(cookies).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
  expect(JSON.stringify([cookies, origins])).not.toContain(tenant.key);

  await chooseAction(page, "Account: admin Admin", "Sign out");
  await page.getByLabel("Your key").waitFor();
  expect(await page.context().cookies()).toEqual([]);
  expect(new Set(complaints.splice(0))).toEqual(new Set([REFUSED]));
});

test("a one-time link signs in once, and never leads to another site", async ({
  page,
  tenant,
  complaints,
}) => {
  const { token } = await tenant.admin.createConsoleLink();
  const otherOrigin = tenant.url.replace("http://127.0.0.1", "//localhost");

  await page.goto(`/sign-in?next=${otherOrigin}#token=${token}`);
  await page.getByRole("heading", { name: "Connect your first agent" }).waitFor();
  expect(page.url()).toBe(`${tenant.url}/`);

  await page.goto(`/sign-in#token=${token}`);
  await page.getByRole("main").getByRole("alert").waitFor();
  expect(page.url()).toBe(`${tenant.url}/sign-in`);
  expect(complaints.splice(0)).toEqual([REFUSED]);
});

test("a viewer is offered no controls, and is refused what is for admins", async ({
  page,
  tenant,
  visit,
}) => {
  const agent = await tenant.agent("support-agent", "support");
  const { memory } = await agent.remember({ content: "Refunds go through refunds@example.com." });
  const { review } = await agent.promoteMemory({ id: memory.id, scope: "ORG" });
  const { key } = await tenant.admin.createPerson({ name: "auditor", role: "VIEWER" });
  const controls = page.getByRole("button", {
    name: /^(Approve|Reject|Reveal|Edit|Promote|More actions|New)\b/,
  });

  await visit("/inbox", key.secret);
  await page.getByText("A reviewer or an admin decides this.").waitFor();
  await page.keyboard.press("a");
  expect(await controls.count()).toBe(0);

  await page.getByRole("link", { name: "Memories" }).click();
  await page.getByRole("table", { name: "Memories" }).waitFor();
  await openRow(page, "Refunds");
  await page.getByText("Personal data is masked by the hub.").waitFor();
  expect(await controls.count()).toBe(0);

  await page.goto("/agents?tab=keys");
  await page.getByText("Your role doesn't allow this").waitFor();
  const reply = await page.request.post("/graphql", {
    headers: { "x-memhub-console": "1" },
    data: {
      query: `mutation { decideReview(input: { id: "${review!.id}", decision: APPROVE }) { id } }`,
    },
  });
  expect((await reply.json()).errors[0].extensions.code).toBe("FORBIDDEN");
});

test("a person who is suspended is sent to the sign-in page", async ({
  page,
  tenant,
  visit,
  complaints,
}) => {
  const { person, key } = await tenant.admin.createPerson({ name: "auditor", role: "VIEWER" });
  await visit("/audit", key.secret);
  await page.getByTitle("connected", { exact: true }).waitFor();

  await tenant.admin.setPersonSuspended({ personId: person.id, suspended: true });

  await eventually(() => page.url()).toBe(`${tenant.url}/sign-in?next=%2Faudit`);
  expect(complaints.splice(0).filter((complaint) => !complaint.includes("401"))).toEqual([]);
});

test("pages allow no inline script but their own, and programs still get the API's errors", async ({
  tenant,
}) => {
  for (const [path, status] of [
    ["/", 200],
    ["/memories", 200],
    ["/memories.html", 200],
    ["/nowhere", 404],
  ] as const) {
    const response = await fetch(tenant.url + path, { headers: { accept: "text/html" } });
    const policy = response.headers.get("content-security-policy");
    expect(response.status).toBe(status);
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toContain("unsafe");
  }
  const reply = await (await fetch(`${tenant.url}/nowhere`)).json();
  expect(reply).toMatchObject({ errors: [{ extensions: { code: "NOT_FOUND" } }] });
});
