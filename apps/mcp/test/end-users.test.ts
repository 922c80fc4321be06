import { createClient } from "@memhub/client";
import { expect, test } from "vitest";
import { overHttp, overStdio } from "./host.js";
import { newTenant, rest } from "./hub.js";

const ANA = "ana/ü 100%";
const textsOf = ({ memories }: { memories: { text: string }[] }) =>
  memories.map(({ text }) => text);

async function desk() {
  const tenant = await newTenant();
  const bot = await tenant.agent("support-bot");
  await bot.hub.remember({ content: "The seat limit is 20.", endUser: "ben" });
  const { secret } = await tenant.admin.hub.issueKey({ ownerId: bot.id, endUser: ANA });
  return { ...tenant, bot, bound: tenant.holder(secret) };
}

test("tools serve the end user that a call names, and a correction waits for a call that names theirs", async () => {
  const { bot } = await desk();
  const { use } = await overHttp(bot);
  await use("remember", { content: "The seat limit is 5.", key: "seats", end_user: ANA });
  expect(textsOf(await use("recall", { query: "seat limit", endUser: ANA }))).toEqual([
    "The seat limit is 5.",
  ]);
  await bot.hub.remember({ content: "The seat limit is 8.", key: "seats", endUser: ANA });

  const his = await use("list_memories", { endUser: "ben" });
  expect([textsOf(his), his.corrections]).toEqual([["The seat limit is 20."], undefined]);
  expect(await use("recall", { query: "seat limit" })).toEqual(
    expect.objectContaining({ memories: [] }),
  );
  expect((await use("bootstrap", { endUser: ANA })).corrections).toMatchObject([
    { now: { text: "The seat limit is 8." } },
  ]);
});

test.for(["key", "URL", "flag"] as const)(
  "a connection that is bound by its %s wins over the model's arguments",
  async (how) => {
    const { bot, bound, admin } = await desk();
    const { use } = await {
      key: () => overHttp(bound, { endUser: "ben" }),
      URL: () => overHttp(bot, { end_user: ANA }),
      flag: () => overStdio(bot, { "end-user": ANA }),
    }[how]();
    await use("remember", { content: "The seat limit is 5.", endUser: "ben" });
    expect(textsOf(await use("recall", { query: "seat limit", endUser: "ben" }))).toEqual([
      "The seat limit is 5.",
    ]);
    expect((await admin.hub.memories({ first: 1 })).nodes).toMatchObject([{ endUser: ANA }]);
  },
);

test("Caura's routes keep to a bound key or header, and a blank end user is refused", async () => {
  const { bot, bound, admin } = await desk();
  const header = { "x-memhub-end-user": encodeURIComponent(ANA) };
  await rest(bound, "POST /memories", { content: "The seat limit is 5." });
  for (const found of [
    await rest(bound, "GET /memories"),
    await rest(bot, "GET /memories", undefined, header),
  ]) {
    expect(JSON.stringify(found.body).match(/"content":"[^"]*"/g)).toEqual([
      '"content":"The seat limit is 5."',
    ]);
  }
  expect((await admin.hub.memories({ first: 1 })).nodes).toMatchObject([{ endUser: ANA }]);

  await expect(createClient({ ...bot, endUser: "" }).viewer()).rejects.toMatchObject({
    code: "BAD_USER_INPUT",
  });
  await expect(overHttp(bot, { endUser: "" })).rejects.toThrow("endUser is blank");
});

test("remember_conversation takes labelled lines or message objects, and reports those that are neither", async () => {
  const { bot } = await desk();
  const { use } = await overHttp(bot);
  const messages = [
    "user: Hi!",
    "User (Ana): I live in Faro.",
    "Just words",
    { role: "assistant", content: "Faro has a depot." },
  ];
  const call = { thread: "chat", endUser: ANA, messages };
  expect(await use("remember_conversation", call)).toMatchObject({
    added: 2,
    errors: [expect.stringMatching(/^messages\.2: role must be/)],
  });
  expect(await use("remember_conversation", call)).toMatchObject({ added: 0, known: 2 });
  expect((await use("list_memories", { endUser: ANA })).memories).toMatchObject([
    { said: "assistant" },
    { said: "Ana" },
  ]);
});

test("a blank end user is refused by every tool that takes one, and null means nobody", async () => {
  const { bot, admin } = await desk();
  const { use, refusal } = await overHttp(bot);
  const calls = {
    remember: { content: "Is vegan." },
    remember_conversation: { thread: "chat", messages: ["user: I am vegan."] },
    recall: { query: "diet" },
    list_memories: {},
    bootstrap: {},
  };
  for (const [tool, given] of Object.entries(calls)) {
    for (const endUser of ["", " ", "undefined", "None"])
      expect(await refusal(tool, { ...given, endUser })).toContain("endUser is blank");
  }
  expect((await admin.hub.memories({})).totalCount).toBe(1);
  await use("remember", { content: "The shop opens at nine.", endUser: null });
  expect((await admin.hub.memories({ first: 1 })).nodes).toMatchObject([{ endUser: null }]);
});
