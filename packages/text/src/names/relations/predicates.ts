import type { EntityKind } from "../entity-kinds.js";

export interface Predicate {
  readonly name: string;
  /** What each side probably is, when its name doesn't tell. */
  readonly subject?: EntityKind;
  readonly object?: EntityKind;
  /**
   * Phrases that read subject first, and object first. "is" stands for any present form of "be".
   * One side must be a name rather than a plain noun; after "!", both must be.
   */
  readonly forward: string;
  readonly backward?: string;
}

export const PREDICATES: readonly Predicate[] = [
  {
    name: "depends on",
    subject: "SERVICE",
    object: "SERVICE",
    forward: `depends on, depend on, depends upon, relies on, rely on, is dependent on, !requires,
      !require, !needs, depende de, depende do, depende da`,
    backward: "required by, is dependency of",
  },
  {
    name: "owned by",
    subject: "SERVICE",
    object: "TEAM",
    forward: `owned by, maintained by, managed by, operated by, is run by, belongs to, belong to,
      pertence ao, pertence à, mantido pela, mantido pelo`,
    backward: `owns, !own, maintains, !maintain, manages, is responsible for, is owner of,
      is maintainer of, is in charge of, looks after`,
  },
  {
    name: "uses",
    subject: "SERVICE",
    object: "TOOL",
    forward: `uses, !use, is using, built with, built on, written in, backed by, powered by,
      !usa, !utiliza`,
    backward: "used by",
  },
  {
    name: "runs on",
    subject: "SERVICE",
    forward: `runs on, !run on, runs in, !run in, is running on, is running in, hosted on,
      hosted in, is deployed on, is deployed to, is deployed in, deploys to, !roda no, !roda em`,
    backward: "!hosts",
  },
  {
    name: "calls",
    subject: "SERVICE",
    object: "SERVICE",
    forward: "!calls, talks to, connects to, !queries, integrates with, sends requests to",
    backward: "is called by",
  },
  {
    name: "reads from",
    subject: "SERVICE",
    object: "SERVICE",
    forward: "reads from, consumes from, pulls from, reads * from, consumes * from, !consumes",
    backward: "is read by, is consumed by",
  },
  {
    name: "writes to",
    subject: "SERVICE",
    object: "SERVICE",
    forward: `writes to, publishes to, writes * to, publishes * to, sends * to, stores * in,
      !keeps * in, caches * in`,
  },
  {
    name: "behind",
    subject: "SERVICE",
    object: "SERVICE",
    forward: "sits behind, runs behind, !is behind, fronted by",
    backward: "!fronts, sits in front of",
  },
  { name: "monitored by", forward: "monitored by", backward: "!monitors, !scrapes" },
  {
    name: "on call for",
    subject: "PERSON",
    forward: "on call for, on-call for, oncall for, on call * for, on-call * for",
  },
  {
    name: "member of",
    subject: "PERSON",
    object: "TEAM",
    forward: "is member of, is members of",
  },
  {
    name: "leads",
    subject: "PERSON",
    forward: "!leads, !heads, is lead of, is lead for, is head of, is manager of",
    backward: "led by, headed by",
  },
  { name: "reports to", subject: "PERSON", object: "PERSON", forward: "!reports to, !report to" },
  { name: "works at", subject: "PERSON", forward: "!works at, !work at, !works for, !work for" },
  { name: "works on", subject: "PERSON", forward: "!works on, !work on, !is working on" },
  {
    name: "contact for",
    subject: "PERSON",
    forward: "is contact for, is contact at, is account manager for, is champion at",
  },
  {
    name: "located in",
    object: "PLACE",
    forward: `!based in, !located in, !headquartered in, !lives in, !live in, !mora em`,
  },
  { name: "part of", forward: "!is part of, is component of" },
  {
    name: "replaces",
    forward: "replaces, !replaced, supersedes",
    backward: "replaced by, superseded by",
  },
  { name: "caused by", forward: "!caused by", backward: "!causes, !caused" },
  { name: "prefers", forward: "!prefers, !prefer" },
];

/** These tell of an event whose result still holds, so the past tense doesn't cancel them. */
export const LASTING_PREDICATES: ReadonlySet<string> = new Set(["replaces", "caused by"]);

/** "X's owner is Y" and "the owner of X is Y": the predicate, and whether Y is its subject. */
export const ROLES: ReadonlyMap<string, { predicate: string; holderIsSubject: boolean }> = new Map([
  ["owner", { predicate: "owned by", holderIsSubject: false }],
  ["maintainer", { predicate: "owned by", holderIsSubject: false }],
  ["on-call", { predicate: "on call for", holderIsSubject: true }],
  ["oncall", { predicate: "on call for", holderIsSubject: true }],
  ["lead", { predicate: "leads", holderIsSubject: true }],
  ["contact", { predicate: "contact for", holderIsSubject: true }],
  ["champion", { predicate: "contact for", holderIsSubject: true }],
]);

export const JOB_TITLES = /^(?:ceo|cto|cfo|coo|cio|ciso|vp|founder|director|engineer|manager)$/;

export const CHINESE_PREDICATES: ReadonlyMap<string, { predicate: string; backward: boolean }> =
  new Map([
    ["依赖于", { predicate: "depends on", backward: false }],
    ["依赖", { predicate: "depends on", backward: false }],
    ["依賴", { predicate: "depends on", backward: false }],
    ["使用", { predicate: "uses", backward: false }],
    ["调用", { predicate: "calls", backward: false }],
    ["运行在", { predicate: "runs on", backward: false }],
    ["部署在", { predicate: "runs on", backward: false }],
    ["属于", { predicate: "part of", backward: false }],
    ["位于", { predicate: "located in", backward: false }],
    ["的负责人是", { predicate: "owned by", backward: false }],
    ["负责", { predicate: "owned by", backward: true }],
  ]);
