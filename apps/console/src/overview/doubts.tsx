import { CircleCheck, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { VerdictDialog } from "@/chains/verdict-dialog";
import { graphql } from "@/generated";
import type { DoubtKind, DoubtListQuery } from "@/generated/graphql";
import { WEEKLY } from "@/hub/cache";
import { ask } from "@/hub/client";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { count } from "@/hub/vocabulary";
import { NewReaders } from "@/inbox/new-readers";
import { MemoryLink } from "@/memories/open-memory";
import { ArchiveDialog } from "@/memories/status-dialogs";
import { Badge, type Tone } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Card } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Pager } from "@/ui/table";
import { Unanswered } from "./unanswered";

const DoubtList = graphql(`
  query DoubtList($first: Int, $after: String) {
    doubts(first: $first, after: $after) {
      nodes {
        kind
        agents
        times
        memory {
          ...MemoryText
        }
        other {
          ...MemoryText
        }
        review {
          id
          ...Gaining
          rival {
            id
          }
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);
type Doubt = DoubtListQuery["doubts"]["nodes"][number];

const SHOWN = 5;

const KINDS: Record<DoubtKind, { tone: Tone; name: string; lead: string }> = {
  UPDATED: { tone: "warning", name: "Likely outdated", lead: "Newer:" },
  CONTESTED: { tone: "danger", name: "Contested", lead: "Against:" },
  FAILING: { tone: "danger", name: "Failing", lead: "It" },
};

export function Doubts(): ReactNode {
  const pages = usePages(
    [WEEKLY, "doubts"],
    async (page) => (await ask(DoubtList, page)).doubts,
    SHOWN,
  );
  return (
    <Card title="Is what your agents are told true?" aside={<small>The last 7 days</small>}>
      <Loaded query={pages.query}>
        {({ nodes, totalCount }) => (
          <>
            <p className="answer">
              {totalCount === 0 ? (
                <>
                  <CircleCheck className="text-success" /> No agent got a memory that is in doubt.
                </>
              ) : (
                <>
                  <TriangleAlert className="text-warning" /> Agents got{" "}
                  {count(totalCount, "memory that is", "memories that are")} in doubt.
                </>
              )}
            </p>
            <ul className="lines" aria-label="Memories in doubt">
              {nodes.map((doubt) => (
                <Line key={doubt.memory.id} {...doubt} />
              ))}
            </ul>
            {totalCount > SHOWN && <Pager pages={pages} />}
          </>
        )}
      </Loaded>
      <Unanswered />
    </Card>
  );
}

function Line(doubt: Doubt): ReactNode {
  const { kind, memory, other, agents, times } = doubt;
  const { tone, name, lead } = KINDS[kind];
  return (
    <li className="doubt">
      <span className="entry">
        <span className="row">
          <Badge tone={tone}>{name}</Badge>
          <MemoryLink id={memory.id} className="link clip">
            <bdi>{memory.fullTitle}</bdi>
          </MemoryLink>
        </span>
        <small className="clip">
          {lead} <bdi>{other?.content ?? memory.record?.summary}</bdi>
        </small>
      </span>
      <span className="entry reach">
        {count(agents, "agent")}
        <small>{count(times, "answer")}</small>
      </span>
      <Remedy {...doubt} />
    </li>
  );
}

function Remedy({ kind, memory, other, review }: Doubt): ReactNode {
  const { manage, decide } = useRights();
  if (review && other) {
    const [older, newer] = review.rival?.id === memory.id ? [memory, other] : [other, memory];
    // Only the inbox tells two masked values apart.
    return decide && !older.masked && !newer.masked ? (
      <DialogButton
        dialog={
          <VerdictDialog older={older} newer={newer} reviewId={review.id}>
            {review.newReaders.totalCount > 0 && (
              <NewReaders review={review} title="Who gains access if the update holds" />
            )}
          </VerdictDialog>
        }
      >
        Settle
      </DialogButton>
    ) : (
      <Link className="button" href={`/inbox?review=${review.id}`}>
        Review
      </Link>
    );
  }
  if (!manage) return null;
  if (kind === "FAILING")
    return <DialogButton dialog={<ArchiveDialog memories={[memory]} />}>Archive</DialogButton>;
  return (
    other && (
      <DialogButton dialog={<VerdictDialog older={memory} newer={other} />}>Settle</DialogButton>
    )
  );
}
