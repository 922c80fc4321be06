import { createRequire } from "node:module";
import { anyOf } from "../words/lists.js";
import type { Span } from "./kinds.js";
import { isLabelledAsAnId } from "./labels.js";
import { findSpans, type Surroundings } from "./spans.js";

// A slash may follow an area code, but between two long numbers it parts them.
const NUMBER =
  /(?<![\w+$€£¥#@]|\w[.-]|[a-z]\/|\/\d{1,4}\/|\d[:,](?=\d{1,3}\b))(?:\+ ?|\(\+?\d{1,5}\)[ ./-]?)?(?:\d[\d -]{0,6}\d ?\/ ?)?\d(?:[ .-]?\d|[ .-]?\(\d{1,4}\)[ .-]?\d){4,16}(?: ?(?:x|ext\.? ?)\d{1,6})?(?![\w%]|[.:-]\d|-[a-z])/gi;

/** In a link's path, a number is a phone's only after WhatsApp's host or with a plus. */
const IN_A_LINK = /(?:(?<=\bwa\.me\/)|(?<=\/)\+)\d{7,15}(?!\w)/gi;

const DEVICE =
  anyOf(`(?:tele|cell)?phones? ph t[eé]l tlf mobile? mob cell fax landline (?:hot|help)line
  whatsapp sms voicemail caller msisdn tel[eé]fono? telefone telefoon t[ée]l[ée]phone cel+ular[e]? m[óo]vil handy
  portable rufnummer rückruf`);
const ACTION =
  anyOf(`call(?:s|ed|ing|back)? dial(?:l?ed|l?ing)? rings? rang text(?:s|ed|ing)? messages?
  reach(?:ed|able)? contact(?:ed)? answer(?:s|ing)? pager? ligue ligar falar llam[ae]r? appele[rz] joindre
  anrufen erreich(?:en|bar) chiama(?:re|mi)? n[uú]m[eé]ro nummer
  (?:my|his|her|their|your|our|\\w+'s|new|old|this|right|wrong|work|home|direct|registered)_(?:\\w+_)?(?:number|line)`);

const DEVICE_CUE = new RegExp(
  `(?:(?<![a-z])${DEVICE}(?![a-z])|电话|電話|手机|传真|联系方式|致电|拨打|携帯|전화|연락처|телефон|тел\\.|[☎📞📱])\\D{0,32}$`,
  "iu",
);
const ACTION_CUE = new RegExp(
  String.raw`\b${ACTION}(?:[^\d.;]{0,32}(?:\b(?:at|on|to|from|is|via|me|us|him|her|them|au|al|no|es|unter)|é))?:? $`,
  "i",
);
const PLACE_LABEL = /\b(?:desk|office|home|work|direct|[tmp]):\s{0,2}$/i;
const LABEL_AFTER = /^ ?[(-]? ?(?:mobile|cell|fax|office|home|work)\b/i;
/** Anywhere near, these settle a number that could be a phone's. Other personal data does too. */
const HINT = new RegExp(
  String.raw`\b(?:${DEVICE}|${ACTION}|number(?! of)|line|on file|carrier|voice|desk|reception|support|bookings?|reservations|next of kin|emergenc(?:y|ies)|available|spam|scam\w*|hold of|in touch|picks? up)\b|\uFFFC`,
  "i",
);
const MEASURED =
  /\b(?:ids?|offsets?|sizes?|counts?|totals?|sum|limits?|max\w*|bytes|buffer|hex|scores?|values?|seeds?|rows?|revenue|amount|balance|price|cost|population|ports|epoch|inode|checksum|serial|hash)\b/i;

/** Layouts that little but a phone number has. */
const PHONE_LAYOUTS = [
  /^(?:1[ .-]|001-)?[2-9]\d\d([ .-])\d{3}\1\d{4}$/,
  /^\(\d{2,5}\)|^\d{1,3} ?\(\d{1,4}\)/,
  /^0[1-9][\d /-]{7,}$|^0[1-9]\d{0,2}(?:\.\d{3,4}){2}$/,
  /^\d\d([ .-])\d\d(?:\1\d\d){2,3}$/,
  /^\d{2,3}[ /-]\d{3,5}[ -]\d{4}$/,
  /^\d{2,3}[ -]\d{2,3}[ -]\d\d[ -]\d{2,3}$|^\d{3} \d\d \d{3}$/,
];

const NOT_A_PHONE = [
  /^(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d(?:[ -]|$)/,
  /^[0-3]?\d([./-])[0-3]?\d\1(?:19|20)\d\d(?: |$)/,
  /^20\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:[ -]?\d{4,6})?$/,
  /^\(?(?:19|20)\d\d\)? ?[/-]? ?(?:19|20)\d\d$/,
  /^\+?\d+\.\d+(?: \d+(?:\.\d+)?)*$|^\d+(?: \d+)* \d+\.\d+$/,
  /^\d{1,3}(?:\.\d{1,3}){3}$|\/(?:19|20)\d\d-/,
  /^[1-9]\d{0,2}(?:[ .]?000)+$|^\d+0(?:[ /-]\d+0){2,}$/,
  /^1[5-9]\d{8}(?:\d{3})?$/,
  /^(?:214748364[78]|429496729[56]|0?123456789?0?)$/,
];
const UNIT =
  /^ ?(?:[kmgt]i?b|bytes|[mnµ]?s|(?:milli)?seconds|rows|records|requests|messages|events|users|times|tokens|items|calls|per|usd|eur)\b/i;

const require = createRequire(import.meta.url);

export function findPhones(text: string): Span[] {
  return [
    ...findSpans(text, NUMBER, isPhone),
    ...findSpans(text, IN_A_LINK, (number) => fitsItsCountry(number.replace("+", ""))),
  ];
}

/** The less a number looks like a phone's, the more plainly the words around it must say so. */
function isPhone(value: string, { before, after }: Surroundings): boolean {
  const number = value.replace(/ ?(?:x|ext).*/i, "");
  const digits = number
    .replace("(0)", "")
    .replace(/\D/g, "")
    .replace(/^00(?=\d{10})/, "");
  if (digits.length < 7 || digits.length > 15 || UNIT.test(after)) return false;
  if (NOT_A_PHONE.some((pattern) => pattern.test(number))) return false;
  if (/^\(?(?:\+|00[1-9])/.test(number) && fitsItsCountry(digits))
    return !number.startsWith("00") || !isLabelledAsAnId(before);
  if (isLabelledAsAnId(before)) return false;
  if (DEVICE_CUE.test(before) || ACTION_CUE.test(before)) return true;
  if (PLACE_LABEL.test(before) || LABEL_AFTER.test(after)) return true;
  if (/^1[3-9]\d{9}$/.test(number) && /\p{Script=Han}/u.test(before + after)) return true;

  const near = `${before} ${after}`;
  if (digits.length < 8 || digits.length > 13 || MEASURED.test(before)) return false;
  if (
    number !== value ||
    /^\(?\+\d+\D/.test(number) ||
    PHONE_LAYOUTS.some((layout) => layout.test(number))
  )
    return true;
  return HINT.test(near) && !/ \d |^\d+00$/.test(number);
}

/** The numbering plans are loaded on first use, to keep them out of the hub's start. */
function fitsItsCountry(digits: string): boolean {
  const plans = require("libphonenumber-js/min") as typeof import("libphonenumber-js/min");
  return plans.isPossiblePhoneNumber(`+${digits}`);
}
