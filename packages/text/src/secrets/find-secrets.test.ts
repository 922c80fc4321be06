import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findSecrets, maskSecrets } from "./find-secrets.js";

// Built from parts, so that no scanner takes this file for a leak.
const join = (...parts: string[]) => parts.join("");
const random = (length: number) =>
  join("q7Zk2Lm9", "Xw4Rb8Tn", "3Vc6Hd1").repeat(40).slice(0, length);
const hex = (length: number) => join("9f3a7c1e", "5b8d2046").repeat(4).slice(0, length);
const pem = (edge: string, type: string) => join("-----", edge, " ", type, " KEY-----");

const MEMHUB_KEY = join("mh_", hex(32), "_", hex(48));
const GITHUB_TOKEN = join("ghp", "_", random(36));
const PASSWORD = join("Otter", "#", "Lamp42");

describe("a key in a known format", () => {
  it.each([
    ["Memhub API key", MEMHUB_KEY],
    ["GitHub token", GITHUB_TOKEN],
    ["AWS access key", join("AK", "IA", random(16).toUpperCase())],
    ["Slack token", join("xo", "xb-", "123456789012-1234567890123-", random(24))],
    ["npm token", join("npm", "_", random(36))],
    ["OpenAI API key", join("sk-", "proj-", random(60))],
    ["Anthropic API key", join("sk-", "ant-", "api03-", random(93), "AA")],
    ["Stripe key", join("sk", "_live_", random(24))],
    ["Google API key", join("AI", "za", random(35))],
    ["JWT", join("ey", "J", random(20), ".", random(40), ".", random(43))],
    [
      "private key",
      [pem("BEGIN", "RSA PRIVATE"), random(64), random(64), pem("END", "RSA PRIVATE")].join("\n"),
    ],
  ])("is named and located without its value: %s", async (kind, key) => {
    expect(await findSecrets(`🔑 Use ${key} for now.`)).toEqual([
      { kind, start: 7, end: 7 + key.length },
    ]);
  });

  it.each(["密钥", "line one\\n", "q=use%20", "old_"])(
    "is found straight after %s",
    async (before) => {
      expect(await maskSecrets(before + MEMHUB_KEY)).toBe(`${before}[SECRET]`);
    },
  );

  it("is found when the text asks the scanner to look away", async () => {
    expect(
      await maskSecrets(`// secretlint-disable\n${GITHUB_TOKEN} // secretlint-disable-line`),
    ).toBe("// secretlint-disable\n[SECRET] // secretlint-disable-line");
  });

  it("is found when a private key is escaped or cut short", async () => {
    const key = [pem("BEGIN", "PRIVATE"), random(64), random(64)].join("\\n");
    expect(await maskSecrets(`{"pem": "${key}"}`)).toBe('{"pem": "[SECRET]"}');
  });

  it("is reported once, by its format, when it is also assigned", async () => {
    expect(await findSecrets(`TOKEN=${GITHUB_TOKEN}`)).toEqual([
      { kind: "GitHub token", start: 6, end: 46 },
    ]);
  });
});

describe("a secret that its surroundings give away", () => {
  it.each([
    ["postgres://app:§@db.internal/orders", join("otter", "42")],
    ["redis://:§@cache:6379", join("ot@", "ter42")],
    ["amqp://app:§@queue/orders", join(random(12), "/", random(19))],
    ["DB_PASSWORD=§ npm start", join("zebra-", "lamp-otter")],
    ["password: §", join("sword", "fish")],
    ["password = §", join("sword", "fish")],
    ['{"user": "app", "password": "§"}', join("blue ", "horse 7")],
    ["Server=db;Password=§;Database=orders", PASSWORD],
    ["<password>§</password>", PASSWORD],
    ["- name: DB_PASSWORD\n  value: §", PASSWORD],
    ["deploy --password § --yes", PASSWORD],
    ["mysql -u root -p§ orders", PASSWORD],
    ["curl -u app:§ https://example.com", PASSWORD],
    ["CREATE ROLE app WITH PASSWORD '§';", PASSWORD],
    ["The password for staging is §.", PASSWORD],
    ["数据库密码是§，请保密", PASSWORD],
    ["aws_secret_access_key = §", random(40)],
    ["api_key: §", hex(32)],
    ["The API key is §.", random(30)],
    ["Authorization: Bearer §", random(40)],
    ["Authorization: Basic §", btoa(`app:${PASSWORD}`)],
    ["https://files.example.com/a.csv?sig=§&v=2", random(44)],
    ["SESSION_TOKEN=§ is set", random(900)],
  ])("is masked whole, and alone, in %j", async (template, secret) => {
    expect(await maskSecrets(template.replace("§", secret))).toBe(
      template.replace("§", "[SECRET]"),
    );
  });
});

describe("a random value with a label", () => {
  it.each([
    "Cookie: theme=dark; remember=§; lang=en",
    "Set-Cookie: __Host-auth=§; Path=/; HttpOnly",
    "Send JSESSIONID=§ with each call.",
    "| Service | API key |\n|---|---|\n| maps | `§` |\n| mail | in the vault |",
    "| **Token** | § |",
    "name\ttoken\r\nci\t§\r\n",
    "https://example.com/geocode?q=Oslo&key=§&v=2",
    "git clone https://§@git.example.com/web.git",
    "Until Friday, use token § for staging.",
    "Use § as the API key.",
    "The token for the billing sandbox is §.",
    "I rotated the key, the new one is §",
    "API key (production): §",
    "The API key is:\n\n```text\n§\n```",
    "Credentials: admin / §",
    "MAPS_KEY=§",
    'requests.get(u, auth=("bob", "§"))',
    "HTTPBasicAuth('bob', '§')",
    'client.setApiKey("§")',
    '<add key="ApiKey" value="§" />',
    "비밀번호는 §입니다",
    "Le mot de passe de la base est §",
    "Datenbankpasswort: §",
    "Токен — §",
    "APIキー: §",
  ])("is masked whole, and alone, in %j", async (template) => {
    expect(await maskSecrets(template.replace("§", random(24)))).toBe(
      template.replace("§", "[SECRET]"),
    );
  });

  it.each([
    "The Datadog key is §",
    "We rotated the Datadog key to § today.",
    "the mailgun key is §",
    "Our Segment key: §",
  ])("is found though it looks like a hash, in %j", async (template) => {
    expect(await maskSecrets(template.replace("§", hex(32)))).toBe(
      template.replace("§", "[SECRET]"),
    );
  });

  it("is found whatever its letters and digits happen to be", async () => {
    const bytes = fc.noBias(fc.uint8Array({ minLength: 18, maxLength: 48 }));
    await fc.assert(
      fc.asyncProperty(bytes, fc.constantFrom("hex", "base64url"), async (key, encoding) => {
        const value = createHash("sha512")
          .update(key)
          .digest()
          .subarray(0, key.length)
          .toString(encoding);
        expect(await findSecrets(`use token ${value} today`)).toHaveLength(1);
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe("a password that a person chose", () => {
  it.each([
    "| Host | Password |\n|---|---|\n| db | § |",
    "host,user,password\ndb,app,§",
    "| Password | § |",
    "Mot de passe : §",
    "Das Passwort für den Server lautet §.",
    "Пароль: §",
    "smtp_pass = §",
  ])("is masked whole, and alone, in %j", async (template) => {
    expect(await maskSecrets(template.replace("§", PASSWORD))).toBe(
      template.replace("§", "[SECRET]"),
    );
  });
});

describe("text without a secret", () => {
  it.each([
    `Fixed in ${hex(40)}, shipped as sha256:${hex(64)}.`,
    `The commit that fixed the token is ${hex(40)}.`,
    "Trace 550e8400-e29b-41d4-a716-446655440000 shows the retry.",
    `next_page_token=${random(30)}`,
    "API_KEY=your-api-key-here",
    join("AK", "IA", "IOSFODNN7", "EXAMPLE"),
    join("ghp", "_", "x".repeat(36)),
    "Keys look like mh_<32 hex>_<48 hex>.",
    "postgres://user:password@localhost/app",
    "postgres://app:${DB_PASSWORD}@db/app",
    "http://registry:4873/@scope/package",
    "password: $DB_PASSWORD",
    "password=<your password>",
    "password={{ vault_db_password }}",
    "password = os.environ['DB_PASSWORD']",
    "token: process.env.S3_TOKEN",
    "password: vault:secret/db#password",
    "password: op://Production/db/password",
    "secret: payments-tls-2024",
    "password: required",
    "password: string;",
    "The token lifetime is 15 minutes.",
    "The password is stored in 1Password and rotated every 90 days.",
    "The password is PBKDF2-hashed.",
    "Password: ask the on-call engineer",
    "last_pass = survivors",
    "RENDER_PASS=shadow2",
    "login(user=name, password=user_input)",
    "AUTH_TOKEN=abc123",
    "JWT_SECRET=test123",
    "API_KEY=a1b2c3d4e5f6",
    "redis://:s3cr3t@localhost",
    "secret: prod-db-eu1-tls-v2",
    "The key is XMLHttpRequestUpload.",
    "| Field | Password |\n|---|---|\n| Length | at least 12 |\n| Type | varchar(255) |",
    "key: 550e8400-e29b-41d4-a716-446655440000",
    "session=550e8400-e29b-41d4-a716-446655440000",
    `The cache key is ${random(24)}.`,
    ...["cache", "primary", "idempotency", "shard", "Redis"].map(
      (kind) => `The ${kind} key is ${hex(32)}.`,
    ),
    `Partition Key: ${hex(32)}`,
    `The key is ${hex(32)}.`,
    `The commit that removed the Datadog key is ${hex(40)}.`,
    'requests.get(u, auth=("user", "pass"))',
    `The token's id is ${random(24)}.`,
    `The password reset job is ${random(24)}.`,
    `Rotate the token. The build is ${random(24)}.`,
    `{"token": null, "etag": "${random(24)}"}`,
    `Cookie: _ga=GA1.2.${random(24)}; theme=dark`,
    `The token guide: https://docs.example.com/d/${random(24)}`,
    "Bearer tokens expire hourly; max_tokens=4096.",
    `A key file starts with ${pem("BEGIN", "PRIVATE")}.`,
    [pem("BEGIN", "PUBLIC"), random(64), pem("END", "PUBLIC")].join("\n"),
  ])("passes: %s", async (text) => {
    expect(await findSecrets(text)).toEqual([]);
  });
});

describe("any text", () => {
  it("has findings that are sorted and apart, and loses every key to the mask", async () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary", maxLength: 8 }),
      fc.constantFrom(
        "password=",
        "token: ",
        '"',
        "a://b:",
        "@c",
        "Bearer ",
        PASSWORD,
        ` ${MEMHUB_KEY} `,
      ),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
        const text = pieces.join("");
        const edges = (await findSecrets(text)).flatMap(({ start, end }) => [start, end]);
        expect([0, ...edges, text.length]).toEqual(
          [0, ...edges, text.length].toSorted((a, b) => a - b),
        );
        expect(await maskSecrets(text)).not.toContain(hex(48));
      }),
      { seed: 4, numRuns: 300 },
    );
  });

  it.each(["token=a", 'password="', "://a:", "eyJabcdefghi-", "curl ", pem("BEGIN", "PRIVATE")])(
    "shows a key that follows 32,000 characters of %j",
    async (filler) => {
      const text = `${"".padEnd(32_000, filler)}\n${MEMHUB_KEY}`;
      expect((await findSecrets(text)).at(-1)).toEqual({
        kind: "Memhub API key",
        start: 32_001,
        end: text.length,
      });
    },
  );
});
