import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { MemoryFilter, MemoryRowFragment } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { usePages, type Pages } from "@/hub/use-pages";
import { label } from "@/hub/vocabulary";
import { ActorName, Audience, PiiBadge, Status } from "@/ui/badges";
import { PagedTable, type Column } from "@/ui/table";
import { Time } from "@/ui/time";
import type { Selection } from "@/ui/use-selection";
import { useOpenMemory } from "./open-memory";

const MemoryList = graphql(`
  query MemoryList($first: Int, $after: String, $filter: MemoryFilter) {
    memories(first: $first, after: $after, filter: $filter) {
      nodes {
        ...MemoryRow
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);

export function useMemoryPages(filter: MemoryFilter): Pages<MemoryRowFragment> {
  return usePages(
    ["memories", filter],
    async (page) => (await ask(MemoryList, { ...page, filter })).memories,
  );
}

const TYPE_COLUMN: Column<MemoryRowFragment> = {
  header: "Type",
  width: 104,
  from: "wide",
  cell: ({ type }) => <span className="muted">{label(type)}</span>,
};

interface MemoryTableProps {
  pages: Pages<MemoryRowFragment>;
  empty: ReactNode;
  selection?: Selection;
  /** Takes the place of the type. */
  detail?: Column<MemoryRowFragment>;
}

export function MemoryTable({ detail, ...table }: MemoryTableProps): ReactNode {
  const [openId, open] = useOpenMemory();
  const columns: Column<MemoryRowFragment>[] = [
    {
      header: "Memory",
      cell: ({ fullTitle, status, pii, endUser }) => (
        <span className="row">
          <bdi className="clip">{fullTitle}</bdi>
          {endUser && <bdi className="clip muted">for {endUser}</bdi>}
          {status !== "ACTIVE" && <Status status={status} />}
          {!detail && <PiiBadge kinds={pii} />}
        </span>
      ),
    },
    detail ?? TYPE_COLUMN,
    {
      header: "Audience",
      width: 164,
      from: detail ? "wide" : "medium",
      cell: (memory) => <Audience of={memory} />,
    },
    {
      header: "Author",
      width: 190,
      from: "wide",
      cell: ({ author }) => <ActorName actor={author} />,
    },
    { header: "Written", width: 108, end: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
  ];
  return (
    <PagedTable
      label="Memories"
      columns={columns}
      openId={openId}
      onOpen={({ id }) => open(id)}
      {...table}
    />
  );
}
