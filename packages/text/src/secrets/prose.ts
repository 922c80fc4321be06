import type { SecretFinding } from "./finding.js";
import { endOf, readValue } from "./read-value.js";
import { isLiteral, looksGenerated, looksLikePassword } from "./secret-values.js";

const PASSWORD = /\b(?:pass(?:word|phrase|code)|passwort|senha|contraseña|mot de passe)/;
const TOKEN = /\b(?:(?:api|access|secret|signing|encryption|license) key|token|secret)/;
// In "the commit that fixed the token is …" the value is the commit's.
const IS_SUBJECT = /(?<!\b(?:commit|fix|hash|digest|checksum|fingerprint|id)\b[^.\n]{0,40})/;
const OWNER = / (?:for|of|to|on|do|da|de)(?: [\w@.'-]{1,40}){1,4}?/;
const VERB =
  / (?:is|was|to|(?:is|was|has been) (?:now|still|(?:set|reset|changed) to)|(?:reset|changed) to|ist|lautet|é|es|est):? |[:：] ?/;

const STATEMENTS: [kind: string, lead: RegExp][] = [
  [
    "password",
    new RegExp(
      `${PASSWORD.source}(?=(?<gap>(?:${OWNER.source})?(?:${VERB.source})(?!now |still |(?:set|reset|changed) to)))`,
      "gi",
    ),
  ],
  ["password", /\b(?:with|using|and|use) (?:the )?password(?=(?<gap> ))/gi],
  [
    "password",
    /(?:密码|密碼|口令|パスワード)(?=(?<gap> ?(?:改为|改成|设置为|[是为為は:：=])[:：]? ?))/g,
  ],
  [
    "access token",
    new RegExp(
      `${TOKEN.source}${IS_SUBJECT.source}(?=(?<gap>(?:${OWNER.source})? is(?: now)?:? |(?<=key): ))`,
      "gi",
    ),
  ],
  ["access token", /(?:密钥|令牌)(?=(?<gap> ?[是为:：=][:：]? ?))/g],
];

/** Secrets that a sentence gives away, as in "the password for staging is …". */
export function findSecretsInProse(text: string): SecretFinding[] {
  const findings: SecretFinding[] = [];
  for (const [kind, lead] of STATEMENTS) {
    let covered = 0;
    for (const match of text.matchAll(lead)) {
      if (match.index < covered) continue;
      const gap = match.groups?.gap ?? "";
      const value = readValue(text, match.index + match[0].length + gap.length);
      const isQuotedWord = value.quoted && /^\S+$/.test(value.text) && !/ to $|^ $/.test(gap);
      const isSecret =
        kind === "password"
          ? (isQuotedWord ? isLiteral : looksLikePassword)(value.text)
          : looksGenerated(value.text);
      if (isSecret) {
        covered = endOf(value, text);
        findings.push({ kind, start: value.start, end: covered });
      }
    }
  }
  return findings;
}
