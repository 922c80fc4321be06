import type { Memory } from "@memhub/client";
import { clip, oneLine, kebabCase } from "../terminal.js";
import { tableOf } from "./table.js";

export function describeMemories(memories: Memory[]): string {
  const rows = memories.map(({ id, type, scope, project, content }) => [
    id,
    kebabCase(type),
    kebabCase(scope),
    project === null ? "(global)" : oneLine(project),
    clip(oneLine(content), 80),
  ]);
  return tableOf(["ID", "TYPE", "SHARE", "PROJECT", "TEXT"], rows);
}
