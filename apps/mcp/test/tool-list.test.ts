import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import { expect, test } from "vitest";
import { SHIPPED_SKILL_FOLDER } from "../src/shipped-skill.js";
import { overHttp } from "./host.js";
import { newTenant } from "./hub.js";

async function listed() {
  const { admin } = await newTenant();
  return { admin, ...(await (await overHttp(admin)).client.listTools()) };
}

test.for(["o200k_base", "cl100k_base"] as const)(
  "the whole tool list costs under 3,000 tokens of %s",
  async (encoding) => {
    // With no session of the protocol's, each tool has one more argument.
    const { admin } = await newTenant();
    const { client } = await overHttp(admin, {}, { versionNegotiation: { mode: "auto" } });
    const { tools } = await client.listTools();
    expect(getEncoding(encoding).encode(JSON.stringify(tools)).length).toBeLessThan(3_000);
  },
);

test("each tool has flat input with no union, an output schema and a hint", async () => {
  const { tools } = await listed();
  const hinted = (hint: "readOnlyHint" | "destructiveHint", value: boolean) =>
    tools.filter(({ annotations }) => annotations?.[hint] === value).map(({ name }) => name);

  for (const { inputSchema, outputSchema } of tools) {
    expect(outputSchema).toMatchObject({ type: "object" });
    for (const { type, items } of Object.values<any>(inputSchema.properties!)) {
      expect(["string", "integer", "number", "boolean"]).toContain(items?.type ?? type);
    }
  }
  expect(hinted("destructiveHint", true)).toEqual(["update_memory", "forget_memory"]);
  expect(hinted("readOnlyHint", true)).toEqual([
    "bootstrap",
    "recall",
    "list_memories",
    "inspect_memory",
    "look_up_entity",
    "find_skills",
    "read_skill",
  ]);
  expect(hinted("destructiveHint", false)).toHaveLength(tools.length - 9);
});

test("the shipped skill passes the hub's own scan, and names only tools that exist", async () => {
  const { admin, tools } = await listed();
  const body = await readFile(join(SHIPPED_SKILL_FOLDER, "SKILL.md"), "utf8");
  const description = /^description: (.*)/m.exec(body)![1]!;

  expect(await admin.hub.validateSkill({ name: "memhub", description, body })).toMatchObject({
    valid: true,
    findings: [],
  });
  const named = [...body.matchAll(/`([a-z]+_[a-z_]+)`/g)].map(([, name]) => name);
  expect(named).toContain("report_outcome");
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
});
