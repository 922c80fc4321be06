import { isRunOfKeys } from "./randomness.js";

/** Words that documentation puts where a secret would go. */
const FILLERS =
  `your yours my our the a an some any own new old real actual valid insert enter put paste replace
  change it me this here goes with to of is not set todo tbd fixme example
  sample dummy fake mock placeholder test testing dev local demo redacted masked hidden removed
  omitted foo bar baz abc xyz api key token secret password passwd pass pwd pw passphrase
  user username admin root db database postgres guest access auth
  bot app client value string strong secure super long random sk pk ghp xoxb xoxp`.split(/\s+/);
const FILLER_RUN = new RegExp(`^(?:${FILLERS.join("|")}){0,3}$`, "i");

const TEMPLATE =
  /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_][A-Za-z_]*$|\$env:|[<[({][\w .:|/-]*(?:[>\])}]|$)|%[(\w]\w*[%)]|%s$|#\{|__\w+__$)|\$\{|\{\{|<[\w -]+>/;
const ELIDED = /\.{3}|…|\*{3}|•{2}|x{4}|X{4}|^(.)\1*$/;
const INSTRUCTION = /^(?:your|insert|replace|change[-_]?me)(?:[-_ ]|[A-Z])|[-_ ]here$/i;
const CALL = /^[A-Za-z_][A-Za-z_.:]*(?:\d\d?[A-Za-z_.:]*)?(?:\((?!\d{4})|\[|<[A-Za-z])/;
const PROPERTY = /^[A-Za-z_]+(?:[?!]?\.[A-Za-z_]+(?:\d+(?:_\w*)?)?)+!?$/;
const VARIABLE = /^[A-Z]+\d{0,2}(?:_[A-Z\d]{1,12})+$/;
const NAMED_AFTER_A_SECRET = /^[A-Za-z_*&!-]*(?:password|passwd|secret|token|key|credentials?)$/i;
const LOCATION =
  /^(?:[a-z][a-z\d+]*:\/\/|(?:arn|vault|env|file|ssm|secret|ref\+\w+):|(?:~|\.{1,2})[/\\]|\/[a-z._-]+(?:\/|$)|[A-Z]:\\|[a-z_-]+(?:\/[a-z\d_.#-]+)+$)/;
const PASSWORD_HASH = /^\$(?:2[aby]|argon2\w*|scrypt)\$|^(?:pbkdf2|scrypt)[:_]\w+[:$]/;

/** A stand-in for a secret: a template variable, an elision, or filler such as `test123` and `s3cr3t`. */
export function isPlaceholder(value: string): boolean {
  if (TEMPLATE.test(value) || ELIDED.test(value)) return true;
  if (!/\d/.test(value) && INSTRUCTION.test(value)) return true;
  const words = value.split(/[-_. ]|(?<=[a-z])(?=[A-Z])/);
  if (words.every((word) => FILLER_RUN.test(word))) return true;
  // `Secret123!` and `admin123` are what people really choose; `secret123` is what they show.
  return !/[A-Z].*[a-z]|admin|root/.test(value) && words.every(isFillerWithDigits);
}

/** Digits may stand for letters, or count up after a word. */
function isFillerWithDigits(word: string): boolean {
  if (FILLER_RUN.test(word.replace(/[0345]/g, (digit) => "o..eas".charAt(Number(digit)))))
    return true;
  const pieces = word.match(/\d+|\D+/g) ?? [];
  return (
    pieces.length <= 4 &&
    pieces.every((piece) => FILLER_RUN.test(piece) || isRunOfKeys(piece) || /^[12]$/.test(piece))
  );
}

/** Says where a secret is kept, as code or configuration does, without giving it. */
export function isReference(value: string): boolean {
  return [CALL, PROPERTY, VARIABLE, NAMED_AFTER_A_SECRET, LOCATION, PASSWORD_HASH].some((pattern) =>
    pattern.test(value),
  );
}

/** Has a vendor's prefix, and filler where the random part would be. */
export function isSampleKey(key: string): boolean {
  return (
    /x{8}|X{8}|0{8}|EXAMPLE|[-_](?:your|YOUR)[-_]/.test(key) ||
    /^[a-z]+(?:-[a-z]{1,14})+$/.test(key)
  );
}
