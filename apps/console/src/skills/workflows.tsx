import type { Client } from "@memhub/client";
import { useQuery } from "@tanstack/react-query";
import { Repeat, SearchX } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { hub } from "@/hub/client";
import type { NodeOf } from "@/hub/directory";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { Audience } from "@/ui/badges";
import { DialogButton, FormDialog } from "@/ui/dialog";
import { Reason } from "@/ui/fields";
import { Section } from "@/ui/page";
import { Pane } from "@/ui/pane";
import { Empty, Loaded } from "@/ui/states";
import { PagedTable, type Column } from "@/ui/table";
import { Evidence } from "./evidence";
import { Standing } from "./skill-status";

const COLUMNS: Column<NodeOf<Client["workflows"]>>[] = [
  {
    header: "Workflow",
    cell: ({ name, description }) => (
      <span className="entry">
        <code className="clip">{name}</code>
        <small className="clip" dir="auto">
          {description}
        </small>
      </span>
    ),
  },
  {
    header: "Audience",
    width: 150,
    from: "medium",
    cell: (workflow) => <Audience of={workflow} />,
  },
  { header: "Times seen", width: 110, from: "medium", cell: ({ occurrences }) => occurrences },
  { header: "Status", width: 150, end: true, cell: ({ status }) => <Standing status={status} /> },
];

export function WorkflowList(): ReactNode {
  const [openId, open] = useQueryState("workflow");
  const pages = usePages(["workflows"], (page) => hub().workflows(page));
  const empty = (
    <Empty icon={Repeat} title="No workflows yet">
      What agents track, and procedures that keep working, gather evidence here until the hub drafts
      a skill.
    </Empty>
  );
  return (
    <PagedTable
      label="Workflows"
      pages={pages}
      columns={COLUMNS}
      empty={empty}
      openId={openId}
      onOpen={({ id }) => open(id)}
    />
  );
}

export function WorkflowPane(): ReactNode {
  const { manage } = useRights();
  const [id, open] = useQueryState("workflow");
  const query = useQuery({
    queryKey: ["workflow", id],
    queryFn: () => hub().workflow({ id: id ?? "" }),
    enabled: !!id,
  });
  if (!id) return null;
  const early = query.data?.status === "TRACKING" || query.data?.status === "RECOMMENDED";
  return (
    <Pane
      title="Workflow"
      onClose={() => open(null)}
      actions={
        manage &&
        early && <DialogButton dialog={<DraftDialog id={id} />}>Draft a skill</DialogButton>
      }
    >
      <Loaded query={query}>
        {(workflow) =>
          workflow ? (
            <>
              <div className="stack">
                <div className="row">
                  <Standing status={workflow.status} />
                  <Audience of={workflow} />
                </div>
                <h2>{workflow.name}</h2>
                <p className="prose" dir="auto">
                  {workflow.description}
                </p>
                {workflow.skill && (
                  <Link className="link" href={`/skills?skill=${workflow.skill.id}`}>
                    Open its skill
                  </Link>
                )}
              </div>
              <Section title="Evidence">
                <Evidence id={id} of="workflow" />
              </Section>
            </>
          ) : (
            <Empty icon={SearchX} title="No such workflow" />
          )
        }
      </Loaded>
    </Pane>
  );
}

function DraftDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Draft a skill now?"
      description="The hub drafts it from the evidence so far, and opens a review."
      submit="Draft"
      onSubmit={async ({ reason }) =>
        `${(await hub().proposeWorkflow({ id, reason })).skill.name} is in the inbox.`
      }
    >
      <Reason />
    </FormDialog>
  );
}
