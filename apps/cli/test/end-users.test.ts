import { join } from "node:path";
import { expect, test } from "vitest";
import { memhub } from "../../../e2e/hub.js";
import { shells } from "./shell.js";

const newShell = shells();

test("a transcript is kept but for its broken lines, and only once", async () => {
  const { home, run, json, write, memories } = await newShell();
  const lines = [
    '\ufeff{"role":"user","content":"I live in Faro.","name":"Ana"}',
    '{"role":"assistant","content":',
    '{"role":"robot","content":"Beep."}',
    '{"role":"user","content":"a\\u0000b"}',
    '{"role":"assistant","content":[{"type":"text","text":"Faro has a depot."}]}',
  ];
  await write("chat.jsonl", lines.join("\r\n"));
  await write(
    "chat.json",
    JSON.stringify({ messages: [0, 4].map((at) => JSON.parse(lines[at]!.trim())) }, null, 2),
  );
  const place = ["--thread", "chat", "--end-user", "ana"];

  const { code, stdout } = await run("conversation", join(home, "chat.jsonl"), ...place);
  expect(code).toBe(2);
  expect(stdout).toMatch(/:2: .*JSON[^]*:3: .*role[^]*:4: .*NUL[^]*2 added, 3 refused/);
  expect(await json("conversation", join(home, "chat.json"), ...place)).toMatchObject({
    added: 0,
    refused: [],
  });
  expect(await memories()).toMatchObject([
    { speaker: "Ana", endUser: "ana" },
    { role: "ASSISTANT" },
  ]);
  await run("remember", "Not a turn.", "--end-user", "ana");
  expect((await json("list", ...place)).memories).toMatchObject([
    { speaker: "Ana" },
    { role: "ASSISTANT" },
  ]);
});

test("an end user is served by a flag or a bound key, then listed, exported and erased", async () => {
  const { env, run, json, memories } = await newShell();
  await run("agents", "create", "support-bot");
  const { secret } = await json("end-users", "key", "ana", "--agent", "Support-Bot");
  await memhub(["remember", "The seat limit is 5."], { ...env, MEMHUB_KEY: secret }).ended;
  await run("remember", "The seat limit is 20.", "--end-user", "ben");

  expect((await json("recall", "seat limit", "--end-user", "ana")).hits).toMatchObject([
    { memory: { content: "The seat limit is 5." } },
  ]);
  expect((await json("context")).context).not.toContain("seat limit");
  expect((await json("context", "--end-user", "ben")).context).toContain("limit is 20");
  expect((await run("end-users", "list")).stdout).toMatch(/ana +1 .*\nben +1 /);
  expect((await run("end-users", "export", "ana", "--out", "-")).stdout).toMatch(
    /limit is 5[^]*"QUESTION"/,
  );
  expect(await run("end-users", "erase", "ana")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("1 memory of ana"),
  });
  expect(await json("end-users", "erase", "ana", "--yes")).toEqual({ erased: 1 });
  expect(await memories()).toMatchObject([{ endUser: "ben" }]);
});
