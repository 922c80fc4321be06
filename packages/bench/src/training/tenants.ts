import { join } from "node:path";
import { z } from "zod";
import { readFleetLogs, type LogEntry, type LogQuestion } from "../data/fleet-logs.js";
import { readRows } from "../data/rows.js";

export const FOLDS = 6;

export type Note = Pick<LogEntry, "id" | "content" | "replaces">;

/** Memories in the order written, and questions about them. No text is in two folds. */
export interface Tenant {
  kind: "logs" | "pairs" | "facts" | "chains" | "chats";
  fold: number;
  memories: Note[];
  questions: LogQuestion[];
}

const fact = z.object({
  query: z.string(),
  fact: z.string(),
  update: z.string(),
  nextUpdate: z.string().optional(),
  lookAlikes: z.tuple([z.string(), z.string()]),
});
type Fact = z.output<typeof fact>;

const chat = z.object({ turns: z.array(z.string()) });

export async function readTenants(folder: string): Promise<Tenant[]> {
  const logs = await readFleetLogs(join(folder, "logs"));
  const facts = await readRows(join(folder, "facts.jsonl"), fact);
  const chats = await readRows(join(folder, "chats.jsonl"), chat);
  const factsByFold = Array.from({ length: FOLDS }, (_, fold) =>
    facts.filter((_fact, at) => at % FOLDS === fold),
  );
  return [
    ...logs.map((log, at): Tenant => ({ ...log, kind: "logs", fold: at % FOLDS })),
    ...factsByFold.flatMap(tenantsOfFacts),
    ...factsByFold.flatMap(tenantsOfChains),
    ...chats.map(({ turns }, at): Tenant => ({
      kind: "chats",
      fold: at % FOLDS,
      memories: turns.map((content, turn) => ({ id: `${turn}`, content, replaces: [] })),
      questions: [],
    })),
  ];
}

/** Each fact is followed by its update and by each look-alike: alone, and among the other facts. */
function tenantsOfFacts(facts: Fact[], fold: number): Tenant[] {
  return [0, 1, 2].flatMap((round) => {
    const stories = facts.map(({ query, fact: content, update, lookAlikes }, at) => {
      const lookAlike = lookAlikes[(at + round) % 3];
      const first: Note = { id: `fact-${at}`, content, replaces: [] };
      const second: Note = {
        id: `next-${at}`,
        content: lookAlike ?? update,
        replaces: lookAlike ? [] : [first.id],
      };
      const question: LogQuestion = lookAlike
        ? { category: "stable", query, evidence: [first.id] }
        : { category: "current", query, evidence: [second.id] };
      return { first, second, question };
    });
    const tenantOf = (kind: Tenant["kind"], told: typeof stories): Tenant => ({
      kind,
      fold,
      memories: [...told.map(({ first }) => first), ...told.map(({ second }) => second)],
      questions: told.map(({ question }) => question),
    });
    return [tenantOf("facts", stories), ...stories.map((story) => tenantOf("pairs", [story]))];
  });
}

/** A fact that changes twice, after one that has nothing to do with it. */
function tenantsOfChains(facts: Fact[], fold: number): Tenant[] {
  return facts.flatMap(({ query, fact: content, update, nextUpdate }, at): Tenant[] => {
    if (nextUpdate === undefined) return [];
    const memories = [
      { id: "unrelated", content: facts.at(at - 1)?.fact ?? "", replaces: [] },
      { id: "fact", content, replaces: [] },
      { id: "update", content: update, replaces: ["fact"] },
      { id: "next", content: nextUpdate, replaces: ["update"] },
    ];
    const questions = [{ category: "current", query, evidence: ["next"] }];
    return [{ kind: "chains", fold, memories, questions }];
  });
}
