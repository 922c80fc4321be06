import type { EntityKind } from "../entity-kinds.js";
import { wordSet } from "../../words/lists.js";

/** The noun that ends a name tells its kind: 认证服务, 存储团队. */
export const CHINESE_HEAD_NOUNS: readonly (readonly [EntityKind, ReadonlySet<string>])[] = [
  ["SERVICE", wordSet("服务 服務 系统 系統 数据库 集群 网关 队列 接口")],
  ["TEAM", wordSet("团队 團隊 小组 部门 委员会")],
  ["CONCEPT", wordSet("公司 大学 学院 银行 协会 联盟 博物馆")],
];

export const CHINESE_PLACES = wordSet(`
  中国 美国 英国 法国 德国 日本 韩国 印度 巴西 加拿大 俄罗斯 意大利 西班牙 澳大利亚 新加坡 欧洲 亚洲 非洲
  北京 上海 广州 深圳 杭州 成都 南京 武汉 香港 台北 东京 伦敦 纽约 巴黎
`);

export const CHINESE_FUNCTION_WORDS = wordSet(`
  的 了 和 与 及 或 是 在 由 被 把 将 对 从 到 向 为 给 以 于 有 也 都 就 还 又 而 并 但 等 中 上 下 后 前 时
  这 那 该 其 此 各 每 个 些 种 之 所 我 你 他 她 它 谁 吗 呢 吧 请 要 会 能 已 很 更 最 不 没 未 一 则 让 找
  我们 你们 他们 它们 这个 那个 这些 那些 这种 一个 一种 一些 一家 所有 其他 许多 整个 任何 什么 哪个 哪些
  怎么 如何 如果 因为 所以 但是 以及 并且 而且 或者 已经 目前 现在 今天 昨天 明天 主要 需要 可以 应该 必须
  通过 作为 包括 提供 成为 进行 使用 依赖 负责 调用 联系 通知 重启 部署 升级 检查 迁移 回滚 决定 计划 没有
`);
