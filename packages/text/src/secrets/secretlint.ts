import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import type { SecretFinding } from "./finding.js";
import { isSampleKey } from "./placeholders.js";

/**
 * The secretlint messages that count. Left out: AWS account ids, which aren't secret; its URL
 * and private key rules, which know fewer forms than ours; and the filter that obeys
 * `secretlint-disable`, with which a writer could switch scanning off.
 */
const KIND_BY_MESSAGE: Record<string, string> = {
  ANTHROPIC_API_KEY: "Anthropic API key",
  AWSAccessKeyID: "AWS access key",
  AWSSecretAccessKey: "AWS secret key",
  GITHUB_TOKEN: "GitHub token",
  IncomingWebhook: "Slack webhook",
  LINEAR_API_TOKEN: "Linear API key",
  NPM_ACCESS_TOKEN: "npm token",
  OPENAI_TOKEN: "OpenAI API key",
  OPS_TOKEN: "1Password token",
  SENDGRID_KEY: "SendGrid API key",
  SHOPIFY_KEY: "Shopify token",
  SLACK_TOKEN: "Slack token",
};

const scanners = rules.filter((rule) =>
  Object.keys(rule.messages).some((id) => id in KIND_BY_MESSAGE),
);

/**
 * Runs the rules without secretlint's engine, whose profiler keeps a record of every call for the
 * life of the process.
 */
export async function findWithSecretlint(text: string): Promise<SecretFinding[]> {
  // The rules want a non-letter before a key, and Chinese puts no space there.
  const content = text.replace(/[\u0080-\uffff]/g, " ");
  const findings: SecretFinding[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (id, data) => ({ messageId: String(id), message: "", data }),
    ignore: () => undefined,
    report: ({ message, range }) => {
      const kind = KIND_BY_MESSAGE[message.messageId];
      const [start, end] = locate(content, range, message.data);
      if (kind && !isSampleKey(content.slice(start, end))) findings.push({ kind, start, end });
    },
  };
  // Scanners read nothing of a source but its content and its path, which a memory lacks.
  const source = { content } as SecretLintSourceCode;
  for (const scanner of scanners) {
    await scanner.create(context, { enableIDScanRule: true }).file?.(source);
  }
  return findings;
}

/** The rule for AWS secret keys starts its range at the variable's name, but quotes the key. */
function locate(
  content: string,
  range: readonly [number, number],
  data: { KEY?: string } | undefined,
): readonly [number, number] {
  const key = data?.KEY ?? "";
  const start = key ? content.indexOf(key, range[0]) : -1;
  return start < 0 ? range : [start, start + key.length];
}
