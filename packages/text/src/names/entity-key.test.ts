import { expect, test } from "vitest";
import { entityKey } from "./entity-key.js";

test.each([
  ["auth-service", "Auth Service", "auth_service", "AuthService", "the auth service's"],
  ["São Paulo", "sao paulo", "ＳＡＯ ＰＡＵＬＯ"],
  ["Postgres", "PostgreSQL"],
])("spellings of %s share a key", (...spellings) => {
  expect(new Set(spellings.map(entityKey)).size).toBe(1);
});

test.each([
  ["db-1-2", "db-12"],
  ["C++", "C#"],
  ["订单服务", "支付服务"],
  ["ガス", "カス"],
])("%s and %s keep different keys", (one, other) => {
  expect(entityKey(one)).not.toBe(entityKey(other));
});

test("a name with no letter or digit has an empty key", () => {
  expect(entityKey("--- 🎉")).toBe("");
});
