import { describe, expect, it } from "vitest";
import { compareClaims } from "./compare-claims.js";

const verdict = (earlier: string, later: string, similarity: number | null = 0.85) =>
  compareClaims(earlier, later, similarity)?.verdict ?? null;

const UPDATES = [
  ["another duration", "Invite links expire after 2 days.", "Invite links expire after 6 hours."],
  ["another count", "mailroom runs 3 replicas.", "mailroom runs 5 replicas."],
  ["another port", "The relay listens on port 2525.", "The relay listens on port 587."],
  ["another version", "The importer runs on Ruby 3.1.", "The importer runs on Ruby 3.10."],
  ["another required version", "The viewer requires Java 11.", "The viewer requires Java 17."],
  ["another setting", "Max connections: 20", "Max connections: 80"],
  [
    "another day",
    "The retrospective meeting is on Monday.",
    "The retrospective meeting is on Friday.",
  ],
  ["another attribute", "Our DNS provider is Gandi.", "Our DNS provider is Cloudflare."],
  [
    "another command",
    "Rebuild the atlas with `make atlas`.",
    "Rebuild the atlas with `just atlas`.",
  ],
  [
    "another owner",
    "The kiosk is owned by the Retail team.",
    "The kiosk is owned by the Devices team.",
  ],
  ["another role holder", "Ximena is the owner of the kiosk.", "Bogdan is the owner of the kiosk."],
  ["a negation", "The kiosk accepts cash.", "The kiosk no longer accepts cash."],
  ["an opposite", "Tracing is enabled for the relay.", "Tracing is disabled for the relay."],
  ["a new choice", "The importer runs on Heroku.", "The importer now runs on Fly."],
  ["a named old value", "The wiki runs on Apache.", "We moved the wiki from Apache to Caddy."],
  ["a raised limit", "The attachment limit is 5 MB.", "The attachment limit was raised to 20 MB."],
  ["a value in Chinese", "图片服务的缓存时间是5分钟。", "图片服务的缓存时间是20分钟。"],
  ["a negation in Portuguese", "A loja aceita cheques.", "A loja não aceita mais cheques."],
];

describe("compareClaims", () => {
  it.each(UPDATES)("retires for %s, with or without a similarity", (_, earlier, later) => {
    expect(verdict(earlier, later)).toBe("update");
    expect(verdict(earlier, later, null)).toBe("update");
  });

  it.each([
    [
      "a value in other words",
      "Invite links expire after 2 days.",
      "An invite link is good for 6 hours.",
    ],
    [
      "a change in other words",
      "mailroom sends through Postfix.",
      "mailroom switched to Exim last week.",
    ],
    ["a verb that may take several objects", "mailroom uses Redis.", "mailroom uses Kafka."],
    ["a place that may lie in the other", "Ximena lives in Chile.", "Ximena lives in Santiago."],
    ["a speaker who may be someone else", "My desk budget is $300.", "My desk budget is $500."],
    ["a reading of one day", "Today the queue holds 40 jobs.", "Today the queue holds 90 jobs."],
    [
      "a threshold in the subject",
      "Gifts over $50 need approval.",
      "Gifts over $80 need approval.",
    ],
    [
      "a move of a part",
      "The exports run on Hadoop.",
      "The audit exports were moved from Hadoop to Trino.",
    ],
    [
      "a move that is only advised",
      "The wiki runs on Apache.",
      "The wiki should be moved from Apache to Caddy.",
    ],
    [
      "one of several sentences",
      "The relay is old. It has 2 disks.",
      "The relay is old. It has 4 disks.",
    ],
    [
      "a subject turned into the value",
      "Ximena signs supplier contracts.",
      "Supplier contracts are signed by Bogdan.",
    ],
    [
      "a permission in other words",
      "Visitors may not film the stage.",
      "Visitors are allowed to film the stage.",
    ],
    ["sizes on offer", "The shop sells 2 GB cards.", "The shop sells 8 GB cards."],
  ])("asks about %s", (_, earlier, later) => {
    expect(verdict(earlier, later)).toBe("doubtful");
  });

  it.each([
    ["the same text", "mailroom runs 3 replicas.", "mailroom runs 3 replicas."],
    ["another subject", "mailroom runs 3 replicas.", "postbox runs 5 replicas."],
    ["another environment", "staging uses port 8080", "production uses port 443"],
    [
      "another attribute",
      "The soft quota of the vault is 5 GB.",
      "The hard quota of the vault is 9 GB.",
    ],
    ["another place", "Postage is $4 in Canada.", "Postage is $9 in Japan."],
    ["another list item", "The viewer supports PNG.", "The viewer supports WebP."],
    [
      "two things ruled out",
      "The kiosk doesn't accept cash.",
      "The kiosk doesn't accept vouchers.",
    ],
    ["an addition", "The relay listens on port 25.", "The relay also listens on port 587."],
    ["a refinement", "The importer runs on Ruby 3.", "The importer runs on Ruby 3.2."],
    ["other units", "Invite links expire after 2 days.", "Invite links expire after 48 hours."],
    ["a repeated event", "The import took 4 minutes.", "The import took 11 minutes."],
    ["a question", "mailroom runs 3 replicas.", "mailroom runs 5 replicas?"],
    ["a hedge", "mailroom runs 3 replicas.", "Maybe mailroom runs 5 replicas."],
    ["a plan", "The wiki runs on Apache.", "We plan to move the wiki from Apache to Caddy."],
    [
      "another condition",
      "Alert the desk when the door is locked.",
      "Alert the desk when the door is not locked.",
    ],
    ["an unknown subject", "It lasts 5 minutes.", "It lasts 9 minutes."],
    ["conversation", "Ximena: I have 2 cats!", "Ximena: I have 3 cats!"],
  ])("leaves %s alone", (_, earlier, later) => {
    expect(verdict(earlier, later, 0.99)).toBeNull();
  });

  it.each([
    "host web-N has 4 cores",
    "ticket N is closed",
    "ticket: N is closed",
    "note N about caching",
    "Agent notes N about caching",
    "Fact N: the cache is warm.",
    "The cache is warm (entry N).",
    "The fan is noisy in rack N.",
    "The window is stuck in flat ND.",
    "Snapshots are enabled on dbN.",
    "The crawler stores finding N about the site.",
    "The order number is N.",
    "Reopen case N.",
    "工单N已关闭。",
    "O pedido N está pago.",
  ])("never retires for another identifier in %j", (template) => {
    const texts = ["1", "2", "13", "101", "2024"].map((id) => template.replace("N", id));
    const verdicts = texts.flatMap((earlier) =>
      texts.map((later) => verdict(earlier, later, 0.99)),
    );
    expect(verdicts).not.toContain("update");
  });

  it("lets similarity raise a doubt but not decide an update", () => {
    const [earlier, later] = [
      "mailroom keeps drafts for 9 days.",
      "mailroom purges unsent items after 2 weeks.",
    ];
    expect(verdict(earlier, later, 0.45)).toBeNull();
    expect(verdict(earlier, later, 1)).toBe("doubtful");
  });

  it("gives reasons that hold nothing of either text", () => {
    const reasons = UPDATES.map(
      ([, earlier = "", later = ""]) => compareClaims(earlier, later, null)?.reason,
    );
    expect(new Set(reasons)).toEqual(
      new Set([
        "The same statement with another value.",
        "The opposite statement about the same subject.",
        "The later memory says that the earlier value was replaced.",
      ]),
    );
  });

  it("dismisses a long text, whose other claims still hold", () => {
    const background = "The relay is old and slow. ".repeat(10_000);
    expect(verdict(`${background}It has 2 disks.`, `${background}It has 4 disks.`)).toBeNull();
  });

  it.each(["", " \n", "...", "`", "\u0000\ud800", "🙂"])("finds no claim in %j", (text) => {
    expect(verdict(text, "mailroom runs 3 replicas.")).toBeNull();
    expect(verdict("mailroom runs 3 replicas.", text)).toBeNull();
    expect(verdict(text, text)).toBeNull();
  });
});
