const LIST_ITEM = /^\s*(?:\d{1,2}[.)]|step \d{1,2}[:.])\s+\S/gim;
const COMMAND = /`[^`\n]{1,200} [^`\n]{1,200}`|^\s*(?:```|\$ )/m;
const SEQUENCE = /\b(?:then|afterwards|after that|finally|followed by)\b|然后|接着|最后/i;
const VERBS =
  "add apply build call check clear configure connect copy create delete deploy disable drain edit " +
  "enable export fix flush install merge open pause publish pull push rebuild release remove renew " +
  "replay reset restart restore resume retry revert roll rotate run scale set start stop switch " +
  "tag update upgrade use verify wait";
/** A verb that opens a sentence or a clause, and so gives an order. "Deploy is slow" gives none. */
const ORDER = new RegExp(
  String.raw`(?:^|[.:;,]\s|\b(?:then|first|and|to|always)\s|[-*]\s)(?:${VERBS.replaceAll(" ", "|")})\b(?![-:]| (?:is|are|was|were|has|had)\b)`,
  "gim",
);

/** Whether a text says how to do something, as opposed to what is so. */
export function readsAsProcedure(text: string): boolean {
  if ((text.match(LIST_ITEM)?.length ?? 0) >= 2 || /先.{1,200}(?:然后|再|接着)/s.test(text))
    return true;
  const orders = text.match(ORDER)?.length ?? 0;
  const hints = [COMMAND, SEQUENCE, /^(?:how )?to \w/i].filter((hint) => hint.test(text)).length;
  return orders >= 2 || (orders >= 1 && hints >= 1);
}

/** What a procedure is for: "To roll back auth-service, run …" gives "roll back auth-service". */
export function purposeOf(text: string): string {
  const [first = ""] = text
    .trim()
    .replace(/^(?:#+\s*|\d[.)]\s*)?(?:(?:how |in order )?to\s+)?/i, "")
    .split(/[\n`，。：]|[,:;.](?:\s|$)|\s(?:with|by|using|run)\s/);
  return first.trim() || text.trim();
}

/** Each line of code in a text, from spans and from blocks. */
export function codeIn(markdown: string): string[] {
  return [...markdown.matchAll(/```[^\n]*\n([^]*?)```|`([^`\n]+)`/g)].flatMap(([, block, span]) =>
    (block ?? span ?? "").split("\n").map((line) => line.trim()),
  );
}
