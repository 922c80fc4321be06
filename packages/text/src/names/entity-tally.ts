import { entityKey } from "./entity-key.js";
import type { EntityKind } from "./entity-kinds.js";
import type { Argument } from "./relations/statement.js";

export interface ExtractedEntity {
  readonly name: string;
  readonly key: string;
  readonly kind: EntityKind;
}

interface Entry {
  readonly name: string;
  readonly key: string;
  kind: EntityKind | undefined;
  likelyKind: EntityKind | undefined;
  weight: number;
  mentions: number;
}

const MAX_NAME_LENGTH = 80;

/** Gathers the mentions of each name in one text, keeping its first spelling. */
export class EntityTally {
  readonly #entries = new Map<string, Entry>();

  /** Returns the name's key, or undefined if it can't be an entity. */
  add({ name, kind, weight }: Argument, likelyKind?: EntityKind): string | undefined {
    const key = name.length > MAX_NAME_LENGTH ? "" : entityKey(name);
    if (key === "") return undefined;
    const entry = this.#entries.get(key) ?? { name, key, kind, likelyKind, weight, mentions: 0 };
    entry.kind ??= kind;
    entry.likelyKind ??= likelyKind;
    entry.weight = Math.max(entry.weight, weight);
    entry.mentions++;
    this.#entries.set(key, entry);
    return key;
  }

  /** Equals stay in the order of their first mention. */
  mostSalient(limit: number): ExtractedEntity[] {
    return [...this.#entries.values()]
      .sort((a, b) => salience(b) - salience(a))
      .slice(0, limit)
      .map(({ name, key, kind, likelyKind }) => ({
        name,
        key,
        kind: kind ?? likelyKind ?? "CONCEPT",
      }));
  }
}

function salience({ weight, mentions }: Entry): number {
  return weight + Math.log2(mentions);
}
