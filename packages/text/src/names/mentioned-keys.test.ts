import { expect, test } from "vitest";
import { entityKey } from "./entity-key.js";
import { mentionedKeys } from "./mentioned-keys.js";

test.each([
  ["who do I page when checkout is down", "checkout"],
  ["who do I page when checkout is down", "checkout service"],
  ["is checkout-service healthy?", "checkout"],
  ["how does auth service sign tokens", "AuthService"],
  ["what is `ledger-db`'s size?", "ledger-db"],
  ["when does Bank of Tarn renew", "Bank of Tarn"],
  ["谁负责订单服务", "订单服务"],
])("'%s' may name %s", (question, name) => {
  expect(mentionedKeys(question)).toContain(entityKey(name));
});

test("a question of function words names nothing", () => {
  expect(mentionedKeys("what is it, and who did that?")).toEqual([]);
});

test("a long question gives at most 120 keys, its first words among them", () => {
  const keys = mentionedKeys(Array.from({ length: 4000 }, (_, n) => `host${n}`).join(" "));
  expect(keys).toHaveLength(120);
  expect(keys).toContain("host0");
});
