import { phrases } from "./lists.js";

/**
 * Circumstances that a claim can be limited to. Each string lists the spellings of one member, and
 * claims about different members of a family are both true.
 */
const FAMILIES = [
  [
    "production, prod, produção, producción, 生产环境, 线上",
    "staging, pre-?prod, homologação, 预发",
    "dev, development, desenvolvimento, 开发环境",
    "test environment, qa, uat, 测试环境",
    "sandbox, 沙箱",
    "locally, laptops?",
    "in ci",
  ],
  ["(?:on|for) linux", "(?:on|for) windows", "(?:on|for) mac(?:os)?"],
  ["ios, iphone", "android"],
  ["mobile", "desktop"],
  ["internal", "external"],
  ["inbound, incoming, ingress", "outbound, outgoing, egress"],
  ["weekdays?", "weekends?"],
  ["minimum, min, at least, 最小, 最少, 下限", "maximum, max, at most, 最大, 最多, 上限"],
  ["free, 免费", "paid, 付费", "pro", "premium", "enterprise, 企业版"],
];

export const SETTING_FAMILIES: readonly (readonly RegExp[])[] = FAMILIES.map((members) =>
  members.map((member) => phrases(member)),
);
