export interface Token {
  /** `opaque` is never part of a name: a number, URL, email address, hash or mask marker. */
  readonly type: "word" | "code" | "han" | "opaque" | "mark";
  /** Without backticks or a possessive ending. */
  readonly text: string;
  readonly lower: string;
  readonly start: number;
  readonly end: number;
  readonly possessive: boolean;
}

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]`;
const LETTERS = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}_])+`;
const TOKEN = new RegExp(
  [
    "`([^`]{1,300})`",
    String.raw`(\[[A-Z][A-Z\d_ :-]{1,40}\]|<[\w -]{1,40}>|[a-z]{2,12}://[!-~]+)`,
    `(${UNSPACED}(?:[·•]?${UNSPACED})*)`,
    String.raw`((?:--?|~?/|[#@$.])?${LETTERS}(?:[-./:@+=&%'’]{1,2}${LETTERS})*(?:\+\+|#)?)`,
    String.raw`\S`,
  ].join("|"),
  "gu",
);
const TWO_WORDS = /^([\p{L}\d]+)\/([\p{L}\d]+)$/u;

const OPAQUE = [
  /^\P{L}*$/u,
  /.@|:\/\/|^www\.|\.(?:com|org|net|io|dev|ai|co|edu|gov|app|br|cn|de|uk)(?:[/:]|$)/i,
  /\[[A-Z][A-Z\d_ :-]+\]/,
  // Amounts, times, versions and quarters; `2FA` and `1Password` are names.
  /^[$#]?\d(?![A-Z][A-Za-z]+$)|^\d+(?:[KMGT]i?B|[AP]M)$|^v\d[\d.x]*(?:-|$)|^(?:[QHP]|FY|SEV-?|p)\d+$/,
  /^(?:sha\d+:)?(?=[a-f-]*\d)[\da-f-]{7,}$/i,
  /\d{6}|^(?=(?:[a-z]*\d){3})[a-z\d]{16,}$/i,
];
const MAX_WORD_LENGTH = 80;

export function isOpaque(text: string): boolean {
  return text.length > MAX_WORD_LENGTH || OPAQUE.some((pattern) => pattern.test(text));
}

export function tokenize(sentence: string, limit = Infinity): Token[] {
  const tokens: Token[] = [];
  for (const { 0: all, 1: code, 2: opaque, 3: han, 4: word, index } of sentence.matchAll(TOKEN)) {
    if (code !== undefined) tokens.push(token("code", code, index + 1));
    else if (opaque !== undefined) tokens.push(token("opaque", opaque, index));
    else if (han !== undefined) tokens.push(token("han", han, index));
    else if (word !== undefined) tokens.push(...wordTokens(word, index));
    else tokens.push(token("mark", all, index));
    if (tokens.length >= limit) break;
  }
  return tokens;
}

function wordTokens(word: string, start: number): Token[] {
  const [, left, right] = TWO_WORDS.exec(word) ?? [];
  if (left !== undefined && right !== undefined) {
    const slash = start + left.length;
    return [...wordTokens(left, start), token("mark", "/", slash), ...wordTokens(right, slash + 1)];
  }
  const bare = word.replace(/['’]s$/, "");
  return [token(isOpaque(bare) ? "opaque" : "word", bare, start, bare !== word)];
}

function token(type: Token["type"], text: string, start: number, possessive = false): Token {
  const lower = text.toLowerCase().replace("’", "'");
  return { type, text, lower, start, end: start + text.length, possessive };
}
