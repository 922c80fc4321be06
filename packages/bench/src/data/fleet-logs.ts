import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { readRows } from "./rows.js";

const entry = z.object({
  id: z.string(),
  agent: z.string(),
  daysAgo: z.number(),
  content: z.string(),
  replaces: z.array(z.string()).default([]),
});
export type LogEntry = z.output<typeof entry>;

const question = z.object({
  category: z.string(),
  query: z.string(),
  evidence: z.array(z.string()),
  cross: z.boolean().optional(),
});
export type LogQuestion = z.output<typeof question>;

/** What a fleet's agents wrote, in order, and what another agent then asks. */
export interface FleetLog {
  name: string;
  memories: LogEntry[];
  questions: LogQuestion[];
}

export async function readFleetLogs(folder: string): Promise<FleetLog[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((each) => each.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.toSorted().map(async (name) => ({
      name,
      memories: await readRows(join(folder, name, "memories.jsonl"), entry),
      questions: await readRows(join(folder, name, "questions.jsonl"), question),
    })),
  );
}

/** For each memory, those that it replaces directly or through a chain. */
export function outdatedBy(
  memories: readonly Pick<LogEntry, "id" | "replaces">[],
): Map<string, Set<string>> {
  const outdated = new Map<string, Set<string>>();
  for (const { id, replaces } of memories) {
    outdated.set(id, new Set(replaces.flatMap((old) => [old, ...(outdated.get(old) ?? [])])));
  }
  return outdated;
}
