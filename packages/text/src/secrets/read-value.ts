export interface Value {
  text: string;
  start: number;
  quoted: boolean;
}

/** Only the head of a long bare value is judged, which bounds the work. */
const HEAD = 128;
const QUOTED = /(\\?["'`]|[“‘])(?<inside>[^\r\n]{0,512}?)(?:\1|[”’])/dy;
// Stops at the next parameter of a query or a connection string, and at Chinese text.
const BARE = /^(?:(?![&;,][\w ]{1,30}=)[^\s"'`\u2018-\uffff])*/;

/** The quoted or bare value that starts at a position. */
export function readValue(text: string, position: number): Value {
  QUOTED.lastIndex = position;
  const inside = QUOTED.exec(text)?.indices?.groups?.inside;
  if (inside) return { text: text.slice(...inside), start: inside[0], quoted: true };
  const start = /["'`]/.test(text.charAt(position)) ? position + 1 : position;
  return { text: bareValue(text.slice(start, start + HEAD)), start, quoted: false };
}

/** Where the whole of a value ends, however little of it was read. */
export function endOf(value: Value, text: string): number {
  return value.start + (value.quoted ? value.text : bareValue(text.slice(value.start))).length;
}

function bareValue(text: string): string {
  const value = BARE.exec(text)?.[0] ?? "";
  if (value.endsWith("...")) return value;
  let end = value.length;
  while (end > 0 && ".,;:?)]}\\".includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}
