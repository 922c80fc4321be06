import { expect, test } from "vitest";
import { teams } from "./developer.js";

const team = teams();
const SET_UP = { "memhub/project.json": '{ "name": "shop", "hosts": ["claude-code"] }' };
const lines = (...records: object[]) =>
  records.map((record) => `${JSON.stringify({ schema_version: 1, ...record })}\n`).join("");
const umemSkill =
  "---\nname: Review Protocol\ndescription: Reviews.\ntriggers:\n  - review\n---\nRead.\n";

test("a UMem folder is imported once, what was private stays so, and a broken line is named", async () => {
  const me = await team();
  const shop = me.repository("shop", {
    ...SET_UP,
    "umem/memory/facts.jsonl": `${lines(
      { id: "1", content: "The shop runs on Postgres.", tags: ["db"] },
      { id: "2", content: "The shop ran on Oracle.", status: "archived" },
      { id: "3", content: "My desk is by the window.", metadata: { visibility: "private" } },
    )}{"id": "cut off\n`,
    "umem/memory/rules.jsonl": lines({ id: "4", name: "main", content: "Never push to main." }),
    "umem/skills/review/SKILL.md": umemSkill,
    ".umem/memory/private_facts.jsonl": lines({ id: "5", content: "My sandbox is called kiwi." }),
    ".umem/memory/latent_skills.jsonl": lines({
      id: "6",
      name: "Rotate the certificate",
      description: "Before it expires.",
      status: "proposed",
    }),
    ".umem/skills/diary/SKILL.md": umemSkill,
  });
  const run = async () => {
    const { code, stdout, stderr } = await shop.run("import", "umem", "--share", "team", "--json");
    return { code, stderr, ...JSON.parse(stdout) };
  };
  const refused = [{ file: "umem/memory/facts.jsonl", line: 4 }];
  const stderr = expect.stringContaining("rules.jsonl:1: The rule waits for review");

  expect(await run()).toMatchObject({ code: 2, added: 7, skipped: 1, refused, stderr });
  expect(await run()).toMatchObject({ added: 0, unchanged: 7 });
  await shop.json("reviews", "approve", (await shop.json("reviews"))[0].id, "--yes");
  const { memories } = await shop.json("list", "--scope", "project");
  expect(
    Object.fromEntries(memories.map((each: Record<string, string>) => [each.content, each.scope])),
  ).toEqual({
    "The shop runs on Postgres.": "TEAM",
    "Never push to main.": "TEAM",
    "My desk is by the window.": "AGENT",
    "My sandbox is called kiwi.": "AGENT",
  });
  expect(shop.read("memhub/skills/review/SKILL.md")).toMatch(
    /name: review\n[^]*metadata:\n +triggers/,
  );
  expect(shop.has(".memhub/skills/diary/SKILL.md")).toBe(true);
});

test("an AGENTS.md is imported into its project without the blocks that tools wrote", async () => {
  const me = await team();
  const own = "# Shop\n\nRun the tests with make check.\n";
  const umem = "\n<!-- UMEM: START -->\nFrom UMem.\n<!-- UMEM: END -->\n";
  const shop = me.repository("shop", { ...SET_UP, "AGENTS.md": own + umem });
  await shop.json("sync");

  expect(await shop.json("import", "AGENTS.md", "--dry-run")).toMatchObject({ added: 1 });
  expect(await me.memories()).toEqual([]);
  await shop.json("import", "AGENTS.md");
  const [memory, ...others] = await me.memories();
  expect(others).toEqual([]);
  expect(memory).toMatchObject({
    project: "shop",
    content: expect.stringMatching(/make check\.$/),
  });
});

test("what UMem kept on this machine stays private, and a rule that it changes or retires ends", async () => {
  const me = await team();
  const rules = (main: string, status: string) => ({
    ".umem/memory/rules.jsonl": lines(
      { id: "2", name: "main", content: main },
      { id: "3", content: "Sign each commit.", status },
    ),
  });
  const shop = me.repository("shop", {
    ...SET_UP,
    ".umem/memory/facts.jsonl": lines({ id: "1", content: "The shop runs on Postgres." }),
    ...rules("Never push to main.", "active"),
  });
  await shop.json("import", ".umem");
  shop.write(rules("Push to main on Mondays.", "inactive"));
  await shop.json("import", ".umem");
  expect((await shop.json("list")).memories).toMatchObject([
    { content: "Push to main on Mondays.", scope: "AGENT" },
    { content: "The shop runs on Postgres.", scope: "AGENT" },
  ]);
});
