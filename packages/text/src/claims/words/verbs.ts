import { stems, words } from "./lists.js";

/** Take any number of objects, so another object adds to a list. */
export const LIST_VERBS: ReadonlySet<string> = stems(`
  accept access allow attend call check collect consume contain cover debug depend emit enjoy export
  expose handle has have help import include inspect integrate investigate know like list log look love
  monitor need offer play produce provide publish read require return review see sell serve ship show speak
  subscribe support talk track verify view visit watch write 支持 依赖 包含 包括 提供 调用 喜欢
  open suporta depende soporta aceita gosta fala`);

/** The same, after "is". */
export const LIST_COMPLEMENTS: ReadonlySet<string> = words(`
  allergic available called compatible exposed included integrated interested monitored sold supported used`);

/** Take lists too, but give one number for each thing: "has 4 cores". */
export const QUOTA_VERBS: ReadonlySet<string> = stems(`has have allow need require can open`);

/** Take one value at a time, with the preposition that introduces it. */
export const SINGLE_VALUED: readonly string[] = [
  "owned by",
  "maintained by",
  "managed by",
  "led by",
  "reports to",
  "defaults to",
  "set to",
  "pinned to",
  "written in",
  "lives in",
  "based in",
  "headquartered in",
  "due on",
  "mora em",
];

/** The subject holds a role, and the object is what the claim is about. */
export const HOLDING_VERBS: ReadonlySet<string> = stems(`own maintain manage lead head chair`);

/** Followed by a name and a number, these give the one version in use. */
export const PLATFORM_VERBS: ReadonlySet<string> = stems(
  `run use require target built pinned written based roda usa 使用`,
);

export const PREFERENCES: ReadonlySet<string> = stems(
  `prefer preference want favourite favorite prefere preferem 希望 偏好`,
);

export const IMPERATIVES: ReadonlySet<string> = words(`
  add always ask avoid call check configure connect contact create delete deploy find get install keep
  look make never open page prefer put reach remove restart roll rotate run see send set start stop use
  write`);

export const IRREGULAR_PAST: ReadonlySet<string> = words(`
  was were had did ate became began bought broke brought built came caught chose drew drove fell felt
  flew forgot found gave got grew heard held kept knew led left lost made met paid ran rose said sat saw
  sent sold spent spoke stood taught thought threw told took went won wrote foi foram fue war 发生 完成`);

/** Common verbs of standing facts in languages whose verbs can't be told by their form. */
export const FOREIGN_STATIVES: ReadonlySet<string> = words(`
  tem têm usa usam roda rodam fica ficam expira expiram mora gosta aceita fala prefere custa dura suporta depende
  tiene tienen utilise hat haben nutzt verwendet läuft
  使用 采用 有 由 支持 依赖 包含 包括 提供 调用 允许 禁止 需要 必须 保留 运行 部署 存放 存储 负责 希望 喜欢 住 住在`);

export const RARELY_NOUNS: ReadonlySet<string> = words(
  `expire go get happen stay last live fail need require use take cost run`,
);

export const RARELY_VERBS: ReadonlySet<string> = words(
  `team service group project account index cluster table queue`,
);
