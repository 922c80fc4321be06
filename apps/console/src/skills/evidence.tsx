import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { SightingsFragment } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { NOTHING, usePages } from "@/hub/use-pages";
import { ActorName, Badge } from "@/ui/badges";
import { Loaded } from "@/ui/states";
import { Pager } from "@/ui/table";
import { Time } from "@/ui/time";

graphql(`
  fragment Sightings on WorkflowEvidenceConnection {
    nodes {
      id
      at
      steps
      note
      outcomeId
      actor {
        ...Who
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
    totalCount
  }
`);

const EvidenceOf = graphql(`
  query EvidenceOf($id: ID!, $ofWorkflow: Boolean!, $first: Int, $after: String) {
    workflow(id: $id) @include(if: $ofWorkflow) {
      evidence(first: $first, after: $after) {
        ...Sightings
      }
    }
    skillVersion(id: $id) @skip(if: $ofWorkflow) {
      evidence(first: $first, after: $after) {
        ...Sightings
      }
    }
  }
`);

export function Evidence({ id, of }: { id: string; of: "workflow" | "skillVersion" }): ReactNode {
  const pages = usePages(["evidence", id], async (page) => {
    const found = await ask(EvidenceOf, { id, ofWorkflow: of === "workflow", ...page });
    return found[of]?.evidence ?? NOTHING;
  });
  return (
    <>
      <Loaded query={pages.query}>{({ nodes }) => <Sightings sightings={nodes} />}</Loaded>
      {(pages.next ?? pages.previous) && <Pager pages={pages} />}
    </>
  );
}

function Sightings({ sightings }: { sightings: SightingsFragment["nodes"] }): ReactNode {
  if (sightings.length === 0)
    return <p className="muted">It was written by its author, not drawn from experience.</p>;
  return (
    <ol className="timeline tight" aria-label="Evidence">
      {sightings.map(({ id, at, actor, steps, note, outcomeId }) => (
        <li key={id}>
          <div className="row">
            <Badge tone={outcomeId ? "success" : "neutral"}>
              {outcomeId ? "Worked" : "Tracked"}
            </Badge>
            <ActorName actor={actor} />
            <small className="push fixed">
              <Time at={at} />
            </small>
          </div>
          {note && (
            <p className="remark" dir="auto">
              {note}
            </p>
          )}
          {steps.length > 0 && (
            <small className="remark" dir="auto">
              {steps.join(" → ")}
            </small>
          )}
        </li>
      ))}
    </ol>
  );
}
