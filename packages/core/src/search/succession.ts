import type { SqlTx } from "@memhub/db";
import type { Caller } from "../kernel/actors.js";
import { headsOf } from "../store/links.js";
import type { Memory } from "../store/memory.js";
import { contestedAmong } from "../store/reviews.js";
import type { Explanation, Ranked } from "./ranking.js";
import type { View } from "./view.js";

export interface RecallHit<Shown = Memory> {
  memory: Shown;
  score: number;
  explanation: Explanation;
  contested: boolean;
  /** Later memories that probably update it, likeliest first. */
  newer: Shown[];
}

export interface Wanted {
  limit: number;
  /** What becomes of a superseded match. `ranked` leaves it where its own score puts it. */
  superseded: "replaced" | "below" | "ranked";
  asOf: Date | undefined;
}

/** Loads the best matches. A superseded one brings in its current successor, at the better score. */
export async function bestOf(
  tx: SqlTx,
  asker: Caller,
  view: View,
  ranked: readonly Ranked[],
  { limit, superseded, asOf }: Wanted,
): Promise<RecallHit[]> {
  // Today's status says nothing of a past moment, so there every match is looked up.
  const retired = ranked.filter((match) => asOf || match.superseded).map(({ id }) => id);
  const heads = await headsOf(tx, superseded === "ranked" ? [] : retired, asOf);
  const families = new Map<string, Ranked[]>();
  for (const match of ranked) {
    const head = heads.get(match.id) ?? match.id;
    families.set(head, [...(families.get(head) ?? []), match]);
  }

  const found: RecallHit[] = [];
  const waiting = [...families];
  // A family drops out if its successor is hidden or gone, and the next takes its place.
  while (found.length < limit && waiting.length > 0) {
    const next = waiting.splice(0, limit - found.length);
    const ids = next.flatMap(([head, matches]) => [
      head,
      ...(superseded === "below" ? matches.map(({ id }) => id) : []),
    ]);
    const [rows, contested] = await Promise.all([
      view.select(tx, ids),
      contestedAmong(tx, asker, ids, asOf),
    ]);
    const memories = new Map(rows.map((memory) => [memory.id, memory]));
    for (const [head, matches] of next) {
      const members = matches.flatMap((match, place) => [
        ...(place === 0 ? [{ ...match, id: head }] : []),
        ...(match.id === head ? [] : [match]),
      ]);
      for (const { id, score, parts, factors } of members) {
        const memory = memories.get(id);
        const hidden = superseded === "replaced" && memory?.status === "SUPERSEDED";
        if (memory && !hidden)
          found.push({
            memory,
            score,
            explanation: { ...parts, ...factors },
            contested: contested.has(id),
            newer: [],
          });
      }
    }
  }
  return found.slice(0, limit);
}
