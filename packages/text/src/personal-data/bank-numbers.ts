import { countrySpecs, validateIBAN, ValidationErrorsIBAN } from "ibantools";
import isCreditCard from "validator/lib/isCreditCard.js";
import isLuhnNumber from "validator/lib/isLuhnNumber.js";
import type { Span } from "./kinds.js";
import { isLabelledAsAnId } from "./labels.js";
import { findSpans, type Surroundings } from "./spans.js";

const CARD_LAYOUTS = [
  /(?<![\w+]|\w[./-])\d{12,19}(?!\w|[.-]\w)/g,
  /(?<![\w+]|\d[.-])\d{4}([ -])\d{4}\1\d{4}\1\d{4}\1\d{3}(?!\w|-\w)/g,
  /(?<![\w+]|\d[.-])\d{4}([ .-])(?:\d{4}\1\d{4}\1\d{1,4}|\d{6}\1\d{4,5})(?!\w|-\w)/g,
];
const CARD_CUE =
  /(?:\b(?:cards?|cc|credit|debit|charged?|pa(?:y|id)|visa|mastercard|maestro|amex|cartão|tarjeta|carte)(?![a-z])|karte|卡)\D{0,40}$/i;
const CARD_CUE_AFTER = /^\D{0,24}\b(?:card|expir|cvv|cvc|declined|charged)/i;
/** An issuer that validator doesn't know. */
const MAESTRO = /^(?:5018|5020|5038|5893|6304|6759|676[1-3])/;

export function findCards(text: string): Span[] {
  return CARD_LAYOUTS.flatMap((layout) => findSpans(text, layout, isCard));
}

/** One number in ten passes the Luhn check, so an issuer's prefix or the wording must agree. */
function isCard(value: string, { before, after }: Surroundings): boolean {
  const digits = value.replace(/\D/g, "");
  if (!isLuhnNumber.default(digits) || /^(\d)\1+$/.test(digits)) return false;
  if (isLabelledAsAnId(before) && !/\bcard account\b/i.test(before)) return false;
  const isTimestamp = /^1[5-9](?:\d{11}|\d{14}|\d{17})$/.test(digits);
  if (isTimestamp) return false;
  // validator's Mastercard pattern accepts any length, and so some long ids.
  const hasCardLength = digits.length === 16 || !/^[25]/.test(digits) || digits.startsWith("2131");
  return (
    CARD_CUE.test(before) ||
    CARD_CUE_AFTER.test(after) ||
    MAESTRO.test(digits) ||
    (hasCardLength && isCreditCard.default(digits))
  );
}

const IBAN_START = /(?<![A-Za-z\d])([A-Za-z]{2})\d\d(?=[ -]?[A-Za-z\d]{4})/g;

/** The country fixes the length, which tells an IBAN's last group from the word after it. */
export function findIbans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index: start, 1: country = "" } of text.matchAll(IBAN_START)) {
    const length = countrySpecs[country.toUpperCase()]?.chars;
    if (!length) continue;
    const layout = new RegExp(String.raw`^(?:[ -]?[A-Z\d]){${length}}(?![A-Z\d])`, "i");
    const written = layout.exec(text.slice(start, start + 2 * length + 1))?.[0];
    if (written && isIban(written)) {
      spans.push({ start, end: start + written.length });
    }
  }
  return spans;
}

/** The IBAN's own check digits are proof enough, whatever a country's further checks say. */
function isIban(written: string): boolean {
  const { errorCodes } = validateIBAN(written.replace(/[ -]/g, "").toUpperCase());
  return errorCodes.every((code) => code === ValidationErrorsIBAN.WrongAccountBankBranchChecksum);
}
