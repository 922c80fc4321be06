"use client";

import type { Client } from "@memhub/client";
import { useMutation } from "@tanstack/react-query";
import { Ban, Download, ShieldCheck, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import type { NodeOf } from "@/hub/directory";
import { usePages } from "@/hub/use-pages";
import { count } from "@/hub/vocabulary";
import { ActorName, Badge } from "@/ui/badges";
import { Menu } from "@/ui/menu";
import { useOverlays } from "@/ui/overlays";
import { Page } from "@/ui/page";
import { Empty, Notice } from "@/ui/states";
import { PagedTable, type Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { Time } from "@/ui/time";
import { useTab } from "@/ui/use-tab";
import { EventPane } from "./event-pane";
import { EventList, useAuditFilter } from "./events";
import { exportEvents, type ExportFormat } from "./export";

const TABS = { events: "Events", refusals: "Refusals" };

export function AuditPage(): ReactNode {
  const [tab, setTab] = useTab(TABS);
  const {
    data: verdict,
    error,
    isPending,
    mutate: verify,
  } = useMutation({ mutationFn: () => hub().verifyAudit() });
  const actions = (
    <>
      <button className="button" aria-busy={isPending} onClick={() => verify()}>
        <ShieldCheck /> Verify the chain
      </button>
      <Export />
    </>
  );
  return (
    <>
      <Page
        title="Audit"
        beside={<Tabs label="View" tabs={TABS} value={tab} onChange={setTab} />}
        actions={tab === "events" && actions}
      >
        {verdict?.intact && (
          <Notice tone="success" icon={ShieldCheck}>
            <strong>The chain is intact:</strong> {count(verdict.events, "event")}. Keep its last
            hash elsewhere to catch a rewrite: <code>{verdict.headHash}</code>
          </Notice>
        )}
        {verdict?.intact === false && (
          <Notice tone="danger" icon={ShieldX}>
            <strong>The chain breaks at event {verdict.brokenAt}.</strong> {verdict.problem}
          </Notice>
        )}
        {error && (
          <Notice tone="warning" icon={ShieldX}>
            The chain couldn't be checked. {error.message}
          </Notice>
        )}
        {tab === "events" ? <EventList /> : <Refusals />}
      </Page>
      {tab === "events" && <EventPane />}
    </>
  );
}

function Export(): ReactNode {
  const filter = useAuditFilter();
  const { toast } = useOverlays();
  const { mutate, isPending } = useMutation({
    mutationFn: (format: ExportFormat) => exportEvents(filter, format),
    onSuccess: (events) => toast({ message: `Exported ${count(events, "event")}.` }),
    onError: ({ message }) => toast({ message, failed: true }),
  });
  const items = [
    { label: "CSV", onSelect: () => mutate("csv") },
    { label: "JSON Lines", onSelect: () => mutate("jsonl") },
  ];
  return (
    <Menu label="Export" items={items}>
      <button className="button" disabled={isPending}>
        <Download /> {isPending ? "Exporting…" : "Export"}
      </button>
    </Menu>
  );
}

const REFUSAL_COLUMNS: Column<NodeOf<Client["refusals"]>>[] = [
  { header: "Actor", cell: ({ actor }) => <ActorName actor={actor} /> },
  { header: "Asked for", cell: ({ operation }) => <code>{operation}</code> },
  {
    header: "Answer",
    from: "medium",
    cell: ({ code }) => (
      <Badge tone="danger">
        <code>{code}</code>
      </Badge>
    ),
  },
  { header: "When", width: 108, end: true, cell: ({ at }) => <Time at={at} /> },
];

function Refusals(): ReactNode {
  const pages = usePages(["refusals"], (page) => hub().refusals(page));
  const empty = (
    <Empty icon={Ban} title="Nothing has been refused">
      Requests that permissions or policy turn down are listed here.
    </Empty>
  );
  return <PagedTable label="Refusals" pages={pages} columns={REFUSAL_COLUMNS} empty={empty} />;
}
