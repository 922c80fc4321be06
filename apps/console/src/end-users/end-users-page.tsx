"use client";

import type { Client } from "@memhub/client";
import { Eraser, SearchX, UsersRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import { ask, hub } from "@/hub/client";
import type { NodeOf } from "@/hub/directory";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { count, STATUSES } from "@/hub/vocabulary";
import { MemoryLink } from "@/memories/open-memory";
import { Byline, MemoryText } from "@/memories/memory-text";
import { ExportButton } from "@/retention/subject-findings";
import { Status } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Reason } from "@/ui/fields";
import { SearchBox } from "@/ui/filters";
import { Facts, Page, Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable, Pager, type Column } from "@/ui/table";
import { Time } from "@/ui/time";
import { useSessionState } from "@/ui/use-session-state";

type EndUser = NodeOf<Client["endUsers"]>;

const TheirMemories = graphql(`
  query TheirMemories($first: Int, $after: String, $filter: MemoryFilter) {
    memories(first: $first, after: $after, filter: $filter) {
      nodes {
        ...MemoryText
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);

const SHOWN = 10;

const COLUMNS: Column<EndUser>[] = [
  { header: "End user", cell: ({ id }) => <bdi className="clip">{id}</bdi> },
  {
    header: "Memories",
    width: 110,
    end: true,
    cell: ({ memoryCount }) => memoryCount.toLocaleString("en"),
  },
  {
    header: "Last written",
    width: 130,
    from: "medium",
    end: true,
    cell: ({ lastWrittenAt }) => <Time at={lastWrittenAt} />,
  },
];

/** An id may be personal data, so neither the search nor the open one is put in the URL. */
export function EndUsersPage(): ReactNode {
  const [typed, setTyped] = useSessionState("end user search");
  const [openId, open] = useSessionState("end user");
  const search = typed.trim() || null;
  const pages = usePages(["end users", search], (page) => hub().endUsers({ ...page, search }));
  const endUser = pages.items.find(({ id }) => id === openId);
  const empty = search ? (
    <Empty icon={SearchX} title="No end user matches" />
  ) : (
    <Empty icon={UsersRound} title="No end users">
      An agent that serves several people names each in <code>endUser</code>, and the hub keeps
      their memories apart.
    </Empty>
  );
  return (
    <>
      <Page title="End users">
        <div className="toolbar">
          <SearchBox label="Search by id" value={typed} onChange={setTyped} />
        </div>
        <PagedTable
          label="End users"
          pages={pages}
          columns={COLUMNS}
          empty={empty}
          openId={openId}
          onOpen={({ id }) => open(id)}
        />
      </Page>
      {endUser && (
        <Pane
          title="End user"
          onClose={() => open("")}
          actions={
            <Actions
              endUser={endUser}
              onErased={() => [open, setTyped].forEach((set) => set(""))}
            />
          }
        >
          <Detail key={endUser.id} {...endUser} />
        </Pane>
      )}
    </>
  );
}

interface ActionProps {
  endUser: EndUser;
  onErased: () => void;
}

function Actions({ endUser, onErased }: ActionProps): ReactNode {
  const { manage } = useRights();
  return (
    <>
      <ExportButton
        name="end-user"
        readPage={(page) => hub().endUserRecords({ ...page, endUser: endUser.id })}
      />
      {manage && (
        <DialogButton
          className="text-danger"
          dialog={<EraseDialog endUser={endUser} onErased={onErased} />}
        >
          <Eraser /> Erase
        </DialogButton>
      )}
    </>
  );
}

function Detail({ id, memoryCount, lastWrittenAt }: EndUser): ReactNode {
  const filter = { endUser: id, hasEndUser: true, statuses: [...STATUSES] };
  const pages = usePages(
    ["end user's memories", id],
    async (page) => (await ask(TheirMemories, { ...page, filter })).memories,
    SHOWN,
  );
  return (
    <>
      <h2 dir="auto">{id}</h2>
      <Facts>
        {{
          Memories: memoryCount.toLocaleString("en"),
          "Last written": <Time at={lastWrittenAt} exact />,
        }}
      </Facts>
      <Section
        title="What the hub remembers"
        aside={
          <Link className="link" href={`/memories?endUser=${encodeURIComponent(id)}`}>
            Search their memories
          </Link>
        }
      >
        <Loaded query={pages.query} rows={3}>
          {({ nodes }) =>
            nodes.map((memory) => (
              <article key={memory.id} className="card memory-card brief">
                <MemoryText of={memory} />
                <Byline memory={memory}>
                  {memory.status !== "ACTIVE" && <Status status={memory.status} />}
                  <MemoryLink id={memory.id} className="link push">
                    Open
                  </MemoryLink>
                </Byline>
              </article>
            ))
          }
        </Loaded>
        {memoryCount > SHOWN && <Pager pages={pages} />}
      </Section>
    </>
  );
}

function EraseDialog({ endUser: { id, memoryCount }, onErased }: ActionProps): ReactNode {
  return (
    <FormDialog
      title={`Erase ${id}?`}
      description="Their memories, the questions asked for them and their webhooks go, and their keys are revoked. This can't be undone, and it doesn't reach backups or what agents have kept."
      submit={`Erase ${count(memoryCount, "memory", "memories")}`}
      danger
      onSubmit={async ({ reason }) => {
        const { erased } = await hub().eraseEndUser({ endUser: id, reason });
        onErased();
        return `Erased ${count(erased, "memory", "memories")}.`;
      }}
    >
      <Reason />
    </FormDialog>
  );
}
