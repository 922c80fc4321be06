import { isFunctionWord, TIME_WORDS } from "../names/lexicon/function-words.js";
import { wordSet } from "../names/lexicon/word-set.js";
import type { Sentence } from "../names/prose/sentences.js";

const PLEASANTRIES = wordSet(`
  absolutely agree agreed amazing appreciate appreciated awesome beautiful best bye care cheers congrats
  congratulations cool cute definitely exactly excited exciting fantastic fine fun glad going good
  goodbye gorgeous got great haha happy hear hope impressive incredible inspiring job keep kind know lol
  long look looks lot love lovely luck means morning new nice nope np perfect problem proud right see
  sharing soon sound sounds super support sure sweet take talk thx time totally true welcome wonderful
  words work worries yay yep yup
  abraço beleza boa bom dia noite obrigada obrigado oi olá tarde tchau tudo bem valeu gracias hola
`);
const CHINESE_PLEASANTRIES =
  /你好|您好|大家好|早上好|谢谢你?|多谢|好的|收到|再见|哈哈+|辛苦了|没问题/g;
const ADDRESSEE = /(?:,|\b(?:[Hh]ey|[Hh]i|[Hh]ello|[Tt]hanks)) \p{Lu}\p{Ll}+(?=[,.!?]|$| [-–])/gu;
const WORD = /[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu;
const CHATTY = /[!?]$|\b[Yy]our?\b|^(?:That|They|It|Yeah|Wow|Glad|Sounds|Thanks)\b/;
const MAX_LENGTH = 120;
const MAX_REMARK_WORDS = 2;

/** A greeting, thanks or a cheer: nothing that anyone would want to recall. */
export function isSmallTalk({ text }: Sentence): boolean {
  return text.length <= MAX_LENGTH && tellingWords(text).length === 0;
}

/** In a conversation, a few words that name nothing and tell nothing of the speaker: "What a view!" */
export function isRemark({ text, speaker }: Sentence): boolean {
  if (speaker === undefined || text.length > MAX_LENGTH) return false;
  if (/\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b|\d|\w[-_]\w/.test(text) || !CHATTY.test(text)) return false;
  return tellingWords(text).length <= MAX_REMARK_WORDS;
}

function tellingWords(text: string): string[] {
  const plain = text.replace(ADDRESSEE, "").replace(CHINESE_PLEASANTRIES, "").toLowerCase();
  return (plain.match(WORD) ?? [])
    .map((word) => word.replace("’", "'").replace(/'s$/, ""))
    .filter((word) => !isFunctionWord(word) && !PLEASANTRIES.has(word) && !TIME_WORDS.has(word));
}
