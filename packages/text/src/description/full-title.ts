import { uniqBy } from "es-toolkit";

const SEPARATOR = " › ";
const DOCUMENT = /(?:([^/\\]+)[/\\])?([^/\\]+)\.(?:mdx?|markdown|txt|rst|adoc|html?|pdf|docx?)$/i;
/** Every folder may have a file of such a name, so the folder tells which one it is. */
const IN_EVERY_FOLDER = /^(?:readme|_?index|agents|claude|skill)$/i;

/** A section's title with its document in front, since many documents have an "Impact". */
export function fullTitleOf(title: string, source: string | null): string {
  const [, folder, file] = DOCUMENT.exec(source?.split(/[#?]/)[0] ?? "") ?? [];
  if (!file) return title;
  const parts = title.split(SEPARATOR);
  const byFolder = IN_EVERY_FOLDER.test(file) ? folder : undefined;
  const document = byFolder ?? file;
  const named = (parts.length > 1 && !byFolder) || lettersOf(title).includes(lettersOf(document));
  // A page often has one name as its title and, spelt as one word, as its heading.
  return uniqBy(named ? parts : [document, ...parts], lettersOf).join(SEPARATOR);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
