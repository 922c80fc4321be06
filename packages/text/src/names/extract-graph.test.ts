import fc from "fast-check";
import { expect, test } from "vitest";
import { entityKey } from "./entity-key.js";
import { ENTITY_KINDS } from "./entity-kinds.js";
import { extractGraph } from "./extract-graph.js";
import { mentionedKeys } from "./mentioned-keys.js";

const keysIn = (text: string) => extractGraph(text).entities.map(({ key }) => key);
const relationsIn = (text: string) =>
  extractGraph(text).relations.map((r) => `${r.subject} ${r.predicate} ${r.object}`);

test("a question about checkout reaches the on-call memory in two hops", () => {
  const edges = ["checkout depends on ledger-db", "ledger-db is owned by the storage team"].flatMap(
    (text) => extractGraph(text).relations,
  );
  const hop = (keys: string[]) =>
    edges.filter((e) => keys.includes(e.subject)).map((e) => e.object);
  const reached = hop(hop(mentionedKeys("who do I page when checkout is down")));
  expect(reached).toEqual(["storageteam"]);
  expect(keysIn("The storage team's on-call is paged through #storage-oncall")).toContain(
    reached[0],
  );
});

test.each([
  ["Restart billing-worker first.", "billing-worker", "SERVICE"],
  ["Undo it with `deployctl rollback`.", "deployctl", "TOOL"],
  ["Ask Priya Nair about it.", "Priya Nair", "PERSON"],
  ["Hand it to the data platform team.", "data platform team", "TEAM"],
  ["The replica is in eu-west-2.", "eu-west-2", "PLACE"],
  ["We signed with Globex.", "Globex", "CONCEPT"],
  ["quillbot listens on port 9000.", "quillbot", "CONCEPT"],
  ["Dana: the build is green", "Dana", "PERSON"],
  ["请联系存储团队。", "存储团队", "TEAM"],
])("'%s' names %s, a %s", (text, name, kind) => {
  expect(extractGraph(text).entities).toEqual(
    expect.arrayContaining([{ name, key: entityKey(name), kind }]),
  );
});

test.each([
  "Aww, that's lovely! How'd it go?",
  "Note: the long-running job is read-only on Monday.",
  "The pod stays Pending until `replicas` is raised.",
  "Mail [EMAIL] or a@example.com about https://example.com/Docs, commit 9fceb02d and v2.1.0.",
  "The price depends on demand.",
  "```\nkubectl restart auth-service\n```",
])("'%s' names nothing", (text) => {
  expect(keysIn(text)).toEqual([]);
});

test.each([
  ["The storage team owns ledger-db.", ["ledgerdb owned by storageteam"]],
  ["ledger-db is maintained by Storage.", ["ledgerdb owned by storageteam"]],
  ["cart-api uses Redis and Kafka.", ["cartapi uses redis", "cartapi uses kafka"]],
  ["cart-api uses Redis, not Memcached.", ["cartapi uses redis"]],
  ["cart-api is slow. It runs on Heroku.", ["cartapi runs on heroku"]],
  [
    "cart-api calls tax-api, which is owned by the finance team.",
    ["cartapi calls taxapi", "taxapi owned by financeteam"],
  ],
  ["Marcus is on call for cart-api this week.", ["marcus on call for cartapi"]],
  ["The owner of cart-api is Priya.", ["cartapi owned by priya"]],
  ["Ask Priya from the storage team.", ["priya member of storageteam"]],
  ["Dana: I live in Lisbon.", ["dana located in lisbon"]],
  ["订单服务由支付团队负责。", ["订单服务 owned by 支付团队"]],
  ["O checkout depende do ledger-db.", ["checkout depends on ledgerdb"]],
])("'%s' states %j", (text, relations) => {
  expect(relationsIn(text).sort()).toEqual(relations.toSorted());
});

test.each([
  "cart-api does not depend on ledger-db.",
  "cart-api no longer uses Redis.",
  "cart-api uses neither Redis nor Kafka.",
  "It is not true that cart-api uses Redis.",
  "cart-api might depend on ledger-db.",
  "I think cart-api uses Redis.",
  "cart-api uses Redis, I think.",
  "If we migrate, cart-api uses Redis.",
  "cart-api uses Redis if the trial goes well.",
  "We plan to make cart-api depend on ledger-db.",
  "ledger-db was owned by the storage team.",
  "ledger-db will be owned by the storage team.",
  "cart-api uses Redis?",
  "does cart-api depend on ledger-db",
  "Check that cart-api uses Redis.",
  "订单服务不依赖 Redis。",
  "O checkout não depende do ledger-db.",
])("'%s' states no relation", (text) => {
  expect(relationsIn(text)).toEqual([]);
});

test("spellings of one name are one entity, under its first spelling", () => {
  expect(extractGraph("Restart auth-service. Auth Service is slow.").entities).toEqual([
    { name: "auth-service", key: "authservice", kind: "SERVICE" },
  ]);
});

test("of many names, the 24 most salient are kept, the most repeated first", () => {
  const hosts = Array.from({ length: 40 }, (_, n) => `Restart shard${n}-db.`).join(" ");
  const keys = keysIn(`${hosts} Watch shard39-db.`);
  expect(keys).toHaveLength(24);
  expect(keys[0]).toBe("shard39db");
});

test("any text gives a bounded graph whose relations join its own entities", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.nat(60).map((n) => `app${n}-api uses store${n}-db`),
    fc.constantFrom(
      "Dana",
      "the storage team",
      "owns",
      "and",
      "订单服务",
      "依赖",
      ...".,`#*[|\n".split(""),
    ),
  );
  const texts = fc
    .tuple(fc.array(piece, { maxLength: 120, size: "max" }), fc.constantFrom(1, 1, 1, 1, 100))
    .map(([pieces, times]) => pieces.join(" ").repeat(times).slice(0, 32_000));
  fc.assert(
    fc.property(texts, (text) => {
      const { entities, relations } = extractGraph(text);
      const keys = entities.map(({ key }) => key);
      expect(Math.max(entities.length, relations.length)).toBeLessThanOrEqual(24);
      expect(new Set(keys).size).toBe(keys.length);
      for (const { name, key, kind } of entities) {
        expect(key).toBe(entityKey(name));
        expect(key).not.toBe("");
        expect(name.length).toBeLessThanOrEqual(80);
        expect(ENTITY_KINDS).toContain(kind);
      }
      for (const { subject, object } of relations) {
        expect(keys).toEqual(expect.arrayContaining([subject, object]));
        expect(subject).not.toBe(object);
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});
