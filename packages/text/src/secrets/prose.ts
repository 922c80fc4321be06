import type { SecretFinding } from "./finding.js";
import { PASSWORD_LABEL } from "./labels.js";
import { endOf, readValue } from "./read-value.js";
import { isLiteral, looksLikePassword } from "./values.js";

const OWNER =
  / (?:for|of|to|on|do|da|de|del|du|für|voor|för|per|dla|для|от)(?: [\wà-ÿа-я@.'-]{1,40}){1,4}?| \([^()\n]{1,30}\)/;
const VERB =
  / (?:is|was|to|(?:is|was|has been) (?:now|still|(?:set|reset|changed) to)|(?:reset|changed) to|ist|lautet|é|è|es|est|är|er|это|[–—→-]):? /;
const SIGN =
  /\*{0,2} ?(?:[:：]\*{0,2}|\|) {0,20}| ?(?:改为|改成|设置为|[是为為は는은])[:：]? ?|(?<![a-z] ?) ?= ?/;

const STATEMENTS = [
  new RegExp(
    `(?<!_)${PASSWORD_LABEL}(?=(?<gap>(?:${OWNER.source})?(?:${VERB.source}|${SIGN.source})(?!now |still |(?:set|reset|changed) to)))`,
    "gi",
  ),
  /\b(?:with|using|and|use|login \S{1,40}) (?:the )?password(?=(?<gap> ))/gi,
];

/** Passwords that a sentence gives away, as in "the password for staging is …". */
export function findPasswordsInProse(text: string): SecretFinding[] {
  const findings: SecretFinding[] = [];
  for (const lead of STATEMENTS) {
    let covered = 0;
    for (const match of text.matchAll(lead)) {
      if (match.index < covered) continue;
      const gap = match.groups?.gap ?? "";
      const value = readValue(text, match.index + match[0].length + gap.length);
      const isQuotedWord =
        value.quoted && /^[!-~]+$/.test(value.text) && !/ to $|^ $|[|–—-]/.test(gap);
      if ((isQuotedWord ? isLiteral : looksLikePassword)(value.text) && !/\s/.test(value.text)) {
        covered = endOf(value, text);
        findings.push({ kind: "password", start: value.start, end: covered });
      }
    }
  }
  return findings;
}
