import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { GainingFragment } from "@/generated/graphql";
import { count } from "@/hub/vocabulary";
import { ActorName } from "@/ui/badges";
import { Section } from "@/ui/page";

graphql(`
  fragment Gaining on Review {
    newReaders(first: 24) {
      totalCount
      nodes {
        ...Who
      }
    }
  }
`);

export function NewReaders({
  review,
  title = "Who gains access",
}: {
  review: GainingFragment;
  title?: string;
}): ReactNode {
  const { nodes, totalCount } = review.newReaders;
  return (
    <Section
      title={title}
      aside={totalCount > 0 && <small>{count(totalCount, "new reader")}</small>}
    >
      {totalCount === 0 && <p className="muted">Nobody who can't read it already.</p>}
      <ul className="row wrap">
        {nodes.map((actor) => (
          <li key={actor.id} className="pill">
            <ActorName actor={actor} />
          </li>
        ))}
        {totalCount > nodes.length && (
          <li className="muted">and {totalCount - nodes.length} more</li>
        )}
      </ul>
    </Section>
  );
}
