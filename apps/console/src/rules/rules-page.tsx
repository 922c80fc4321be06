"use client";

import { useQuery } from "@tanstack/react-query";
import { Inbox, Plus, Scale } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { RuleListQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { count } from "@/hub/vocabulary";
import { useOpenMemory } from "@/memories/open-memory";
import { ActorName, Audience, Badge } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Page } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Table, type Column } from "@/ui/table";
import { RuleDialog } from "./rule-dialog";

const RuleList = graphql(`
  query RuleList {
    rules {
      ...MemoryRow
      content
      priority
      project
      heldEdit {
        id
      }
      addressee {
        name
      }
    }
    reviews(kind: RULE, status: OPEN, first: 0) {
      totalCount
    }
  }
`);

const COLUMNS: Column<RuleListQuery["rules"][number]>[] = [
  {
    header: "Rule",
    cell: ({ content, heldEdit }) => (
      <span className="row">
        <bdi className="clip">{content}</bdi>
        {heldEdit && <Badge tone="warning">Edit waits</Badge>}
      </span>
    ),
  },
  { header: "Binds", width: 170, from: "medium", cell: (rule) => <Audience of={rule} /> },
  {
    header: "Project",
    width: 130,
    from: "wide",
    cell: ({ project }) => project ?? <span className="muted">Any</span>,
  },
  {
    header: "Author",
    width: 190,
    from: "wide",
    cell: ({ author }) => <ActorName actor={author} />,
  },
  { header: "Priority", width: 90, end: true, cell: ({ priority }) => priority },
];

export function RulesPage(): ReactNode {
  const { manage } = useRights();
  const [openId, open] = useOpenMemory();
  const query = useQuery({ queryKey: ["rules"], queryFn: () => ask(RuleList) });
  const waiting = query.data?.reviews.totalCount ?? 0;
  const actions = (
    <>
      {waiting > 0 && (
        <Link className="button" href="/inbox?kind=RULE">
          <Inbox /> {count(waiting, "proposal")}
        </Link>
      )}
      {manage && (
        <DialogButton dialog={<RuleDialog />}>
          <Plus /> New rule
        </DialogButton>
      )}
    </>
  );
  const empty = (
    <Empty icon={Scale} title="No rules">
      A rule is a standing instruction. Agents get theirs, highest priority first, as they start
      work.
    </Empty>
  );
  return (
    <Page title="Rules" actions={actions}>
      <div className="scroll" tabIndex={0}>
        <Loaded query={query} rows={8}>
          {({ rules }) => (
            <Table
              label="Rules"
              rows={rules}
              columns={COLUMNS}
              empty={empty}
              openId={openId}
              onOpen={({ id }) => open(id)}
            />
          )}
        </Loaded>
      </div>
    </Page>
  );
}
