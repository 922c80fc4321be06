"use client";

import { useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { graphql } from "@/generated";
import type { OverviewQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { label } from "@/hub/vocabulary";
import { KindBadge, titleOf } from "@/inbox/review-kind";
import { useWaiting } from "@/inbox/use-waiting";
import { Card, Page, Sheet } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Time } from "@/ui/time";
import { Activity } from "./activity";
import { Doubts } from "./doubts";
import { FirstAgent } from "./first-agent";
import { Health } from "./health";

const Overview = graphql(`
  query Overview {
    statuses: memoryCounts(by: STATUS) {
      value
      count
    }
    types: memoryCounts(by: TYPE) {
      value
      count
    }
    scopes: memoryCounts(by: SCOPE) {
      value
      count
    }
    fleets: memoryCounts(by: FLEET) {
      value
      count
    }
    flagged: memories(first: 1, filter: { hasPii: true }) {
      totalCount
    }
    agents(first: 1) {
      totalCount
    }
  }
`);

export function OverviewPage(): ReactNode {
  const query = useQuery({ queryKey: ["overview"], queryFn: () => ask(Overview) });
  // With a key in hand, the guide stays for its last step after the first memory has arrived.
  const [key, setKey] = useState("");
  return (
    <Page title="Overview">
      <Loaded query={query} rows={8}>
        {(overview) =>
          overview.statuses.length === 0 || key ? (
            <FirstAgent typedKey={key} onKey={setKey} written={overview.statuses.length > 0} />
          ) : (
            <Dashboard {...overview} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Dashboard({ statuses, types, scopes, fleets, flagged, agents }: OverviewQuery): ReactNode {
  const waiting = useWaiting();
  const stats = [
    {
      name: "Active memories",
      href: "/memories",
      amount: statuses.find(({ value }) => value === "ACTIVE")?.count ?? 0,
    },
    { name: "Agents", href: "/agents", amount: agents.totalCount },
    { name: "Open reviews", href: "/inbox", amount: waiting.data?.all.totalCount },
    { name: "With personal data", href: "/memories?pii=ANY", amount: flagged.totalCount },
  ];
  return (
    <Sheet>
      <div className="stats">
        {stats.map(({ name, href, amount }) => (
          <Link key={name} className="card" href={href}>
            <span className="muted">{name}</span>
            <strong>{amount?.toLocaleString("en") ?? "–"}</strong>
          </Link>
        ))}
      </div>
      <Doubts />
      <Activity />
      <div className="grid">
        <Card
          title="Waiting for review"
          aside={
            <Link className="link" href="/inbox">
              Open the inbox
            </Link>
          }
        >
          <Loaded query={waiting}>
            {({ all: { nodes } }) =>
              nodes.length === 0 ? (
                <Empty icon={Inbox} title="Nothing waits for review" />
              ) : (
                <ul className="lines">
                  {nodes.map(({ id, kind, createdAt, ...subject }) => (
                    <li key={id}>
                      <KindBadge kind={kind} />
                      <Link className="clip" href={`/inbox?review=${id}`}>
                        {titleOf(subject)}
                      </Link>
                      <small className="push">
                        <Time at={createdAt} />
                      </small>
                    </li>
                  ))}
                </ul>
              )
            }
          </Loaded>
        </Card>
        <Health />
      </div>
      <div className="grid">
        <Breakdown facet="type" groups={types} name={label} />
        <Breakdown facet="scope" groups={scopes} name={label} />
        <Breakdown facet="fleet" groups={fleets} name={String} />
      </div>
    </Sheet>
  );
}

const MOST_BARS = 10;

interface BreakdownProps {
  facet: string;
  groups: OverviewQuery["types"];
  name: (value: string) => string;
}

function Breakdown({ facet, groups, name }: BreakdownProps): ReactNode {
  const named = groups.flatMap(({ value, count }) => (value ? [{ value, count }] : []));
  const largest = named[0]?.count ?? 1;
  return (
    <Card
      title={`Memories by ${facet}`}
      aside={
        named.length > MOST_BARS && (
          <small>
            The largest {MOST_BARS} of {named.length}
          </small>
        )
      }
    >
      <div className="bars">
        {named.length === 0 && <p className="muted">None is active.</p>}
        {named.slice(0, MOST_BARS).map(({ value, count }) => (
          <Link key={value} href={`/memories?${new URLSearchParams({ [facet]: value })}`}>
            <i style={{ width: `${(100 * count) / largest}%` }} />
            <span className="clip">{name(value)}</span>
            <span className="muted">{count.toLocaleString("en")}</span>
          </Link>
        ))}
      </div>
    </Card>
  );
}
