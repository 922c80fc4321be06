import { anyOf } from "../words/lists.js";
import { LETTERS } from "./spans.js";
import { PARTICLES } from "./street-words.js";

const FLAT = anyOf("[Aa]pt [Aa]partment [Aa]pto [Ss]uite Piso Depto");
const ROOM = anyOf("[Ss]te [Ff]lat [Uu]nit [Ff]loor [Rr]oom Studio");

export const WORD: string = `[${LETTERS}][${LETTERS}'-]{0,30}`;
export const PROPER: string = String.raw`\p{Lu}[${LETTERS}'-]{0,30}(?![${LETTERS}\d])`;
/** A street's or a town's name: "Rio de Janeiro". */
export const NAME: string = `${PROPER}(?: (?:${PARTICLES} ){0,2}(?:[dl]')?${PROPER}){0,3}`;
export const HOUSE: string = String.raw`\d{1,5}[A-Za-z]?(?:[/-]\d{1,4}){0,2}(?![\w%]|[.,:]\d)`;
/** A house number after the street. */
export const NUMBER: string = String.raw`,? (?:[Nn][º°or]\.? ?)?${HOUSE}`;
/** A house number before the street, perhaps after the number of a building. */
export const HOUSES: string = `(?:${HOUSE},? ){1,2}`;
/** A unit that only a building has. */
export const DWELLING: string = String.raw`${FLAT}\.? #?\d{1,5}[A-Za-z]?\b`;
export const UNIT: string = String.raw`(?:(?:${FLAT}|${ROOM})\.? #?|#)\d{1,5}[A-Za-z]?\b`;
/** Separates parts, on one line or on several, which may be quoted. */
export const BREAK: string = String.raw`(?:,? ?\r?\n[^${LETTERS}\d\r\n\uFFFC#*-]{0,4}|, ?| - | )`;

const POSTCODE_LAYOUTS = [
  /[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}/, // United Kingdom
  /[A-Z]\d[A-Z] ?\d[A-Z]\d/, // Canada
  /\d{4} ?[A-Z]{2}/, // Netherlands
  /\d{2,5}-\d{3,4}|\d{3} \d\d|\d{4,6}/,
];
export const POSTCODE: string = String.raw`(?:${POSTCODE_LAYOUTS.map(({ source }) => source).join("|")})(?!\w|[.:-]\d)`;
