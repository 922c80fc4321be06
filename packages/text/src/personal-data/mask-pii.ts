import type { PiiSpan } from "./kinds.js";

/** Replaces each span with its kind in brackets, such as `[EMAIL]`. */
export function maskPii(text: string, spans: readonly PiiSpan[]): string {
  let masked = "";
  let position = 0;
  for (const { kind, start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= position) masked += `${text.slice(position, start)}[${kind}]`;
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}
