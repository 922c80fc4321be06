"use client";

import { useQuery } from "@tanstack/react-query";
import { GitCommitVertical } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { SupersededRowFragment } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { SearchBox } from "@/ui/filters";
import { Page, Sheet } from "@/ui/page";
import { Empty } from "@/ui/states";
import { PagedTable, type Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { Time } from "@/ui/time";
import { BASES } from "./basis";
import { Chain } from "./chain";

graphql(`
  fragment SupersededRow on Memory {
    id
    fullTitle
    supersession {
      basis
      createdAt
    }
  }
`);

const Superseded = graphql(`
  query Superseded($first: Int, $after: String, $search: String) {
    memories(
      first: $first
      after: $after
      filter: { statuses: [SUPERSEDED], searchPrefixes: $search }
    ) {
      nodes {
        ...SupersededRow
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);

const Unchecked = graphql(`
  query Unchecked($first: Int, $after: String) {
    uncheckedSupersessions(first: $first, after: $after) {
      nodes {
        ...SupersededRow
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);

const COLUMNS: Column<SupersededRowFragment>[] = [
  {
    header: "Superseded memory",
    cell: ({ fullTitle, supersession }) => (
      <span className="entry">
        <bdi className="clip">{fullTitle}</bdi>
        <small className="row">
          {supersession ? BASES[supersession.basis] : "Superseded"}
          <span className="push">{supersession && <Time at={supersession.createdAt} />}</span>
        </small>
      </span>
    ),
  },
];

export function ChainsPage(): ReactNode {
  const [q, setQ] = useQueryState("q", { defaultValue: "" });
  const [chosen, choose] = useQueryState("chain");
  const search = q.trim() || null;
  const { manage } = useRights();
  const waiting = useQuery({
    queryKey: ["unchecked"],
    queryFn: async () => (await ask(Unchecked, { first: 0 })).uncheckedSupersessions.totalCount,
    enabled: manage,
  }).data;
  const [view, setView] = useQueryState(
    "tab",
    parseAsStringLiteral(["all", "unchecked"] as const).withDefault("all"),
  );
  const unchecked = manage && view === "unchecked";
  const pages = usePages(["superseded", unchecked, search], async (page) =>
    unchecked
      ? (await ask(Unchecked, page)).uncheckedSupersessions
      : (await ask(Superseded, { ...page, search })).memories,
  );
  // A link that has been checked leaves the list, and the next one takes its place.
  const gone = unchecked && !pages.items.some(({ id }) => id === chosen);
  const openId = (!gone && chosen) || pages.items[0]?.id;

  const empty = (
    <Empty
      icon={GitCommitVertical}
      title={
        unchecked
          ? "Every link has been checked"
          : search
            ? "No chain matches"
            : "Nothing has been superseded"
      }
    >
      When a memory replaces another, the two form a chain.
    </Empty>
  );
  return (
    <Page
      title="Supersession chains"
      beside={
        (unchecked || !!waiting) && (
          <Tabs
            label="Links"
            tabs={{ all: "All", unchecked: `To check (${waiting ?? 0})` }}
            value={view}
            onChange={(next) => Promise.all([setView(next), choose(null)])}
          />
        )
      }
    >
      <div className="split">
        <div className="split-list">
          <div className="toolbar">
            {unchecked ? (
              <small>
                Release 0.1.0 retired these by their wording alone, sometimes wrongly. Confirm or
                undo each link.
              </small>
            ) : (
              <SearchBox label="Search superseded memories" value={q} onChange={setQ} />
            )}
          </div>
          <PagedTable
            label="Superseded memories"
            pages={pages}
            columns={COLUMNS}
            empty={empty}
            openId={openId}
            onOpen={({ id }) => choose(id)}
          />
        </div>
        {openId && (
          <Sheet narrow>
            <Chain id={openId} />
          </Sheet>
        )}
      </div>
    </Page>
  );
}
