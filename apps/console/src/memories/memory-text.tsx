import { Fragment, type ReactNode } from "react";
import type { MemoryRowFragment, MemoryTextFragment } from "@/generated/graphql";
import { label } from "@/hub/vocabulary";
import { ActorName, Audience, RecordBadge } from "@/ui/badges";
import { Time } from "@/ui/time";

export type Marked = Pick<MemoryTextFragment, "content" | "piiSpans">;

/** A memory's content as plain text, with personal data, or the markers in its place, marked. */
export function MemoryText({ of: { content, piiSpans } }: { of: Marked }): ReactNode {
  return (
    <p className="prose" dir="auto">
      {piiSpans.map(({ kind, start, end }, index) => (
        <Fragment key={start}>
          {content.slice(piiSpans[index - 1]?.end ?? 0, start)}
          <mark title={label(kind)}>{content.slice(start, end)}</mark>
        </Fragment>
      ))}
      {content.slice(piiSpans.at(-1)?.end ?? 0)}
    </p>
  );
}

export function Byline({
  memory,
  at = memory.createdAt,
  children,
}: {
  memory: MemoryRowFragment;
  at?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="meta">
      <ActorName actor={memory.author} />
      <Audience of={memory} />
      <Time at={at} />
      <RecordBadge of={memory.record} />
      {children}
    </div>
  );
}
