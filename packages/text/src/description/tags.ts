import { entityKey } from "../names/entity-key.js";
import { cues } from "../words/lists.js";
import type { Outline } from "./outline.js";

export const INCIDENT: RegExp =
  cues(`(?<!without )incidents?, outages?, post-?mortems?, sev-?[0-2], data loss,
  (?:went|was|were) down, root cause, incidente, fora do ar, 故障, 事故, 宕机`);

export const SECURITY: RegExp = cues(`security, vulnerabilit(?:y|ies), cve-\\d+, breach(?:ed)?,
  credentials?, passwords?, (?:api|signing|private|access|ssh) keys?, secrets, phishing, encrypt(?:ed|ion),
  mfa, 2fa, tls, segurança, senhas?, vulnerabilidades?, 漏洞, 密钥, 密码`);

/** Tags that group memories which name different things, the most telling first. */
const TOPICS: ReadonlyMap<string, RegExp> = new Map([
  ["incident", INCIDENT],
  ["security", SECURITY],
  ["on-call", cues("on-?call, paged, pager, escalat(?:e|ion), plantão, 值班")],
  ["rollback", cues("roll(?:s|ed|ing)? ?backs?, 回滚")],
  ["deployment", cues("(?:re)?deploy(?:s|ed|ing|ments?)?, roll-?outs?, canary, 部署, 上线")],
  ["migration", cues("migrations?, migrat(?:ed?|ing), migração, 迁移")],
  ["backup", cues("backups?, 备份")],
  ["ownership", cues("owns, owned by, maintained by, maintainers?, 负责人")],
  ["monitoring", cues("alerts?, alerting, monitoring, metrics, dashboards?, métricas, 监控, 告警")],
  ["performance", cues("latency, throughput, p9[059], slow quer(?:y|ies), latência, 延迟")],
  [
    "limits",
    cues("(?:rate|memory|cpu|size) limits?, quotas?, time-?outs?, cota, 上限, 超时, 限流"),
  ],
  ["database", cues("databases?, sql, bancos? de dados, 数据库")],
  ["networking", cues("dns, load balancers?, firewalls?, ingress, vpn, ports? \\d+, 端口")],
  ["testing", cues("(?:unit|integration|e2e|flaky|load) tests?, test suites?, 单元测试")],
  ["code-review", cues("code reviews?, pull requests?, prs?, 代码评审")],
  ["billing", cues("billing, invoices?, refunds?, pricing, faturas?, 发票, 退款")],
  ["compliance", cues("gdpr, hipaa, soc ?2, pci, lgpd, compliance, 合规")],
]);

const MAX_TAGS = 5;
const MAX_TOPICS = 2;
// In a longer text, a topic that comes up once is only touched on.
const SHORT_TEXT_LENGTH = 400;
// Paths, constants, flags and long phrases are too particular to group memories by.
const TAG = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}+#-]{1,31}$/u;

export function chooseTags(outline: Outline, entityNames: readonly string[]): string[] {
  if (outline.isSmallTalk) return [];
  const topics = topicsOf(outline.opening);
  const names = entityNames.map(asTag).filter((tag) => TAG.test(tag));
  const tags = [...names.slice(0, MAX_TAGS - topics.length), ...topics];
  return [...new Map(tags.map((tag) => [entityKey(tag), tag])).values()];
}

function topicsOf(text: string): string[] {
  const needed = text.length > SHORT_TEXT_LENGTH ? 2 : 1;
  return [...TOPICS]
    .filter(([, cue]) => text.split(cue, needed + 1).length > needed)
    .map(([topic]) => topic)
    .slice(0, MAX_TOPICS);
}

function asTag(name: string): string {
  // Three humps make a phrase, `DiskFillingUp`; two make a brand, `GitHub`.
  const words = name.trim().split(/(?<=[a-z])(?=[A-Z])/);
  return words
    .join(words.length > 2 ? "-" : "")
    .toLowerCase()
    .replace(/^[#@]|\.(?=js$)/g, "")
    .replace(/\s+/g, "-");
}
