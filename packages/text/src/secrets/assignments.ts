import { englishWords } from "../english/dictionary.js";
import type { SecretFinding } from "./finding.js";
import { HARMLESS_LABEL } from "./labels.js";
import { isPlaceholder } from "./placeholders.js";
import { endOf, readValue, type Value } from "./read-value.js";
import { isLiteral, looksGenerated, looksLikePassword } from "./values.js";

/** After most words, as in `first_pass`, "pass" is no password. */
const ACCOUNT =
  /db|database|sql|pg|postgres|redis|mongo|mq|smtp|mail|ftp|ldap|vpn|wifi|admin|root|user|auth|login|key|store|ssh|require/;
const PASSWORD = new RegExp(
  `pass(?:word|wd|phrase|code)|pwd|(?<=[a-z][_.-])pw|(?<=(?:${ACCOUNT.source})[_.-]?)pass`,
);
const TOKEN =
  /secret|token|credentials?|(?:api|app|access|account|auth|secret|private|signing|encryption|master|license|subscription)[_-]?key|secret_key_base/;
const OPERATOR =
  /(?:\\?["']|[`*\]]{1,2}|["']\])?[ \t]{0,40}(?::=|=>|=(?!=)|[:：](?!:))(?:\*\*(?= ))?[ \t]{0,40}/;
// Kubernetes and similar manifests give a variable's name and value as separate fields.
const VALUE_FIELD = /["']?,?\s{1,40}["']?value["']?: {0,4}/;

/** The name has to end in the word: `secretName` and `token_ttl` hold no secret. */
const ASSIGNMENT = new RegExp(
  `(?:(?<password>${PASSWORD.source})|${TOKEN.source})` +
    `(?<operator>${OPERATOR.source}|${VALUE_FIELD.source}|>| {1,4})`,
  "gi",
);

/** Secrets given to a name in env files, YAML, JSON, XML, code, query strings and CLI flags. */
export function findAssignedSecrets(text: string): SecretFinding[] {
  const findings: SecretFinding[] = [];
  let covered = 0;
  for (const match of text.matchAll(ASSIGNMENT)) {
    if (match.index < covered) continue;
    const operator = match.groups?.operator ?? "";
    const valueStart = match.index + match[0].length;
    const line = lastLine(text.slice(Math.max(0, match.index - 60), valueStart - operator.length));
    const name = line.split(/[^\w.-]/).at(-1) ?? "";
    if (HARMLESS_LABEL.test(line) || !assigns(name, operator, line)) continue;

    const value = operator === ">" ? readElement(text, valueStart) : readValue(text, valueStart);
    if (!value) continue;
    const isPassword = match.groups?.password !== undefined;
    const certain = isCertainlyAValue(value, { name, operator, line }, text);
    if (isPassword ? isPasswordValue(value, certain) : isTokenValue(value, name, certain)) {
      covered = endOf(value, text);
      findings.push({ kind: kindOf(name, isPassword), start: value.start, end: covered });
    }
  }
  return findings;
}

interface Assignment {
  name: string;
  operator: string;
  /** The line up to the end of the name. */
  line: string;
}

function lastLine(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}

function assigns(name: string, operator: string, line: string): boolean {
  if (operator === ">") return line.endsWith(`<${name}`);
  if (operator.trim() === "") return /^--(?!no-|ask-|with)|^(?:--)?requirepass$/.test(name);
  return true;
}

function readElement(text: string, start: number): Value | undefined {
  const content = /^[^<>\s]+(?=<\/)/.exec(text.slice(start, start + 512))?.[0];
  return content ? { text: content, start, quoted: true } : undefined;
}

/** True when the syntax rules out prose such as "Password: ask the on-call engineer". */
function isCertainlyAValue(
  value: Value,
  { name, operator, line }: Assignment,
  text: string,
): boolean {
  // A quoted sentence is a form's label or message.
  if (value.quoted)
    return !/^[A-Z][a-z]+ [a-z]| pass(?:word|phrase)|[\u0370-\uffff]/.test(value.text);
  if (operator === "=") return true;
  const end = value.start + value.text.length;
  const standsAlone =
    line.replace(/^[\s-]*/, "") === name && /^ *(?:$|[\r\n#])/.test(text.slice(end, end + 9));
  return standsAlone && /^[a-z-]+$/.test(value.text) && !/(?:ed|ing)$/.test(value.text);
}

function isPasswordValue(value: Value, certain: boolean): boolean {
  if (!certain) return !value.quoted && looksLikePassword(value.text);
  return isLiteral(value.text) && (value.quoted || !isIdentifier(value.text));
}

/** In code, a bare value is a variable: `password = answer`, `password=userInput`. */
function isIdentifier(value: string): boolean {
  return (
    /^[a-z]+(?:(?:_[a-z]|[A-Z])[a-z]+){0,2}$/.test(value) &&
    value
      .split(/_|(?=[A-Z])/)
      .every((word) => englishWords("commonest").has(word.toLowerCase()) || isPlaceholder(word))
  );
}

/** People choose the values of variables such as `JWT_SECRET`, so those needn't look random. */
function isTokenValue(value: Value, name: string, certain: boolean): boolean {
  const isChosen = /^[A-Z\d_]*SECRET(?:_KEY)?$|(?:client|jwt|session|webhook)[_-]?[sS]ecret$/.test(
    name,
  );
  return looksGenerated(value.text) || (certain && isChosen && looksLikePassword(value.text));
}

function kindOf(name: string, isPassword: boolean): string {
  if (isPassword) return "password";
  if (/token$/i.test(name)) return "access token";
  return /key$/i.test(name) ? "API key" : "secret value";
}
