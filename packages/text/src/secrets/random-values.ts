import { englishWords } from "../english/dictionary.js";
import { anyOf, wordSet } from "../words/lists.js";
import { wordsOf } from "../words/tokeniser.js";
import type { SecretFinding } from "./finding.js";
import { HARMLESS_LABEL, PASSWORD_LABEL, TOKEN_LABEL, WEAK_LABEL } from "./labels.js";
import { isHashOrId, looksGenerated } from "./values.js";

// An ampersand may be in a password, or start the next parameter of a query.
const CANDIDATE =
  /(?:[A-Za-z\d+/]|[!#$%^@](?=\w))(?:[\w+/~.!@#$%^*-]|&(?!\w{1,30}=)){10,}(?<![.*&])={0,2}/g;
const WINDOW = 100;
const MAX_GAP_WORDS = 7;
const LONG = 16;

// Only a letter of a spaced script can make a label part of a longer word.
const EDGE = "[a-zà-ÿа-я]";
const LABEL = new RegExp(
  `(?:(?<password>${PASSWORD_LABEL})|${TOKEN_LABEL}|(?<!${EDGE})(?<weak>${WEAK_LABEL}))s?(?:(?!${EDGE})|(?<!${EDGE}))`,
  "gi",
);
const LABEL_AFTER = new RegExp(
  String.raw`^["'\`*]{0,2}(?: [a-z]+){0,2} (?:as|is) (?:the|an?|our|your|my|its) (?:\w+ ){0,2}(?:${PASSWORD_LABEL}|${TOKEN_LABEL})(?! ?\w* ?(?:id|name))\b`,
  "i",
);

/** English words that may follow a label. Any other makes it a compound, such as "token bucket". */
const LINKS =
  wordSet(`for of to on in into as at from with header is was are has will should must can now that which we i
  you it here below value string equals reads changed rotated used the do da de a ask
  production staging test live admin root new`);
/** What ends the words between a label and its value, in the languages of the labels. */
const LEADS_TO_VALUE = new RegExp(
  `(?:[:：=>→|/(,–—-]|[はがを是为為成了는은]|(?<!${EDGE})${anyOf(`is was be now still to use value body default equals reads
    ist lautet est es é è är er jest je adalah là это`)})[\\s"'\`*_“‘«„[]*$`,
  "i",
);
/** As in "credentials: admin / …". */
const USER_AND_SIGN = /^: (?!id|sha|arn|ref|env)[\w.@-]{1,40}(?::| \/ )$/;
const NAMES_SOMETHING_ELSE =
  /\b(?:ids?|uuid|names?|commit|hash(?:ed)?|sha\d*|digest|checksum|fingerprint|thumbprint|version|revision|trace|etag|arn|path|file|stored|kept|prefix|public)\b/i;
const ABOUT_A_COMMIT =
  /\b(?:commit|fix(?:ed|es)?|hash|digest|checksum|fingerprint|id|request|trace)\b[^.\n]*$/i;

/** Random values with a label near them, whatever the syntax or the language in between. */
export function findLabelledRandomValues(text: string): SecretFinding[] {
  const findings: SecretFinding[] = [];
  for (const { 0: value, index: start } of text.matchAll(CANDIDATE)) {
    if (value.startsWith("//") || !looksGenerated(value)) continue;
    const end = start + value.length;
    const kind =
      kindByLabelBefore(text.slice(Math.max(0, start - WINDOW), start), value) ??
      (value.length >= LONG && LABEL_AFTER.test(text.slice(end, end + WINDOW))
        ? "secret value"
        : undefined);
    if (kind) findings.push({ kind, start, end });
  }
  return findings;
}

function kindByLabelBefore(written: string, value: string): string | undefined {
  // `setApiKey` and `DB_PASSWORD` are read as words.
  const before = written.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ");
  const label = [...before.matchAll(LABEL)].at(-1);
  if (!label) return undefined;
  const labelEnd = label.index + label[0].length;
  const [lead, gap] = [before.slice(0, labelEnd), before.slice(labelEnd)];
  if (HARMLESS_LABEL.test(lead) || !leadsToValue(gap)) return undefined;

  const isDirect = wordsOf(gap).length === 0;
  if (value.length < LONG && !(isDirect && !label.groups?.weak)) return undefined;
  if (isHashOrId(value)) {
    // `MAPS_KEY=…` is a setting, where `key: …` may be any record's.
    const isSetting = isDirect && /[A-Z] (?:KEY|PASS|PAT|AUTH)$/.test(lead);
    const isWeak =
      label.groups?.weak && !(/^[\da-f]{32,}$/i.test(value) && isKeyOfAService(written));
    if (isWeak ? !isSetting : !/^\s*[:=]/.test(gap) && ABOUT_A_COMMIT.test(lead)) return undefined;
  }
  if (label.groups?.password) return "password";
  if (/token$/i.test(lead)) return "access token";
  return /key$/i.test(lead) ? "API key" : "secret value";
}

/** In "the Datadog key" a name says whose key it is. In "the shard key" a word says what kind. */
function isKeyOfAService(before: string): boolean {
  const [, inSentence, word = ""] =
    /([a-z] )?\b([A-Za-z]{3,}) [Kk]ey\b(?!.*key)/.exec(before) ?? [];
  if (inSentence && /^[A-Z]/.test(word)) return true;
  const isWord = (["everyday", "rare"] as const).some((list) =>
    englishWords(list).has(word.toLowerCase()),
  );
  return word !== "" && !isWord;
}

/** Whether what stands between a label and a value says that the one names the other. */
function leadsToValue(written: string): boolean {
  // The value may be on a line of its own, in a block of code.
  const gap = written
    .replace(/^ (?:re)?set to /, ": ")
    .replace(/\s*(?:```\w*\s*|- )?$/, (end) => (end.includes("\n") ? " " : end));
  if (USER_AND_SIGN.test(gap)) return true;
  if (/[\n;。]|[.!?]\s|&|[:=].*\w.*[:=]|\|.*\w.*\||[/.]$(?<! \/)/.test(gap)) return false;
  const words = wordsOf(gap);
  const [first] = words;
  if (first === undefined) return !/^(?:|, |[-#])$/.test(gap);
  if (words.length > MAX_GAP_WORDS || NAMES_SOMETHING_ELSE.test(gap)) return false;
  if (/^(?:["']?[:=]|["'],|,(?! (?:the|which|it|now) ))/.test(gap) && first !== "value")
    return false;
  const isCompound = /^ \w/.test(gap) && !LINKS.has(first) && englishWords("everyday").has(first);
  return !isCompound && LEADS_TO_VALUE.test(gap);
}
