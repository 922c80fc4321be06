import { spawnSync } from "node:child_process";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../packages/db/test/storage.js";

const MAY_IMPORT: Record<string, string[]> = {
  "packages/db": [],
  "packages/models": [],
  "packages/text": [],
  "packages/core": ["db", "models", "text"],
  "packages/client": [],
  "packages/workspace": ["client"],
  "packages/bench": ["db", "models", "text", "client"],
  "apps/api": ["core"],
  "apps/mcp": ["client"],
  "apps/console": ["client"],
  "apps/cli": ["text", "client", "workspace", "api", "mcp"],
};
const workspaces = Object.keys(MAY_IMPORT);

/** Lints a file of these imports in a folder of the workspace, and returns those that pass. */
async function allowedIn(workspace: string, imports: string[], folder = "app") {
  const cwd = await scratchFolder();
  await copyFile(".oxlintrc.json", join(cwd, ".oxlintrc.json"));
  await mkdir(join(cwd, workspace, "src", folder), { recursive: true });
  const source = imports.map((path, index) => `export * as m${index} from "${path}";\n`);
  await writeFile(join(cwd, workspace, "src", folder, "file.ts"), source);

  const { stdout } = spawnSync(resolve("node_modules/.bin/oxlint"), ["--format=json"], { cwd });
  const refusedLines = JSON.parse(stdout.toString())
    .diagnostics.filter(({ code }: any) => code === "eslint(no-restricted-imports)")
    .map(({ labels }: any) => labels[0].span.line);
  return imports.filter((_, index) => !refusedLines.includes(index + 1));
}

test.for(workspaces)("%s may import only the layers below it, by name", async (workspace) => {
  const byName = workspaces.map((other) => `@memhub/${basename(other)}`);
  const byPath = workspaces.flatMap((other) => [
    `../../../../${other}/src/index.js`,
    `../../../${basename(other)}/dist/feature/file.js`,
    `@memhub/${basename(other)}/dist/index.js`,
  ]);
  const ordinary = ["zod", "../errors.js"];

  expect(await allowedIn(workspace, [...ordinary, ...byName, ...byPath])).toEqual([
    ...ordinary,
    ...MAY_IMPORT[workspace]!.map((name) => `@memhub/${name}`),
  ]);
});

test("only the command may import the shipped skill's path", async () => {
  expect(await allowedIn("apps/cli", ["@memhub/mcp/skill"])).toEqual(["@memhub/mcp/skill"]);
  expect(await allowedIn("packages/workspace", ["@memhub/mcp/skill"])).toEqual([]);
});

test("core may import nothing of GraphQL or HTTP", async () => {
  const transports = ["graphql", "graphql/error", "type-graphql", "express", "@apollo/server"];

  expect(await allowedIn("packages/core", transports)).toEqual([]);
  expect(await allowedIn("apps/api", transports)).toEqual(transports);
});

const LAYERS = ["kernel", "ledger", "store", "search", "write", "features/recall", "app"];

test.for(LAYERS)("core's %s may import only the layers before it", async (layer) => {
  const up = "../".repeat(layer.split("/").length);
  const pathTo = (other: string) => `${up}${other}/index.js`;
  const others = LAYERS.filter((other) => other !== layer);

  expect(await allowedIn("packages/core", ["express", ...others.map(pathTo)], layer)).toEqual(
    LAYERS.slice(0, LAYERS.indexOf(layer)).map(pathTo),
  );
});

test("a feature imports no other feature, and the app only a feature's index", async () => {
  const allowed = (folder: string, imports: string[]) =>
    allowedIn("packages/core", imports, folder);

  expect(
    await allowed("features/learning", [
      "./rules/set-rule.js",
      "../skills/index.js",
      "../../features/skills/index.js",
    ]),
  ).toEqual(["./rules/set-rule.js"]);
  expect(
    await allowed("features/learning/rules", [
      "../outcomes/tally.js",
      "../../skills/index.js",
      "../../../store/rows.js",
    ]),
  ).toEqual(["../outcomes/tally.js", "../../../store/rows.js"]);
  expect(
    await allowed("app", ["../features/skills/index.js", "../features/skills/erase.js"]),
  ).toEqual(["../features/skills/index.js"]);
});
