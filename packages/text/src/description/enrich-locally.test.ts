import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { enrichLocally } from "./enrich-locally.js";

const enrich = (content: string, names: string[] = []) => enrichLocally(content, names);

test.each([
  ["FACT", "ledger-db is owned by the storage team."],
  ["FACT", "Roll back auth-service with `deployctl rollback`."],
  ["FACT", "Archived projects are read-only."],
  ["FACT", "If the queue stalls, we need to restart it."],
  ["FACT", "# Disk full\n\nThe node ran out of space."],
  ["EPISODE", "The cache fell over last night and checkout slowed down."],
  ["EPISODE", "# Postmortem: login errors\n\nTokens are signed twice."],
  ["DECISION", "We settled on Postgres for the ledger."],
  ["DECISION", "我们决定改用 Kafka。"],
  ["PREFERENCE", "Priya would rather get a written summary."],
  ["TASK", "TODO: renew the wildcard certificate"],
  ["TASK", "Renew the wildcard certificate by Friday."],
  ["PLAN", "We will split the monolith next quarter."],
  ["ACTION", "Restarted billing-worker and cleared its queue."],
])("infers %s from %j", (type, content) => {
  expect(enrich(content).type).toBe(type);
});

describe("title", () => {
  test.each([
    ["## Rolling back `auth-service`\n\nRun the script.", "Rolling back auth-service"],
    ["---\ntitle: Disk full\n---\nFree some space.", "Disk full"],
    [
      "Tokens last 15 min, e.g. for v2.1 clients. They renew.",
      "Tokens last 15 min, e.g. for v2.1 clients",
    ],
    ["Dana: Hey Sam! Good to see you! I moved to Lisbon.", "Dana: I moved to Lisbon"],
    ["令牌有效期十五分钟。到期后自动续签。", "令牌有效期十五分钟"],
    ["```sh\nmake release\n```", "make release"],
    ["🎉", "🎉"],
  ])("of %j is %j", (content, title) => {
    expect(enrich(content).title).toBe(title);
  });

  test("is cut at a clause", () => {
    const clause = "The nightly export skips archived accounts on purpose";
    expect(enrich(`${clause} because finance reconciles them by hand.`).title).toBe(`${clause}…`);
  });

  test("is cut at a word when there is no clause", () => {
    expect(enrich("reconciliation ".repeat(9)).title).toMatch(
      /^(reconciliation ){4}reconciliation…$/,
    );
  });

  test("is never cut inside an emoji", () => {
    expect(enrich("👩‍🚀".repeat(40)).title).toBe(`${"👩‍🚀".repeat(15)}…`);
  });
});

describe("summary", () => {
  test("leaves out Markdown marks, fields, bare links and code blocks", () => {
    const content = [
      "# Rollback",
      "Status: current",
      "https://example.com/ticket",
      "Use **one** [script](https://example.com), `undo.sh`.",
      "For example:",
      "```sh\n./undo.sh --now\n```",
      "- Drain the node\n- Watch the graphs",
    ].join("\n\n");
    expect(enrich(content).summary).toBe(
      "Use one script, undo.sh. Drain the node; Watch the graphs",
    );
  });

  test("ends with the last whole sentence that fits", () => {
    const sentence = "The export job copies each finished invoice to cold storage.";
    expect(enrich(`${sentence} `.repeat(9)).summary).toBe(`${sentence} `.repeat(4).trim());
  });
});

describe("tags", () => {
  test("are the first names and the topics, without paths", () => {
    const names = ["Storage Team", "src/db.ts", "DiskFillingUp", "GitHub", "Redis"];
    expect(enrich("The outage began with a deploy.", names).tags).toEqual([
      "storage-team",
      "disk-filling-up",
      "github",
      "incident",
      "deployment",
    ]);
  });

  test("leave out a topic that a long text only touches on", () => {
    const filler = "The export job copies each finished report to cold storage. ".repeat(8);
    expect(enrich(`${filler}A backup follows.`).tags).toEqual([]);
    expect(enrich(`${filler}A backup follows. Backups are kept.`).tags).toEqual(["backup"]);
  });
});

describe("importance", () => {
  test("of an ordinary fact is 0.5", () => {
    expect(enrich("The wiki is rebuilt every hour.").importance).toBe(0.5);
  });

  test.each([
    "The outage lasted an hour.",
    "The signing key leaked.",
    "Never truncate the ledger table.",
    "We decided to drop the mobile site.",
  ])("of %j is high", (content) => {
    expect(enrich(content).importance).toBeGreaterThanOrEqual(0.7);
  });

  test.each([
    "Thanks, sounds good!",
    "Sam: Wow, what a view, Dana!",
    "好的，谢谢！",
    "Oi, tudo bem?",
  ])("of %j is low", (content) => {
    expect(enrich(content).importance).toBeLessThan(0.3);
  });
});

test("any text that isn't blank gets a title, a summary, tags and importance within bounds", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.constantFrom(
      "# ",
      "```",
      "---",
      "Dana: ",
      "outage ",
      "the ",
      "ação",
      ...Array.from("😀中。 .:,`*>|-\n\0"),
    ),
  );
  const texts = fc
    .tuple(fc.array(piece, { maxLength: 12 }), fc.constantFrom(1, 1, 1, 30, 600))
    .map(([pieces, times]) => pieces.join("").repeat(times))
    .filter((text) => text.trim() !== "");
  fc.assert(
    fc.property(texts, fc.array(fc.string({ unit: "grapheme" })), (content, names) => {
      const { title, summary, tags, importance } = enrich(content, names);
      expect(title.trim()).not.toBe("");
      expect(summary.trim()).not.toBe("");
      expect(title.length).toBeLessThanOrEqual(80);
      expect(summary.length).toBeLessThanOrEqual(280);
      expect(`${title} ${summary}`).not.toMatch(/\p{Surrogate}/u);
      expect(tags.length).toBeLessThanOrEqual(5);
      expect(tags).toEqual([...new Set(tags.map((tag) => tag.toLowerCase()))]);
      expect(importance).toBeGreaterThanOrEqual(0);
      expect(importance).toBeLessThanOrEqual(1);
    }),
    { seed: 7, numRuns: 500 },
  );
});
