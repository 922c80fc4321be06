import type { ReactNode } from "react";
import type { MemoryRowFragment } from "@/generated/graphql";
import { ActorName, RecordBadge } from "@/ui/badges";
import { Section } from "@/ui/page";
import { MemoryLink } from "./open-memory";

/** The memories that something was merged or drawn from. */
export function Sources({ memories }: { memories: MemoryRowFragment[] }): ReactNode {
  if (memories.length === 0) return null;
  return (
    <Section title="Drawn from">
      <ul className="lines">
        {memories.map(({ id, fullTitle, author, record }) => (
          <li key={id}>
            <MemoryLink id={id} className="link clip">
              {fullTitle}
            </MemoryLink>
            <RecordBadge of={record} />
            <small className="push fixed">
              <ActorName actor={author} />
            </small>
          </li>
        ))}
      </ul>
    </Section>
  );
}
