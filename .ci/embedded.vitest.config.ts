import { execFileSync } from "node:child_process";
import { defineConfig } from "vitest/config";
import suite from "../vitest.config.js";

const BRANCH_ON_THE_DATABASE = execFileSync(
  "git",
  ["grep", "--untracked", "--files-with-matches", "--word-regexp", "onServer", "--", "*.test.ts"],
  { encoding: "utf8" },
)
  .trim()
  .split("\n");

// The tests whose result can depend on the database. CI runs the whole suite on PostgreSQL, where
// it is quicker, and only these on the embedded database as well.
export default defineConfig({
  ...suite,
  test: {
    ...suite.test,
    include: [
      "packages/db/**/*.test.ts",
      "packages/core/src/{kernel,ledger,store,search,write,app}/**/*.test.ts",
      "packages/core/src/**/{recall,archive,retention}/**/*.test.ts",
      "packages/core/src/**/{readable,tenant-separation,graph,memory-events}.test.ts",
      "{apps/api/src/server,apps/api/test/shutdown}.test.ts",
      "e2e/{restart,failed-start,demo,compatibility/stored-data}.test.ts",
      ...BRANCH_ON_THE_DATABASE,
    ],
  },
});
