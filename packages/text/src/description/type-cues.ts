import { cues } from "../words/lists.js";

const DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH =
  "(?:january|february|march|april|may|june|july|august|september|october|november|december)";
const PERIOD = "(?:week(?:end)?|month|quarter|year|sprint|summer|winter|spring|autumn|fall)";

/** A heading or a label, as in "Decision: ...", by which the writer gives the type. */
export const LABELS = {
  DECISION: cues("decision, decided, agreed, adr, decisão, 决定, 决策"),
  TASK: cues("to-?do, fixme, task, action items?, reminder, follow-ups?, tarefa, 待办"),
  PLAN: cues("plan, roadmap, next steps, proposal, plano, 计划"),
  PREFERENCE: cues("preferences?, preferências?, 偏好"),
  EPISODE: cues(`post-?mortem, incident(?! response), outages?, timeline, retro(?:spective)?,
    meeting notes, 复盘`),
  ACTION: cues("^done, actions? taken"),
} as const;

export const DECIDED: RegExp =
  cues(`decided, chose, (?:have|has|was|were|'ve) chosen, opted, settled on,
  agreed (?:to|on|that), (?:we|team) (?:agreed|picked|selected|adopted|rejected), ruled out, voted,
  (?:going|went|go) with, sticking with, standardi[sz](?:ed|ing) on, decision (?:is|was), (?:the|a) decision to,
  approved (?:the|[a-z]+ing), concluded that, signed off on, from now on, going forward, decid(?:imos|iu|iram|ido), opt(?:amos|ou),
  escolhe(?:mos|u), 决定, 选定, 敲定`);

export const PREFERRED: RegExp =
  cues(`prefer(?:s|red|ence)?, (?:would|'d) rather, favou?r(?:s|ites?),
  likes, dislikes?, loves, hates, enjoys, (?:i|we|they) (?:really |don't |do not )?(?:like|love|hate|enjoy)(?! (?:it|that|how|your?)\\b),
  (?:doesn't|does not) (?:like|want), can't stand, fan of, wants(?! to (?!be|see|get|receive)),
  ^use .+ (?:instead of|rather than), prefer(?:e|em|imos), prefiro, gosta de, 喜欢, 偏好, 更倾向`);

export const ASSIGNED: RegExp = cues(`(?:i|we|someone|somebody) (?:still )?(?:needs?|ha(?:ve|s)) to,
  still (?:needs?|ha(?:ve|s) to), ^needs? to, remember to, don't forget, remind (?:me|us), assigned to,
  is due, ^please, ^(?:can|could) (?:you|someone), follow up, precis(?:o|amos), lembrar de, 记得, 还需要`);

export const OBLIGED: RegExp = cues(
  "needs? to, needs, ha(?:ve|s) to, must, should, to, precisa, 需要, 请",
);

export const DEADLINE: RegExp =
  cues(`(?:by|before|until) (?:the )?(?:${DAY}|${MONTH}|end of|eo[dwq]|noon|next|\\d+(?:st|nd|rd|th| ${MONTH})|\\d{4}-),
  today, tonight, tomorrow, asap, (?:this|next) (?:${PERIOD}|${DAY}), até (?:amanhã|sexta|o fim), 之前, [一二三四五天底]前`);

export const INTENDED: RegExp =
  cues(`plan(?:s|ning)? (?:to|on), plan (?:is|for), goal (?:.+ )?is to, thinking (?:of|about) [a-z]+ing, (?:is|are) planned,
  (?:intends?|aims?|aiming|hoping) to, (?:am|is|are|'m|'re) going to, gonna, (?:we|i)(?: will|'ll), roadmap,
  (?:is|are) (?:scheduled|slated) (?:for|to be), ^first.+ then, ^phase (?:1|one), planej(?:amos|a), pretende(?:mos)?,
  vamos, 计划, 打算`);

export const WILL: RegExp = cues("will, (?:is|are|'re|'m) [a-z]+ing, vai, 将");

export const LATER: RegExp =
  cues(`next (?:${PERIOD}|${DAY}), tomorrow, (?:in|by|during) (?:q[1-4]|h[12]|${MONTH}),
  later this, on ${DAY}, then, próxim[oa], 下(?:周|个月|季度), 明年`);

export const EARLIER: RegExp =
  cues(`yesterday, last (?:night|${PERIOD}|${DAY}), ago, recently, this morning,
  (?:on|in|between) (?:${DAY}|(?:\\d+ )?${MONTH}), \\d{4}-\\d\\d-\\d\\d, at \\d\\d?:\\d\\d, during, for \\d+ (?:minutes|hours)`);

export const HAPPENED: RegExp =
  cues(`(?:was|were) (?:down|unavailable|unreachable), ontem, ficou, caiu,
  falhou, ocorreu, aconteceu, 昨天, 昨晚, 上周, 发生了, 宕机了?`);

export const CARRIED_OUT: RegExp = cues(`^(?:eu )?[a-zç]{3,}ei, ^fiz, ^(?:我们?)?已经?,
  ^(?:我们?)?(?:重启|部署|回滚|升级|修复|合并|删除)了`);

/** What an agent does at work, as against what happens to it. */
export const WORK_DONE: RegExp =
  cues(`added, applied, archived, blocked, built, bumped, cancell?ed, changed,
  cleaned, cleared, closed, configured, created, deleted, (?:re)?deployed, disabled, drained, emailed, enabled,
  escalated, filed, fixed, flushed, granted, implemented, increased, installed, issued, lowered, merged,
  migrated, opened, patched, posted, published, purged, pushed, raised, (?:re)?ran, rebuilt, reduced,
  refactored, refunded, released, removed, renamed, renewed, replaced, restarted, restored, reverted,
  revoked, rolled, rotated, scaled, sent, shipped, submitted, switched, updated, upgraded, uploaded, (?:re)?wrote`);
