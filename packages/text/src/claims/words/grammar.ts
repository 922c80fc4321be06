import { words } from "./lists.js";

export const ARTICLES: ReadonlySet<string> = words(
  `a an the its their our o os um uma el la los las le les der die das 的`,
);

export const INDEFINITES: ReadonlySet<string> = words(
  `a an one some another several many few other 一个 某些 有些`,
);

export const PREPOSITIONS: ReadonlySet<string> = words(`
  about above across after against as at before behind below between by during for from in inside into
  of on onto over per since through to under until using via with within without
  com da das de del dos em en na nas nos para pela pelo por con dans pour sur avec auf für im mit nach
  von 在 于 由 从 到 给 对`);

export const SUBORDINATORS: ReadonlySet<string> = words(`
  if when whenever unless because while where which who that once although though so but 如果 当`);

export const COPULAS: ReadonlySet<string> = words(
  `is are am was were be been : = é são está estão es son est sont ist sind 是 为`,
);

export const MODALS: ReadonlySet<string> = words(`can must should will shall would`);

export const AUXILIARIES: ReadonlySet<string> = new Set([
  ...COPULAS,
  ...MODALS,
  ...words(`has have had do does did`),
]);

export const NEGATIONS: ReadonlySet<string> = words(
  `not no never none nobody não nunca nicht kein keine pas 不 没 没有 不再 未`,
);

/** Stand for something outside the text, so the subject is unknown. */
export const POINTERS: ReadonlySet<string> = words(
  `it this that these those they he she there here your his her 它 他 她 这`,
);

export const PERSONAL_PRONOUNS: ReadonlySet<string> = words(`you i me my mine we us 我 我们`);

/** Date a claim or stress it, without changing what it says. */
export const FILLERS: ReadonlySet<string> = words(`
  now currently presently nowadays henceforth anymore longer actually officially still please
  do does agora ahora maintenant jetzt 现在 目前 已 已经 了`);

export const FUNCTION_WORDS: ReadonlySet<string> = new Set([
  ...ARTICLES,
  ...PREPOSITIONS,
  ...SUBORDINATORS,
  ...AUXILIARIES,
  ...NEGATIONS,
  ...POINTERS,
  ...PERSONAL_PRONOUNS,
  ...FILLERS,
  ...words(
    `and or all any each every than then up down out off back just only very being e y et und 和`,
  ),
]);

/** Open a memory without being part of its claim, as in "Decision: …". */
export const HEADINGS: ReadonlySet<string> = words(
  `note update correction decision fact fyi reminder important rule policy`,
);
