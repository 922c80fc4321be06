import { useQuery } from "@tanstack/react-query";
import { Swords } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { MemoryTextFragment } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { Byline, MemoryText } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { Badge } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Notice } from "@/ui/states";
import { VerdictDialog } from "./verdict-dialog";

const UnsettledOf = graphql(`
  query UnsettledOf($id: ID!) {
    memory(id: $id) {
      likelyUpdates {
        ...MemoryText
      }
      likelyOutdates {
        ...MemoryText
      }
    }
    reviews(memoryId: $id, kind: CONFLICT, status: OPEN, first: 1) {
      nodes {
        id
      }
    }
  }
`);

/** What may outdate an active memory, or be outdated by it, with the step that settles each. */
export function Unsettled({ memory }: { memory: MemoryTextFragment }): ReactNode {
  const { manage } = useRights();
  const active = memory.status === "ACTIVE";
  const { data, error } = useQuery({
    queryKey: ["unsettled", memory.id],
    queryFn: () => ask(UnsettledOf, { id: memory.id }),
    enabled: active,
  });
  if (!active) return null;
  if (!data?.memory)
    return error && <small>Likely updates couldn't be loaded. {error.message}</small>;
  const [review] = data.reviews.nodes;
  const pairs = [
    ...data.memory.likelyUpdates.map((other) => ({ other, older: memory, newer: other })),
    ...data.memory.likelyOutdates.map((other) => ({ other, older: other, newer: memory })),
  ];
  return (
    <>
      {review && (
        <Notice tone="warning" icon={Swords}>
          In an open conflict with another memory.{" "}
          <Link className="link" href={`/inbox?review=${review.id}`}>
            See the review
          </Link>
        </Notice>
      )}
      {pairs.map(({ other, ...pair }) => {
        const name = other === pair.newer ? "Likely update" : "Likely outdates";
        return (
          <article
            key={name + other.id}
            className="card memory-card brief unsettled"
            aria-label={name}
          >
            <div className="row">
              <Badge tone="warning">{name}</Badge>
              <MemoryLink id={other.id} className="link push">
                Open
              </MemoryLink>
              {manage && <DialogButton dialog={<VerdictDialog {...pair} />}>Settle</DialogButton>}
            </div>
            <MemoryText of={other} />
            <Byline memory={other} at={other.occurredAt} />
          </article>
        );
      })}
    </>
  );
}
