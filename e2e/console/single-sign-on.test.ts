import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { createClient } from "@memhub/client";
import {
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type OAuthClientProvider,
} from "@modelcontextprotocol/client";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { hostOn } from "../../apps/mcp/test/host.js";
import { onServer, scratchFolder } from "../../packages/db/test/storage.js";
import { openPage } from "../browser.js";
import { freshEnvironment, startHub } from "../hub.js";
import { faultsIn } from "./axe.js";
import { button, chooseAction, confirm, openRow } from "./fixtures.js";
import { listen, startProvider } from "./identity-provider.js";

const OPERATOR_KEY = "the-operator-key-of-the-sign-on-tests";

/** On PostgreSQL there are two replicas, and a sign-in begins on one and ends on the other. */
async function company(groupsOf: Record<string, string[]>, more: Record<string, string>) {
  const replicas: string[] = [];
  const front = createServer((request, response) => {
    const { url = "", method, headers } = request;
    const replica = replicas.at(/^\/(session\/callback|oauth\/token)/.test(url) ? -1 : 0)!;
    const sent = forward(replica + url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    request.pipe(sent).on("error", () => response.destroy());
  });
  const url = `http://127.0.0.1:${await listen(front)}`;
  const env = {
    ...(await freshEnvironment()),
    ...(await startProvider(url, groupsOf)),
    ...more,
    MEMHUB_PUBLIC_URL: url,
    MEMHUB_OPERATOR_KEY: OPERATOR_KEY,
    MEMHUB_EMBEDDING_MODEL: "none",
  };
  const hub = await startHub({ env });
  replicas.push(hub.url, onServer ? (await hub.startAgain()).url : hub.url);
  const { adminKey } = await createClient({ url, key: OPERATOR_KEY }).createTenant({
    name: "acme",
  });
  return { url, admin: createClient({ url, key: adminKey.secret }) };
}

/** An assistant with the official client. Given a URL, it describes itself there instead of registering. */
async function assistant(hubUrl: string, client_name: string, clientMetadataUrl?: string) {
  const port = await listen(createServer((_request, response) => response.end("Connected.")));
  const redirectUrl = `http://127.0.0.1:${port}/back`;
  const kept: Record<string, any> = {};
  const keep = (name: string) => (value: unknown) => void (kept[name] = value);
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadataUrl,
    clientMetadata: { client_name, redirect_uris: [redirectUrl] },
    state: () => "a state",
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("consentUrl"),
  };
  const transport = () =>
    new StreamableHTTPClientTransport(new URL(`${hubUrl}/mcp?project=shop`), { authProvider });
  const first = transport();
  await expect(hostOn(first)).rejects.toThrow(UnauthorizedError);
  return {
    kept,
    consentUrl: `${kept.consentUrl}`,
    async answer(page: Page, choice: "Allow" | "Refuse") {
      await button(page, choice).click();
      await page.waitForURL(`${redirectUrl}?**`);
      return new URL(page.url()).searchParams;
    },
    async finish(answer: URLSearchParams) {
      await first.finishAuth(answer);
      return hostOn(transport());
    },
  };
}

/** Where an assistant publishes its description, with a certificate for the hub to trust. */
async function publishDescription() {
  const folder = await scratchFolder();
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost";
  execFileSync("openssl", `${request} -keyout key.pem -out certificate.pem`.split(" "), {
    cwd: folder,
    stdio: "pipe",
  });
  const [cert, key] = await Promise.all(
    ["certificate.pem", "key.pem"].map((name) => readFile(join(folder, name))),
  );
  const server = createTlsServer({ cert, key }, (_request, response) => {
    const description = {
      client_id,
      client_name: "Scribe",
      redirect_uris: ["http://127.0.0.1/back"],
    };
    response.end(JSON.stringify(description));
  });
  const client_id: string = `https://localhost:${await listen(server)}/scribe.json`;
  return { client_id, certificate: join(folder, "certificate.pem") };
}

async function signOn(page: Page, login: string) {
  await page.getByLabel("Tenant").fill("Acme");
  await button(page, "Use single sign-on").click();
  await page.getByLabel("Login").fill(login);
  await page.keyboard.press("Enter");
}

test(
  "people sign on by their groups, and connect assistants that an admin oversees",
  { timeout: 300_000 },
  async (context) => {
    const browser = (await openPage(context)).context().browser()!;
    const groupsOf = { owner: ["owners"], engineer: ["engineers", "chess"], guest: ["chess"] };
    const { client_id, certificate } = await publishDescription();
    const { url, admin } = await company(groupsOf, {
      NODE_EXTRA_CA_CERTS: certificate,
      MEMHUB_WEBHOOK_ALLOW: "127.0.0.1/32",
    });
    const newPage = () => browser.newPage({ baseURL: url, reducedMotion: "reduce" });
    await admin.mapGroup({ group: "owners", role: "ADMIN" });
    for (const fleet of ["platform", "billing"]) {
      await admin.createFleet({ name: fleet });
      await admin.remember({ content: `The ${fleet} kettle is broken.`, fleet });
    }

    const guest = await newPage();
    await guest.goto("/");
    await signOn(guest, "guest");
    await guest.getByText("Your account has no access").waitFor();
    await guest.goto("/session/callback?state=another&code=browsers");
    await guest.getByText("began in another browser").waitFor();

    const owner = await newPage();
    await owner.goto("/agents?tab=groups");
    await signOn(owner, "owner");
    await button(owner, "Map a group").click();
    await owner.getByRole("checkbox", { name: "platform" }).check();
    await owner.getByLabel("Their assistants' fleet").selectOption("platform");
    await confirm(owner, "Save", { Group: "engineers" });

    const engineer = await newPage();
    const helper = await assistant(url, "Helper");
    await engineer.goto(helper.consentUrl);
    await signOn(engineer, "engineer");
    await engineer.getByText("as an agent of engineer@example.com").waitFor();
    expect(await faultsIn(engineer)).toEqual([]);
    const answer = await helper.answer(engineer, "Allow");
    expect([answer.get("state"), answer.get("iss")]).toEqual(["a state", url]);
    const host = await helper.finish(answer);
    const recalled = JSON.stringify(await host.use("recall", { query: "kettle" }));
    expect([recalled.includes("platform kettle"), recalled.includes("billing kettle")]).toEqual([
      true,
      false,
    ]);
    const withToken = { authorization: `Bearer ${helper.kept.tokens.access_token}` };
    expect((await fetch(`${url}/api/v1/memories`, { headers: withToken })).status).toBe(401);
    await expect(createClient({ url, headers: withToken }).viewer()).rejects.toThrow("/mcp only");
    helper.kept.tokens.access_token = "expired";
    await host.use("remember", { content: "A new kettle comes on Monday." });

    const scribe = await assistant(url, "Not its published name", client_id);
    await engineer.goto(scribe.consentUrl);
    expect((await scribe.answer(engineer, "Refuse")).get("error")).toBe("access_denied");
    await engineer.goto(scribe.consentUrl);
    await scribe.finish(await scribe.answer(engineer, "Allow"));
    const { nodes } = await admin.auditEvents({
      filter: { actions: ["group.mapped", "agent.connected"] },
    });
    expect(nodes.map(({ actor }) => actor.name.split("@")[0])).toEqual([
      "admin",
      "owner",
      "engineer",
      "engineer",
    ]);

    await owner.goto("/agents?tab=quotas");
    await owner.getByRole("row", { name: "Helper for engineer" }).getByRole("button").click();
    await confirm(owner, "Save", { Memories: "1" });
    await owner.getByText("1 of 1, used up").waitFor();
    expect(
      JSON.stringify(await host.send("remember", { content: "Ladders reach roofs." })),
    ).toContain("a quota of 1 memory");
    await owner.goto("/agents");
    await owner.getByText("Scribe for engineer@example.com").waitFor();
    await openRow(owner, "Helper for engineer@example.com");
    await button(owner, "Suspend").click();
    await confirm(owner, "Suspend");
    await expect(host.use("recall", { query: "kettle" })).rejects.toThrow("is suspended");

    await engineer.goto("/memories");
    await engineer.getByText("The platform kettle is broken").first().waitFor();
    expect(await engineer.getByText("billing").count()).toBe(0);
    await chooseAction(engineer, "Account: engineer@example.com Viewer", "Sign out");
    groupsOf.engineer = ["chess"];
    await button(engineer, "Use single sign-on").click();
    await engineer.getByText("Your account has no access").waitFor();
  },
);
