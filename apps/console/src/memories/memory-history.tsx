import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import { ask } from "@/hub/client";
import { usePages } from "@/hub/use-pages";
import { count, label } from "@/hub/vocabulary";
import { ActorName, Audience, Badge } from "@/ui/badges";
import { Difference } from "@/ui/difference";
import { Loaded } from "@/ui/states";
import { Pager } from "@/ui/table";
import { Time } from "@/ui/time";
import type { DetailedMemory } from "./memory-facts";

export function Revisions({ revisions }: Pick<DetailedMemory, "revisions">): ReactNode {
  const earliest = revisions.at(-1)?.revision ?? 1;
  return (
    <ol className="timeline">
      {revisions.map((version, index) => (
        <li key={version.revision} data-current={index === 0}>
          <div className="row">
            <strong>Revision {version.revision}</strong>
            <small className="push">
              <Time at={version.validFrom} />
            </small>
          </div>
          <Difference before={(revisions[index + 1] ?? version).content} after={version.content} />
          <div className="meta">
            <ActorName actor={version.editor} />
            <Audience of={version} />
            {label(version.type)}
          </div>
        </li>
      ))}
      {earliest > 1 && (
        <li className="muted">
          Revisions before {earliest} aren't listed. The hub gives the latest 100 that you may read.
        </li>
      )}
    </ol>
  );
}

const MemoryExposure = graphql(`
  query MemoryExposure($memoryId: ID!, $first: Int, $after: String) {
    exposure(memoryId: $memoryId, first: $first, after: $after) {
      nodes {
        actor {
          ...Who
        }
        lastShownAt
        times
        revisions
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);

export function Exposure({
  memory: { id, revision: present },
}: {
  memory: DetailedMemory;
}): ReactNode {
  const pages = usePages(
    ["exposure", id],
    async (page) => (await ask(MemoryExposure, { memoryId: id, ...page })).exposure,
  );
  return (
    <Loaded query={pages.query}>
      {({ nodes }) =>
        nodes.length === 0 ? (
          <p className="muted">No agent has been shown this memory.</p>
        ) : (
          <div className="stack">
            <ul className="lines">
              {nodes.map(({ actor, lastShownAt, times, revisions }) => (
                <li key={actor.id}>
                  <ActorName actor={actor} />
                  {revisions.some((revision) => revision < present) && (
                    <Badge tone={revisions.includes(present) ? "neutral" : "warning"}>
                      Saw {revisions.length > 1 ? "revisions" : "revision"} {revisions.join(", ")}
                    </Badge>
                  )}
                  <small className="push fixed">
                    {count(times, "time")}, last <Time at={lastShownAt} />
                  </small>
                </li>
              ))}
            </ul>
            {(pages.next ?? pages.previous) && <Pager pages={pages} />}
            <Link className="link" href={`/recall?tab=receipts&showing=${id}`}>
              See the receipts
            </Link>
          </div>
        )
      }
    </Loaded>
  );
}
