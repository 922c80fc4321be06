import type { Client, Review, SkillVersion } from "@memhub/client";
import { clip, oneLine, kebabCase } from "../terminal.js";
import { authorOf } from "./memory.js";

export type Patch = Awaited<ReturnType<Client["skillDiff"]>>[number];

export function subjectOf({ skillVersion: version, memory }: Review): string {
  if (version) return `${version.name}, version ${version.number}`;
  return clip(oneLine(memory?.content ?? "(out of view)"), 80);
}

export function describeFinding(finding: SkillVersion["findings"][number]): string {
  const { severity, message, path, line } = finding;
  const place = path ? `${path}${line ? `:${line}` : ""}: ` : "";
  return oneLine(`${kebabCase(severity)}: ${place}${message}`);
}

/** What others wrote is marked on every line, and the scan comes last, next to the question. */
export function describeReview(review: Review, patches: Patch[]): string {
  const { id, kind, status, requester, scope, reason, memory, edit, rival, skillVersion } = review;
  const quoted = (text: string): string => text.trimEnd().replaceAll(/^/gm, "  > ");
  return [
    `Review ${id}: ${kebabCase(kind)}, ${kebabCase(status)}`,
    `From ${authorOf(requester)}${scope ? `, for ${kebabCase(scope)} scope` : ""}`,
    ...(reason ? ["Because:", quoted(reason)] : []),
    ...(memory ? [`Memory ${memory.id}:`, quoted(memory.content)] : []),
    ...(edit
      ? [`Would read, under the title "${oneLine(edit.title)}":`, quoted(edit.content)]
      : []),
    ...(rival
      ? [
          `Would supersede ${rival.id}${rival.proven ? ", which is proven" : ""}:`,
          quoted(rival.content),
        ]
      : []),
    ...(skillVersion ? [`Skill ${subjectOf(review)}`] : []),
    ...patches.flatMap(({ path, kind, patch, executable }) => [
      `${oneLine(path)} (${kebabCase(kind)}${executable ? ", executable" : ""})`,
      quoted(patch ?? "(not text)"),
    ]),
    ...((edit ?? memory)?.warnings.map((warning) => `warning: ${warning}`) ?? []),
    ...(skillVersion?.findings.map(describeFinding) ?? []),
  ].join("\n");
}
