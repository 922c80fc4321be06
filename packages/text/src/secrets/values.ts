import { isPlaceholder, isReference, isSampleKey } from "./placeholders.js";
import { isRandom } from "./randomness.js";

const SHORTEST_TOKEN = 10;
const LEAST_RANDOM = 8;

/** What gets written after "password:" to describe one. */
const DESCRIPTIONS = new Set(
  `true false yes none null nil undefined empty blank unset unknown default optional required mandatory
  missing present wrong invalid incorrect correct same weak auto manual prompt reset text boolean
  bool number varchar char bytes secretstr field input env environment vault keychain bitwarden
  lastpass keepass 1password okta ldap bcrypt scrypt plaintext
  always never daily weekly monthly quarterly yearly annually await below above`.split(/\s+/),
);

const STANDARD =
  /^(?:(?:scram-)?sha-?\d{1,3}|pbkdf2|argon2|md5|aes-?\d{3}|[ehr]s\d{3}|base\d\d|utf-8|oauth2|2fa)[a-z-]*$/i;
const QUANTITY =
  /^\d{1,3}(?:[-+]\d{0,3})?-?(?:[a-z]{0,2}|(?:char|bit|byte|day|digit|min|hour)[a-z-]*)$/;
const DATE = /^\d{4}-\d\d-\d\d/;
const VERSION = /^v?\d+(?:\.\d+)+$/;
const TICKET = /^[A-Z]{2,8}-\d{1,6}$/;

/** Where syntax marks a value as a password, any literal is one, however weak. */
export function isLiteral(value: string): boolean {
  return (
    value.length >= 4 &&
    !DESCRIPTIONS.has(value.toLowerCase()) &&
    !STANDARD.test(value) &&
    !QUANTITY.test(value) &&
    !DATE.test(value) &&
    !VERSION.test(value) &&
    !isPlaceholder(value) &&
    !isReference(value)
  );
}

/** Where a description could stand as well, a password must look unlike a word. */
export function looksLikePassword(value: string): boolean {
  if (looksGenerated(value)) return true;
  const unlikeAWord = /\d|[A-Za-z][!@#$%^&*+=?~]+[A-Za-z]/.test(value);
  return value.length >= 6 && unlikeAWord && !TICKET.test(value) && isLiteral(value);
}

/** Machines make tokens, so they look random; `payments-tls-2024` is the name of one. */
export function looksGenerated(value: string): boolean {
  if (value.length < SHORTEST_TOKEN || /\s/.test(value) || isSampleKey(value)) return false;
  return isRandom(value, LEAST_RANDOM) && isLiteral(value.slice(0, 512));
}

/** A hash, a UUID, a ULID or an id with its type in front is as random as a token. */
export function isHashOrId(value: string): boolean {
  return /^(?:[\da-f-]+|0[\dA-Z]{25})$|^[a-z]{2,8}_[A-Za-z\d]+$/i.test(value);
}
