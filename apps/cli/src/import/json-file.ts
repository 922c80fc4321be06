import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import { badInput } from "../failure.js";
import { audienceLimit, fieldsOf } from "./marks.js";
import type { Report } from "./report.js";

export interface Entry {
  line: number;
  value: unknown;
}

/** The lists in which other memory systems return their records. */
const LISTS = ["results", "memories", "items", "data", "facts", "entities", "relations"];

/** The records of JSON Lines, of an array, of indented objects, or of an export's lists. */
export function recordsIn(saved: string, file: string, report: Report): Entry[] {
  // Copied from a chat, JSON comes in a Markdown fence.
  const text = saved.replaceAll(/^```\w*[ \t]*$/gm, "");
  const lines = text.split("\n");
  const start = lines.find((line) => line.trim())?.trim() ?? "";
  if (!start) report.skip({ file }, "It has no rows.");
  // In JSON Lines a broken line spoils no other, so each is read alone.
  const isOneDocument = start === "{" || (start.startsWith("[") && !start.endsWith("]"));
  const parts = isOneDocument
    ? [{ line: 1, json: `[${text.replaceAll(/^\}(?=\s*^\{)/gm, "},")}\n]` }]
    : lines.map((line, index) => ({ line: index + 1, json: `[${line}\n]` }));

  return parts.flatMap(({ line, json }) => {
    const errors: ParseError[] = [];
    const root = parseTree(json, errors, { allowTrailingComma: true });
    const lineAt = lineCounter(json, line);
    if (root && !errors[0]) {
      const note = (message: string): void => report.note({ file, line }, message);
      return nodesIn(root, note).map((node) => ({
        line: lineAt(node.offset),
        value: getNodeValue(node) as unknown,
      }));
    }
    const cause = errors[0]
      ? printParseErrorCode(errors[0].error)
          .replaceAll(/\B(?=[A-Z])/g, " ")
          .toLowerCase()
      : "";
    const at = isOneDocument ? lineAt(errors[0]?.offset ?? 0) : line;
    const advice = isOneDocument
      ? "Nothing of the file is imported."
      : "Put one object on each line.";
    report.refuse({ file, line: at }, badInput(`This isn't JSON (${cause}). ${advice}`));
    return [];
  });
}

function nodesIn(node: Node, note: (message: string) => void): Node[] {
  if (node.type === "array") return (node.children ?? []).flatMap((child) => nodesIn(child, note));
  const keys =
    node.type === "object"
      ? (node.children ?? []).map(({ children }) => String(children?.[0]?.value))
      : [];
  const lists = keys.filter(
    (key) => LISTS.includes(key) && findNodeAtLocation(node, [key])?.type === "array",
  );
  if (lists.length === 0 || keys.some((key) => /^(content|memory|text|observations)$/i.test(key)))
    return [node];
  const others = keys.filter((key) => !lists.includes(key));
  // What limits a whole list isn't passed on to its records, so such a list is refused.
  if (
    audienceLimit(fieldsOf(getNodeValue(node))) ||
    others.some((key) => /^(end_?user|user_?id)$/i.test(key))
  )
    return [node];
  if (others.length > 0)
    note(`Only ${lists.join(" and ")} is imported, and not ${others.join(", ")}.`);
  return lists.flatMap((key) => findNodeAtLocation(node, [key])?.children ?? []);
}

/** Offsets must come in order. */
function lineCounter(text: string, line: number): (offset: number) => number {
  let from = 0;
  return (offset) => {
    for (; from < offset; from++) if (text[from] === "\n") line++;
    return line;
  };
}
