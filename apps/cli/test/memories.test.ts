import { expect, test } from "vitest";
import { memhub } from "../../../e2e/hub.js";
import { shells } from "./shell.js";

const openShell = shells();

test("remember takes its options in any letter case, and a bare date as UTC", async () => {
  const { json, env } = await openShell();
  env.TZ = "Asia/Tokyo";
  const options =
    "--scope Org --type DECISION --tag a --tag b --importance 0.9 --expires-at 2999-03-01";
  const { memory } = await json("remember", "We ship on Tuesdays.", ...options.split(" "));
  expect(memory).toMatchObject({
    scope: "ORG",
    type: "DECISION",
    tags: ["a", "b"],
    importance: 0.9,
    expiresAt: "2999-03-01T00:00:00.000Z",
  });
});

test("remember takes entities and relations, and says how to write one", async () => {
  const { json, run, hub } = await openShell();
  const stated = ["--entity", "checkout | Service", "--relation", "checkout | needs | ledger"];
  await json("remember", "It won't start alone.", ...stated);
  expect(await hub.entity({ name: "checkout" })).toMatchObject({
    kind: "SERVICE",
    neighbourhood: { relations: [{ predicate: "needs", object: { name: "ledger" } }] },
  });
  expect((await run("remember", "Text.", "--relation", "a needs b")).stderr).toContain(
    "three parts",
  );
});

test("remember reads what is piped in", async () => {
  const { env, memories } = await openShell();
  const { child, ended } = memhub(["remember"], env);
  child.stdin.end("First line\r\nsecond line\r\n");
  expect((await ended).code).toBe(0);
  expect(await memories()).toMatchObject([{ content: "First line\nsecond line" }]);
});

test("a hit shows its provenance and the part that answers", async () => {
  const { run, hub } = await openShell();
  const { key } = await hub.createAgent({
    name: "deployer",
    fleet: "platform",
    trust: "CROSS_FLEET",
  });
  const content = `${"Some words come first. ".repeat(30)}Drain the queue with flushctl.`;
  await run(
    "remember",
    content,
    "--title",
    "Queues",
    "--source",
    "wiki/queues",
    "--key",
    key.secret,
  );

  const { stdout, stderr } = await run("recall", "flushctl");
  expect(stdout).toContain("1. Queues\n   > … Drain the queue with flushctl.\n   from wiki/queues");
  expect(stdout).toContain("by deployer (agent, trust cross-fleet) · team scope, fleet platform");
  expect(stderr).toContain("Only keywords were matched");
  expect((await run("recall", "flushctl", "--fleet", "default")).stdout).toContain("Nothing");
});

test("a memory can't send escape sequences to the terminal, or hide text there", async () => {
  const { run, hub } = await openShell();
  const content = "Beacon \u001b[2J\u009b31m\u0007 lit\u{e0041}\u200b.";
  await hub.remember({ content, scope: "AGENT" });
  const [text, json] = await Promise.all([
    run("recall", "beacon"),
    run("recall", "beacon", "--json"),
  ]);
  expect(text.stdout).toContain("Beacon \\u001b[2J");
  expect(text.stdout).toContain("lit\\udb40\\udc41\\u200b.");
  expect(text.stdout + json.stdout).not.toMatch(/[^\P{Cc}\n]/u);
  expect(JSON.parse(json.stdout).hits[0].memory.content).toBe(content);
});

test.each([
  [2, ["remember", "Text", "--scope", "galaxy"]],
  [2, ["remember", " "]],
  [3, ["recall", "anything", "--key", ""]],
  [5, ["remember", "Text", "--fleet", "nowhere"]],
])("exit code %i and one line for %j", async (code, args) => {
  const { run } = await openShell();
  expect(await run(...args)).toEqual({
    code,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
});

test("remember shows what it may have outdated, recall shows the pair, and settle ends it", async () => {
  const { run, json, memories } = await openShell();
  const { memory: old } = await json(
    "remember",
    "The upload limit is 25 MB.",
    "--occurred-at",
    "2025-03-04",
  );
  const { stdout } = await run("remember", "The upload limit is 100 MB.");
  expect(stdout).toMatch(
    new RegExp(`- ${old.id}, by .* on 2025-03-04\\n +> The upload limit is 25 MB`),
  );
  const [, id] = /memhub settle (\S+) --supersedes/.exec(stdout)!;
  expect((await run("recall", "upload limit")).stdout).toContain(`may be outdated by ${id}`);

  expect((await run("settle", id!, "--supersedes", old.id)).stdout).toContain(
    `It supersedes ${old.id}`,
  );
  expect(await memories()).toMatchObject([{ id }]);
});
