import { createRequire } from "node:module";
import type { Span } from "./kinds.js";
import { isLabelledAsAnId } from "./labels.js";
import { anyOf, findSpans, type Surroundings } from "./spans.js";

const NUMBER =
  /(?<![\w+$€£¥#@]|\w[.-]|[a-z]\/|\d[:,](?=\d{1,3}\b))(?:\+ ?|\(\+?\d{1,5}\)[ .-]?)?\d(?:[ .-]?\d|[ .-]?\(\d{1,4}\)[ .-]?\d){4,16}(?: ?(?:x|ext\.? ?)\d{1,6})?(?![\w%]|[.:-]\d|-[a-z])/gi;

const DEVICE = anyOf(`(?:tele|cell)?phones? tel mobile mob cell fax landline hotline whatsapp sms
  voicemail tel[eé]fono? telefone t[ée]l[ée]phone celular m[óo]vil handy portable`);
const ACTION = anyOf(`call(?:s|ed|ing|back)? dial(?:l?ed|l?ing)? ring rang text(?:ed)? messages?
  reach(?:ed|able)? contact(?:ed)? answer(?:s|ing)? pager? ligue ligar llam[ae]r? appele[rz]
  (?:my|his|her|their|your|new|work|home|direct)_(?:number|line)`);

const DEVICE_CUE = new RegExp(
  `(?:(?<![a-z])${DEVICE}(?![a-z])|电话|電話|手机|传真|联系方式|致电|拨打)\\D{0,32}$`,
  "i",
);
const ACTION_CUE = new RegExp(
  String.raw`\b${ACTION}(?:[^\d.;]{0,32}\b(?:at|on|to|from|is|via|me|us|him|her|them))?:? $`,
  "i",
);
const PLACE_LABEL = /\b(?:desk|office|home|work|direct|[tmp]):\s{0,2}$/i;
const LABEL_AFTER = /^ ?[(-] ?(?:mobile|cell|fax|office|home|work)\b/i;

/** Layouts that little but a phone number has. */
const NATIONAL_LAYOUTS = [
  /^(?:1[ .-]|001-)?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}$/,
  /^\(\d{2,5}\) ?\d{3,5}[ -]\d{3,4}$/,
  /^0[1-9]([ .])\d\d(?:\1\d\d){3}$/,
  /^0[1-9]\d{0,3}([ -])(?:\d{3,4}\1\d{3,4}|\d{6,8})$/,
  /^1[3-9]\d([ -])\d{4}\1\d{4}$/,
];

const NOT_A_PHONE = [
  /^(?:19|20)\d\d([.-])[01]?\d\1[0-3]?\d(?: |$)/,
  /^[0-3]?\d([.-])[0-3]?\d\1(?:19|20)\d\d(?: |$)/,
  /^20\d\d(?:0[1-9]|1[0-2])[0-3]\d$/,
  /^(?:19|20)\d\d ?- ?(?:19|20)\d\d$/,
  /^\d+\.\d+$/,
  /^\d{1,3}(?:\.\d{1,3}){3}$/,
  /^[1-9]\d{0,2}(?:[ .]?000)+$/,
  /^1[5-9]\d{8}(?:\d{3})?$/,
];
const UNIT =
  /^ ?(?:[kmgt]i?b|bytes|[mnµ]?s|seconds|rows|records|requests|messages|events|users|times|tokens|items|calls|per|usd|eur)\b/i;

const require = createRequire(import.meta.url);

export function findPhones(text: string): Span[] {
  return findSpans(text, NUMBER, isPhone);
}

function isPhone(value: string, { before, after }: Surroundings): boolean {
  const number = value.replace(/ ?(?:x|ext).*/i, "");
  const digits = number.replace("(0)", "").replace(/\D/g, "");
  if (digits.length < 7 || digits.length > 15 || UNIT.test(after)) return false;
  if (NOT_A_PHONE.some((pattern) => pattern.test(number)) || isLabelledAsAnId(before)) return false;
  if (DEVICE_CUE.test(before) || ACTION_CUE.test(before)) return true;
  if (PLACE_LABEL.test(before) || LABEL_AFTER.test(after)) return true;
  if (/^\(?\+/.test(number)) return !/^\+\d+\.\d+$/.test(number) && fitsItsCountry(digits);
  const isChineseMobile = /^1[3-9]\d{9}$/.test(number) && /\p{Script=Han}/u.test(before + after);
  return (
    isChineseMobile ||
    (digits.length >= 9 && NATIONAL_LAYOUTS.some((layout) => layout.test(number)))
  );
}

/** The numbering plans are loaded on first use, to keep them out of the hub's start. */
function fitsItsCountry(digits: string): boolean {
  const plans = require("libphonenumber-js/min") as typeof import("libphonenumber-js/min");
  return plans.isPossiblePhoneNumber(`+${digits}`);
}
