import { ScrollText } from "lucide-react";
import { parseAsArrayOf, parseAsString, useQueryState, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { AuditFilter } from "@/generated/graphql";
import { hub } from "@/hub/client";
import { useActorOptions } from "@/hub/directory";
import { usePages, type Pages } from "@/hub/use-pages";
import { ActorName } from "@/ui/badges";
import { AnyOf, ClearFilters, DateRange, momentsOf, OneOf } from "@/ui/filters";
import { Empty } from "@/ui/states";
import { PagedTable, type Column } from "@/ui/table";
import { Time } from "@/ui/time";
import { Action, ACTIONS } from "./actions";
import type { AuditEvent } from "./export";
import { TargetName } from "./target";

const PARAMETERS = {
  action: parseAsArrayOf(parseAsString).withDefault([]),
  actor: parseAsString,
  target: parseAsString,
  from: parseAsString,
  to: parseAsString,
};

type Row = AuditEvent & { id: string };

export function useAuditFilter(): AuditFilter {
  const [{ action, actor, target, ...days }] = useQueryStates(PARAMETERS);
  return { actions: action, actorId: actor, targetId: target, ...momentsOf(days) };
}

function useAuditEvents(): Pages<Row> {
  const filter = useAuditFilter();
  return usePages(["audit", filter], async (page) => {
    const events = await hub().auditEvents({ ...page, filter, newestFirst: true });
    return {
      ...events,
      nodes: events.nodes.map((event) => ({ ...event, id: `${event.sequence}` })),
    };
  });
}

export function EventList(): ReactNode {
  const pages = useAuditEvents();
  const [{ action, actor, target, from, to }, choose] = useQueryStates(PARAMETERS);
  const [openId, open] = useQueryState("event");
  const actors = useActorOptions();
  const targets = new Map(actors.map(({ value, label }) => [value, label]));
  for (const { targetId, target } of pages.items.toReversed())
    if (target?.name && target.id === targetId) targets.set(targetId, target.name);
  const actions = [
    ...new Set([...ACTIONS, ...action, ...pages.items.map((event) => event.action)]),
  ];
  const narrowed = action.length > 0 || !!(actor ?? target ?? from ?? to);

  const columns: Column<Row>[] = [
    { header: "Action", width: 180, cell: (event) => <Action action={event.action} /> },
    {
      header: "Actor",
      width: 180,
      cell: (event) => <ActorName actor={event.actor} />,
    },
    { header: "Target", from: "medium", cell: ({ target }) => <TargetName target={target} /> },
    {
      header: "Reason",
      width: 200,
      from: "wide",
      cell: ({ reason }) => <bdi className="muted">{reason}</bdi>,
    },
    {
      header: "Event",
      width: 64,
      from: "wide",
      end: true,
      cell: ({ sequence }) => <span className="muted">{sequence}</span>,
    },
    { header: "When", width: 108, from: "medium", end: true, cell: ({ at }) => <Time at={at} /> },
  ];
  return (
    <>
      <div className="toolbar">
        <AnyOf
          label="Action"
          options={actions.map((value) => ({ value, label: value }))}
          value={action}
          onChange={(action) => choose({ action })}
        />
        <OneOf
          label="Actor"
          options={actors}
          value={actor}
          onChange={(actor) => choose({ actor })}
        />
        <OneOf
          label="Target"
          options={[...targets].map(([value, label]) => ({ value, label }))}
          value={target}
          onChange={(target) => choose({ target })}
        />
        <DateRange from={from} to={to} onChange={choose} />
        {narrowed && <ClearFilters onClick={() => choose(null)} />}
      </div>
      <PagedTable
        label="Audit events"
        pages={pages}
        columns={columns}
        openId={openId}
        onOpen={({ id }) => open(id)}
        empty={<Empty icon={ScrollText} title="No event matches" />}
      />
    </>
  );
}
