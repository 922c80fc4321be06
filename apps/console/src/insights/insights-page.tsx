"use client";

import { useQueries } from "@tanstack/react-query";
import { Combine, Lightbulb } from "lucide-react";
import Link from "next/link";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { InsightKind, InsightListQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { Byline, MemoryText } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { ArchiveDialog } from "@/memories/status-dialogs";
import { WriteDialog } from "@/memories/write-dialogs";
import { Badge, type Tone } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { OneOf } from "@/ui/filters";
import { Page, Sheet } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Pager } from "@/ui/table";
import { CrystalliseDialog } from "./merge-dialogs";

const InsightList = graphql(`
  query InsightList($kind: InsightKind!, $first: Int, $after: String) {
    insightsOfKind(kind: $kind, first: $first, after: $after) {
      nodes {
        kind
        summary
        question
        reviewId
        memories {
          ...MemoryText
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
type Insight = InsightListQuery["insightsOfKind"]["nodes"][number];

const KINDS: Record<InsightKind, { tone: Tone; label: string }> = {
  FAILING: { tone: "danger", label: "Failing" },
  CONTESTED: { tone: "danger", label: "Contested" },
  DISAGREEMENT: { tone: "warning", label: "Fleets disagree" },
  UNANSWERED: { tone: "warning", label: "Unanswered" },
  DUPLICATED: { tone: "info", label: "Duplicated" },
  STALE: { tone: "neutral", label: "Stale" },
};
const NAMES = Object.keys(KINDS) as InsightKind[];
const FIRST_OF_EACH = 5;
/** Further memories of one finding are listed by their titles. */
const MOST_SHOWN = 4;

export function InsightsPage(): ReactNode {
  const { manage, inspect } = useRights();
  const [kind, setKind] = useQueryState("kind", parseAsStringLiteral(NAMES));
  const kinds = NAMES.filter((name) => inspect || name !== "UNANSWERED");
  const options = kinds.map((value) => ({ value, label: KINDS[value].label }));
  const actions = (
    <>
      <OneOf label="Kind" options={options} value={kind} onChange={setKind} />
      {manage && (
        <DialogButton dialog={<CrystalliseDialog />}>
          <Combine /> Merge duplicates
        </DialogButton>
      )}
    </>
  );
  return (
    <Page title="Insights" actions={actions}>
      {kind ? <OfKind key={kind} kind={kind} /> : <FirstOfEach kinds={kinds} />}
    </Page>
  );
}

function FirstOfEach({ kinds }: { kinds: InsightKind[] }): ReactNode {
  const queries = useQueries({
    queries: kinds.map((kind) => ({
      queryKey: ["first insights", kind],
      queryFn: async () => (await ask(InsightList, { kind, first: FIRST_OF_EACH })).insightsOfKind,
    })),
  });
  return (
    <Sheet narrow>
      {queries.every(({ data }) => data?.totalCount === 0) && <NoFindings />}
      {queries.map((query, index) => (
        <Loaded key={kinds[index]} query={query} rows={1}>
          {({ nodes, nodes: [first], totalCount }) => (
            <>
              <Findings insights={nodes} />
              {first && totalCount > nodes.length && (
                <Link className="link" href={`/insights?kind=${first.kind}`}>
                  {KINDS[first.kind].label}: see all {totalCount.toLocaleString("en")}
                </Link>
              )}
            </>
          )}
        </Loaded>
      ))}
    </Sheet>
  );
}

function OfKind({ kind }: { kind: InsightKind }): ReactNode {
  const pages = usePages(
    ["insights", kind],
    async (page) => (await ask(InsightList, { kind, ...page })).insightsOfKind,
  );
  return (
    <>
      <Sheet narrow key={pages.offset}>
        <Loaded query={pages.query} rows={8}>
          {({ nodes }) => (nodes.length === 0 ? <NoFindings /> : <Findings insights={nodes} />)}
        </Loaded>
      </Sheet>
      <Pager pages={pages} />
    </>
  );
}

function NoFindings(): ReactNode {
  return (
    <Empty icon={Lightbulb} title="Nothing needs a look">
      Failing, contested, duplicated and stale memories show here, with fleets that disagree and
      questions that find nothing.
    </Empty>
  );
}

function Findings({ insights }: { insights: Insight[] }): ReactNode {
  return insights.map((insight) => (
    <Finding key={insight.question ?? insight.memories.map(({ id }) => id).join()} {...insight} />
  ));
}

function Finding(insight: Insight): ReactNode {
  const { kind, summary, question, memories } = insight;
  return (
    <article className="card" aria-label={KINDS[kind].label}>
      <header>
        <span className="row">
          <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge>
          {summary}
        </span>
        <Remedy {...insight} />
      </header>
      <div className="abreast">
        {question && (
          <div className="memory-card">
            <p className="prose" dir="auto">
              {question}
            </p>
          </div>
        )}
        {memories.slice(0, MOST_SHOWN).map((memory) => (
          <div className="memory-card" key={memory.id}>
            <MemoryText of={memory} />
            <Byline memory={memory}>
              <MemoryLink id={memory.id} className="link push">
                Open
              </MemoryLink>
            </Byline>
          </div>
        ))}
      </div>
      <ul className="lines">
        {memories.slice(MOST_SHOWN).map(({ id, fullTitle }) => (
          <li key={id}>
            <MemoryLink id={id} className="clip">
              {fullTitle}
            </MemoryLink>
          </li>
        ))}
      </ul>
    </article>
  );
}

function Remedy({ kind, reviewId, memories }: Insight): ReactNode {
  const { manage } = useRights();
  if (reviewId)
    return (
      <Link className="button" href={`/inbox?review=${reviewId}`}>
        Review
      </Link>
    );
  if (!manage || kind === "DISAGREEMENT") return null;
  if (kind === "UNANSWERED")
    return <DialogButton dialog={<WriteDialog />}>Write the answer</DialogButton>;
  if (kind !== "DUPLICATED")
    return <DialogButton dialog={<ArchiveDialog memories={memories} />}>Archive</DialogButton>;
  return (
    <DialogButton dialog={<CrystalliseDialog memoryIds={memories.map(({ id }) => id)} />}>
      Merge
    </DialogButton>
  );
}
