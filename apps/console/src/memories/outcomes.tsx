import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { OutcomeResult } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { ActorName, Badge, type Tone } from "@/ui/badges";
import { Loaded } from "@/ui/states";
import { Time } from "@/ui/time";
import { MemoryLink } from "./open-memory";

const MemoryReports = graphql(`
  query MemoryReports($id: ID!) {
    memory(id: $id) {
      reports {
        result
        revision
        outcome {
          id
          content
          metadata
          createdAt
          author {
            ...Who
          }
        }
      }
    }
  }
`);

const RESULTS: Record<OutcomeResult, [Tone, string]> = {
  SUCCESS: ["success", "Worked"],
  PARTIAL: ["warning", "In part"],
  FAILURE: ["danger", "Failed"],
};

/** The hub gives no more of one memory's. */
const MOST_REPORTS = 50;

export function Outcomes({ memory }: { memory: { id: string; revision: number } }): ReactNode {
  const query = useQuery({
    queryKey: ["reports", memory.id],
    queryFn: async () => (await ask(MemoryReports, { id: memory.id })).memory?.reports ?? [],
  });
  return (
    <Loaded query={query}>
      {(reports) =>
        reports.length === 0 ? (
          <p className="muted">No agent has reported how using this memory turned out.</p>
        ) : (
          <ol className="timeline tight">
            {reports.map(({ result, revision, outcome }) => (
              <li key={outcome.id}>
                <div className="row">
                  <Badge tone={RESULTS[result][0]}>{RESULTS[result][1]}</Badge>
                  <ActorName actor={outcome.author} />
                  {revision < memory.revision && (
                    <small className="fixed">Revision {revision}</small>
                  )}
                  <small className="push fixed">
                    <MemoryLink id={outcome.id}>
                      <Time at={outcome.createdAt} />
                    </MemoryLink>
                  </small>
                </div>
                {(outcome.metadata as { noted?: boolean }).noted && (
                  <p className="remark" dir="auto">
                    {outcome.content}
                  </p>
                )}
              </li>
            ))}
            {reports.length === MOST_REPORTS && (
              <li className="muted">
                These are the latest {MOST_REPORTS}. Earlier ones are among{" "}
                <Link className="link" href="/memories?type=OUTCOME">
                  all outcomes
                </Link>
                .
              </li>
            )}
          </ol>
        )
      }
    </Loaded>
  );
}
