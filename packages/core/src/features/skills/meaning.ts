import { sql, type Sql } from "@memhub/db";
import type { PassagePriority } from "@memhub/models";
import { termsOf } from "@memhub/text";
import type { Hub } from "../../kernel/hub.js";
import { embedMemories } from "../../search/embeddings.js";

export interface Named {
  name: string;
  description: string;
}

/** What a skill or a workflow is found by. Without a vector, `space` is empty and a job adds one. */
export interface Meaning {
  terms: string[];
  space: string;
  vector: Float32Array | null;
}

/** The format has agents choose a skill by its name and description, so these are what is embedded. */
export async function meaningOf(
  hub: Hub,
  named: Named,
  priority: PassagePriority = "write",
): Promise<Meaning> {
  const content = headingOf(named);
  const [embedding] = (await embedMemories(hub, [{ content }], priority)) ?? [];
  const vector = embedding?.vectors[0] ?? null;
  return { terms: distinctTerms(content), space: embedding?.space ?? "", vector };
}

export function headingOf({ name, description }: Named): string {
  return `${name.replaceAll("-", " ")}: ${description}`;
}

export function distinctTerms(text: string): string[] {
  return [...new Set(termsOf(text))];
}

/** The cosine of a row's vector and this one, or NULL if they are of different spaces. */
export function similarityTo(other: Pick<Meaning, "space" | "vector"> | null): Sql {
  if (!other?.vector) return sql`NULL::float8`;
  return sql`CASE WHEN space = ${other.space} THEN -(embedding <#> ${other.vector}::vector) END`;
}
