import { passagesOf } from "./passages.js";
import { termsOf } from "./terms.js";

/**
 * A memory's content, and the title and tags if its writer gave them. Inferred ones only repeat the
 * content, so they aren't counted again.
 */
export interface Written {
  content: string;
  title?: string | undefined;
  tags?: readonly string[] | undefined;
}

export interface Keywords {
  frequencies: Map<string, number>;
  termCount: number;
}

export function keywordsOf({ content, title, tags = [] }: Written): Keywords {
  const terms = termsOf([headed(content, title), ...tags].join("\n"));
  const frequencies = new Map<string, number>();
  for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  return { frequencies, termCount: terms.length };
}

export function headedPassagesOf({ content, title }: Written): string[] {
  return passagesOf(content).map((passage) => headed(passage, title));
}

function headed(text: string, title: string | undefined): string {
  return title && !text.includes(title) ? `${title}\n${text}` : text;
}
