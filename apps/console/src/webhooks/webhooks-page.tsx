"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus, SearchX, Webhook as WebhookIcon } from "lucide-react";
import { useQueryState } from "nuqs";
import { useEffect, type ReactNode } from "react";
import { graphql } from "@/generated";
import type { WebhookListQuery } from "@/generated/graphql";
import { cache } from "@/hub/cache";
import { ask, hub } from "@/hub/client";
import { NOTHING, usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { count, label } from "@/hub/vocabulary";
import { ActorName, Badge } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Facts, Page, Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable, Pager, type Column } from "@/ui/table";
import { Time } from "@/ui/time";
import { CreateWebhookDialog, DeleteWebhookDialog, PauseWebhookDialog } from "./webhook-dialogs";

const WebhookList = graphql(`
  query WebhookList($first: Int, $after: String) {
    webhooks(first: $first, after: $after) {
      nodes {
        id
        url
        topic
        failures
        pausedAt
        owner {
          ...Who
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
type Webhook = WebhookListQuery["webhooks"]["nodes"][number];

const POLL_MS = 3_000;

const COLUMNS: Column<Webhook>[] = [
  { header: "Receiver", cell: ({ url }) => <code>{url}</code> },
  { header: "Topic", width: 140, from: "medium", cell: ({ topic }) => label(topic) },
  {
    header: "Reads as",
    width: 190,
    from: "wide",
    cell: ({ owner }) => <ActorName actor={owner} />,
  },
  { header: "State", width: 120, end: true, cell: (webhook) => <State {...webhook} /> },
];

export function WebhooksPage(): ReactNode {
  const { manage } = useRights();
  const [openId, open] = useQueryState("webhook");
  const pages = usePages(["webhooks"], async (page) => (await ask(WebhookList, page)).webhooks);
  // A delivery is no change to the audit chain, so nothing else would read these again.
  useEffect(() => {
    if (!pages.query.isSuccess) return undefined;
    const timer = setInterval(() => {
      if (document.hidden) return;
      void cache.invalidateQueries({ queryKey: ["webhooks"] }, { cancelRefetch: false });
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [pages.query.isSuccess]);
  const create = (
    <DialogButton dialog={<CreateWebhookDialog />}>
      <Plus /> New webhook
    </DialogButton>
  );
  const empty = (
    <Empty icon={WebhookIcon} title="No webhooks">
      A webhook posts memory events, corrections or reviews to a URL of yours, signed.
    </Empty>
  );
  return (
    <>
      <Page title="Webhooks" actions={manage && create}>
        <PagedTable
          label="Webhooks"
          pages={pages}
          columns={COLUMNS}
          empty={empty}
          openId={openId}
          onOpen={({ id }) => open(id)}
        />
      </Page>
      {openId && <WebhookPane key={openId} id={openId} onClose={() => open(null)} />}
    </>
  );
}

function State({ pausedAt, failures }: Webhook): ReactNode {
  if (pausedAt) return <Badge>Paused</Badge>;
  return failures > 0 ? (
    <Badge tone="danger">{count(failures, "failure")}</Badge>
  ) : (
    <Badge tone="success">Active</Badge>
  );
}

function Actions({ id, pausedAt }: Webhook): ReactNode {
  return (
    <>
      <DialogButton dialog={<PauseWebhookDialog id={id} paused={!pausedAt} />}>
        {pausedAt ? "Resume" : "Pause"}
      </DialogButton>
      <DialogButton className="text-danger" dialog={<DeleteWebhookDialog id={id} />}>
        Delete
      </DialogButton>
    </>
  );
}

function WebhookPane({ id, onClose }: { id: string; onClose: () => unknown }): ReactNode {
  const { manage } = useRights();
  const query = useQuery({
    queryKey: ["webhooks", "one", id],
    queryFn: () => hub().webhook({ id, first: 0 }),
  });
  return (
    <Pane
      title="Webhook"
      onClose={onClose}
      actions={manage && query.data && <Actions {...query.data} />}
    >
      <Loaded query={query}>
        {(webhook) =>
          webhook ? (
            <>
              <h2>{webhook.url}</h2>
              <Facts>
                {{
                  State: <State {...webhook} />,
                  Topic: label(webhook.topic),
                  "Reads as": <ActorName actor={webhook.owner} />,
                  About: webhook.question,
                  Filter: webhook.filter != null && (
                    <pre>{JSON.stringify(webhook.filter, null, 2)}</pre>
                  ),
                  Created: <Time at={webhook.createdAt} exact />,
                }}
              </Facts>
              <Deliveries id={id} />
            </>
          ) : (
            <Empty icon={SearchX} title="No such webhook" />
          )
        }
      </Loaded>
    </Pane>
  );
}

function Deliveries({ id }: { id: string }): ReactNode {
  const pages = usePages(
    ["webhooks", "deliveries", id],
    async (page) => (await hub().webhook({ id, ...page }))?.deliveries ?? NOTHING,
  );
  return (
    <Section title="Latest deliveries">
      <Loaded query={pages.query} rows={3}>
        {({ nodes }) => (
          <ul className="lines">
            {nodes.length === 0 && <li className="muted">Nothing has been sent.</li>}
            {nodes.map(({ id, status, error, attempt, durationMs, at }) => (
              <li key={id}>
                <Badge tone={status && status < 300 ? "success" : "danger"}>
                  {status ?? "No answer"}
                </Badge>
                <span className="clip" title={error ?? undefined}>
                  {error}
                </span>
                <small className="push fixed">
                  Attempt {attempt}, {durationMs} ms, <Time at={at} />
                </small>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {(pages.next ?? pages.previous) && <Pager pages={pages} />}
    </Section>
  );
}
