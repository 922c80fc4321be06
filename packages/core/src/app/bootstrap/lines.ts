import type { Correction } from "../../features/feeds/index.js";
import { recordInWords } from "../../features/learning/index.js";
import type { Actor, Caller } from "../../kernel/actors.js";
import type { RecallHit } from "../../search/succession.js";
import type { Memory } from "../../store/memory.js";

/** Every further line is indented, so that no text can pose as another entry or as a heading. */
export function bullet(text: string): string {
  return `- ${text
    .trim()
    .split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/)
    .join("\n  > ")}`;
}

export function statusLine({ name, trust, role, fleet, tenant }: Caller, project?: string): string {
  const places = [
    fleet && `fleet ${fleet.name}`,
    `tenant ${tenant.name}`,
    project && `project ${project}`,
  ];
  return bullet(`You are ${name} (${trust ?? role}): ${places.filter(Boolean).join(", ")}.`);
}

/** A rule or a skill, with where it came from. */
export function orderLine(text: string, author: Actor, approver?: Actor): string {
  return bullet(
    `${text.trim()} (from ${author.name}${approver ? `, approved by ${approver.name}` : ""})`,
  );
}

export function noteLine(memory: Memory, text: string, hit?: RecallHit, approver?: Actor): string {
  const { author, occurredAt, record, id } = memory;
  const facts = [
    (memory.speaker ?? memory.role) &&
      `said by ${memory.speaker ?? `the ${memory.role?.toLowerCase()}`}`,
    author.name,
    author.trust,
    approver && `approved by ${approver.name}`,
    occurredAt.toISOString().slice(0, 10),
    record && recordInWords(record),
    hit?.contested && "contested",
    ...(hit?.newer ?? []).map((newer) => `may be outdated by ${newer.id}`),
    `id ${id}`,
  ];
  return bullet(`${text.trim()} (${facts.filter(Boolean).join(", ")})`);
}

export function correctionLine({ kind, memoryId, skill, replacement }: Correction): string {
  if (skill)
    return bullet(`The skill ${skill} was withdrawn as harmful. Don't follow what it said.`);
  const what = `Memory ${memoryId} was ${kind.toLowerCase()}`;
  if (!replacement) return bullet(`${what}. Don't rely on it.`);
  const isBack = replacement.id === memoryId && kind !== "EDITED";
  return noteLine(
    replacement,
    `${what}${isBack ? ", and holds again" : ". Now"}: ${replacement.summary}`,
  );
}
