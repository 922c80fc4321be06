import { phrases } from "./lists.js";

export const QUESTION: RegExp =
  /\?|^(?:should|can|could|is|are|does|will|what|why|how|who) (?!not\b)|吗|要不要|是否/;

export const HEDGE: RegExp = phrases(`
  might, (?:i|we|it) may, may (?:be|have|need|want|get|move|change), could, maybe, perhaps, possibly, probably, apparently,
  reportedly, rumou?r\\w*, seems?, appears?, (?:i|we) (?:think|guess|believe|suspect|heard), not sure,
  unsure, unconfirmed, would(?! rather| prefer| like), what if, suppose, wonder\\w*, talvez, quizás?,
  peut-être, vielleicht, 可能, 也许, 或许, 听说, 据说`);

export const PLAN: RegExp = phrases(`
  plan(?:s|ning)? to, planned, the plan is, going to, intends?, hop(?:e|es|ing) to, wants? to, aims? to,
  propos\\w+, suggest\\w+, consider(?:s|ed|ing)?, discuss\\w+, debating, evaluating, exploring,
  thinking (?:of|about), idea, todo, tbd, undecided, open question, someday, eventually, 
  next (?:week|month|quarter|year|sprint), will (?:be )?(?:mov|migrat|switch|chang|upgrad|replac)\\w+,
  planeja\\w*, pretende\\w*, 计划, 打算, 考虑, 建议, 提议, 讨论`);

export const CHAT: RegExp = phrases(`
  hi, hey, hello, thanks, thank you, wow, lol, haha, yeah, yep, oh, sorry, congrats, 谢谢, 你好`);

export const HISTORY: RegExp = phrases(
  `(?<!(?:is|are|be) )used to, originally, back in, at the time, 曾经, 当时`,
);

export const ADDITION: RegExp = phrases(`
  also, too(?! \\w), as well, in addition, additionally, another, alongside, também, también,
  aussi, auch, 也, 另外, 再次`);

/** Say that one value gave way to another. */
export const REPLACEMENT: RegExp = phrases(`
  (?:mov|migrat|relocat|chang|replac|upgrad|downgrad|renam|rais|increas|decreas|reduc|scal|resiz)ed,
  (?:switch|lower|bump|extend|shorten|lift|shift|transferr|reassign|revert|port|swapp|convert)ed,
  (?:pushed|passed|cut|over|is down|went \\w+) to, passed from, promoted, (?:took|taken) \\S+ place,
  doubled, halved, rescheduled, postponed, rewritten, rewrote, superseded, replaces, succeed(?:s|ed) \\w+ as,
  (?:took|taken|takes) over, handed, cut (?:\\S+ )?over, instead of, (?:up|down) from,
  migr(?:ou|amos|ado|ada), mud(?:ou|amos), pass(?:ou|aram) (?:a|para|d[aeo]), troc(?:ou|amos), assumiu, aument(?:ou|amos), reduzi\\w+, substitu\\w+, cambió,
  迁移, 迁到, 搬到, 变更, 改到, 转交, 降到, 改为, 改成, 改用, 换成, 切换, 调整, 升级, 移交, 接手, 接替, 提高到, 降低到, 延长, 缩短`);

/** Say that things stand otherwise than they did. */
export const NOVELTY: RegExp = phrases(`
  now, no longer, any ?more, these days, going forward, as of, from today, effective, instead, the new,
  rather than, would rather, stopped, dropped, removed, retired, deprecated, decommissioned, discontinued,
  cancell?ed, revoked, shut down, turned (?:on|off), stepped down, has left, left the, quit, resigned, sold, gave up, is gone, became, ha(?:s|ve) become,
  decided, chose, from now on, stop \\w+ing, correction, update:,
  agora, não \\S+ mais, deixou de, ahora, ya no, désormais, maintenant, jetzt, nicht mehr,
  现在, 不再, 今后, 下线, 停用, 取消`);

export const LOG_LINE: RegExp =
  /^\W*(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d|\d\d:\d\d:\d\d|\b(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b[\]:]|^(?:DEBUG|INFO|WARN|ERROR)\b|\w=\S+ \w+=/;
