import { unescape } from "node:querystring";

/** A text as it reads, and the way back to places in the text as it was written. */
export interface PlainText {
  text: string;
  placeOf(offset: number): number;
}

/** One character as a URL (encoded once or twice), JSON or HTML escapes it, or an invisible one. */
const ESCAPE =
  /%(?:25)?[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|\\u[\da-f]{4}|&#(?:\d{2,4}|x[\da-f]{2,4});|[\u00AD\u200B\u2060\uFEFF]/gi;

/** Undoes escapes, so that `jo%40example.com` in a URL is found like any other address. */
export function plainText(written: string): PlainText {
  const places: number[] = [];
  let text = "";
  let position = 0;
  const copyUpTo = (end: number): void => {
    text += written.slice(position, end);
    while (position < end) places.push(position++);
  };
  for (const { 0: escape, index } of written.matchAll(ESCAPE)) {
    copyUpTo(index);
    const character = unescaped(escape).slice(0, 1);
    if (character) places.push(index);
    text += character;
    position += escape.length;
  }
  if (position === 0) return { text: folded(written), placeOf: (offset) => offset };
  copyUpTo(written.length);
  return { text: folded(text), placeOf: (offset) => places[offset] ?? written.length };
}

function unescaped(escape: string): string {
  if (escape.startsWith("%")) return unescape(unescape(escape));
  if (escape.length === 1) return "";
  const digits = escape.replace(/[^\da-f]/gi, "");
  return String.fromCharCode(parseInt(digits, /^&#\d/.test(escape) ? 10 : 16));
}

/** Folds what word processors, Chinese keyboards and pasted logs produce, keeping every offset. */
function folded(text: string): string {
  return text
    .replace(/[\uFF01-\uFF5E]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u00A0\u2007\u2009\u202F\u3000]/g, " ")
    .replace(/[\u2010-\u2013]/g, "-")
    .replace(/\\n(?=[A-Z\d+(])/g, " \n")
    .replaceAll("’", "'");
}
