import { stems } from "./stems.js";

const SCALES = [
  [
    "enabled on active activated ativado ativada 开启 启用 打开",
    "disabled off inactive deactivated 关闭 禁用",
  ],
  [
    "allowed welcome permitted fine ok okay accepted permitido permitida 允许",
    "forbidden blocked banned prohibited denied disallowed rejected refused proibido proibida 禁止",
  ],
  ["required mandatory compulsory must obrigatório 必须", "optional opcional 可选"],
  ["safe", "dangerous risky"],
  ["public", "private"],
  ["open", "closed"],
  ["true yes", "false"],
  ["online", "offline"],
  ["manual manually 手动", "automatic automatically automated 自动"],
  ["sync synchronous", "async asynchronous"],
  ["stateful", "stateless"],
  ["read-only", "writable read-write"],
  ["included", "excluded"],
  ["likes loves", "dislikes hates"],
  ["long detailed verbose", "short brief concise terse"],
  ["dark", "light"],
  ["morning", "afternoon evening"],
  ["large big", "small"],
].map((poles) => poles.map((pole) => stems(pole)));

const NEGATIVE_PREFIX = /^(?:un|non-?|dis|des|in)(?=.{4})/;

/** Whether two stems name opposite states, as `enabl` and `disabl` do. */
export function areOpposites(a: string, b: string): boolean {
  if (a === b) return false;
  if (a.replace(NEGATIVE_PREFIX, "") === b || b.replace(NEGATIVE_PREFIX, "") === a) return true;
  return SCALES.some(
    ([one, other]) => (one?.has(a) && other?.has(b)) || (one?.has(b) && other?.has(a)),
  );
}
