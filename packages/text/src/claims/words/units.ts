import { words } from "./lists.js";

export interface Unit {
  dimension: string;
  size: number;
}

const DAY = 86_400;

const SIZES: Record<string, Record<string, number>> = {
  duration: {
    "ms millisecond milliseconds 毫秒": 0.001,
    "s sec secs second seconds segundo segundos seconde secondes sekunden 秒 秒钟": 1,
    "m min mins minute minutes minuto minutos minuten 分钟 分": 60,
    "h hr hrs hour hours hora horas heure heures stunde stunden 小时 時間": 3600,
    "d day days dia dias día días jour jours tag tage tagen 天": DAY,
    "week weeks semana semanas semaine semaines woche wochen 周 星期": 7 * DAY,
    "month months mês mes meses mois monat monate monaten 个月": 30 * DAY,
    "y year years ano anos año años ans jahr jahre jahren 年": 365 * DAY,
  },
  bytes: {
    "byte bytes": 1,
    "kb kib ki kilobyte kilobytes": 2 ** 10,
    "mb mib mi megabyte megabytes": 2 ** 20,
    "gb gib gi gigabyte gigabytes": 2 ** 30,
    "tb tib ti terabyte terabytes": 2 ** 40,
  },
  rate: { "rps qps tps": 1, rpm: 1 / 60 },
  share: { "% percent": 0.01 },
  dollars: { "$ usd dollar dollars": 1, "cent cents": 0.01 },
  euros: { "€ eur euro euros": 1 },
  yuan: { 元: 1 },
  times: { "次 times vezes": 1 },
  pieces: { "个 台 条 人": 1 },
  pounds: { "£ gbp": 1 },
};

export const UNITS: ReadonlyMap<string, Unit> = new Map(
  Object.entries(SIZES).flatMap(([dimension, sizes]) =>
    Object.entries(sizes).flatMap(([spellings, size]) =>
      [...words(spellings)].map((spelling) => [spelling, { dimension, size }] as const),
    ),
  ),
);

export const FREQUENCIES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    hourly: 3600,
    daily: DAY,
    nightly: DAY,
    weekly: 7 * DAY,
    fortnightly: 14 * DAY,
    monthly: 30 * DAY,
    quarterly: 90 * DAY,
    yearly: 365 * DAY,
    annually: 365 * DAY,
  }),
);

export const MULTIPLIERS: ReadonlyMap<string, number> = new Map(
  Object.entries({ hundred: 100, k: 1e3, thousand: 1e3, 万: 1e4, million: 1e6, billion: 1e9 }),
);

const UP_TO_TWENTY = words(`
  zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`);
const TENS = words(`thirty forty fifty sixty seventy eighty ninety`);

export const NUMBER_WORDS: ReadonlyMap<string, number> = new Map([
  ...[...UP_TO_TWENTY].map((word, index) => [word, index] as const),
  ...[...TENS].map((word, index) => [word, 30 + 10 * index] as const),
  ["twice", 2],
]);

export const MONTHS: ReadonlySet<string> = words(`
  january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec janeiro fevereiro março abril maio junho julho agosto
  setembro outubro novembro dezembro`);

export const WEEKDAY: RegExp =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|\p{L}+-feiras?|sábados?|domingos?|(?:周|星期)[一二三四五六日])$/u;

/** A number straight after one of these is a value; after other nouns it is which one, as in "order 1041". */
export const MEASURES: ReadonlySet<string> = words(`
  port version v size limit count level priority timeout ttl weight threshold quota porta puerto versão
  端口 版本 上限 下限`);

/** A number after one of these says which one, wherever it stands in the sentence. */
export const SERIES: ReadonlySet<string> = words(`
  step note item order ticket issue bug pr incident invoice number no id entry row line page chapter
  section part phase batch job task run build case test shard partition record message event memory fact
  sprint host server worker machine room customer user request 订单 工单 步骤 第`);
