import { useQuery } from "@tanstack/react-query";
import { GitCommitVertical, Hourglass, SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Trail } from "@/audit/trail";
import { Unsettled } from "@/chains/unsettled";
import { graphql } from "@/generated";
import { ask } from "@/hub/client";
import { useRights } from "@/hub/viewer";
import { UndoMergeDialog } from "@/insights/merge-dialogs";
import { RevealDialog, Revealable } from "@/privacy/reveal";
import { RecordBadge, Status } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { Menu } from "@/ui/menu";
import { useOverlays } from "@/ui/overlays";
import { Pane } from "@/ui/pane";
import { Empty, Loaded, Notice } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { useTab } from "@/ui/use-tab";
import { EditDialog } from "./edit-dialog";
import { Exposure, Revisions } from "./memory-history";
import { MemoryFacts, type DetailedMemory } from "./memory-facts";
import { useOpenMemory } from "./open-memory";
import { Outcomes } from "./outcomes";
import { PromoteDialog } from "./promote-dialog";
import { Sources } from "./sources";
import {
  ArchiveDialog,
  EraseDialog,
  ForgetDialog,
  howMany,
  isRestorable,
  RestoreDialog,
} from "./status-dialogs";

const MemoryDetail = graphql(`
  query MemoryDetail($id: ID!) {
    memory(id: $id) {
      ...MemoryText
      tags
      importance
      key
      project
      thread
      role
      speaker
      source
      metadata
      expiresAt
      viewerCanChange
      heldEdit {
        id
      }
      priority
      addressee {
        name
      }
      sources {
        ...MemoryRow
      }
      entities {
        id
        name
      }
      chain {
        id
      }
      revisions {
        revision
        content
        title
        type
        scope
        minTrust
        validFrom
        fleet {
          name
        }
        editor {
          ...Who
        }
      }
    }
  }
`);

const VIEWS = {
  details: "Details",
  outcomes: "Outcomes",
  revisions: "Revisions",
  trail: "Audit trail",
  shown: "Shown to",
};

export function MemoryPane(): ReactNode {
  const [id, open] = useOpenMemory();
  const query = useQuery({
    queryKey: ["memory", id],
    queryFn: async () => (await ask(MemoryDetail, { id: id ?? "" })).memory,
    enabled: !!id,
  });
  if (!id) return null;
  return (
    <Pane
      title="Memory"
      onClose={() => open(null)}
      actions={query.data && <Actions memory={query.data} />}
    >
      <Loaded query={query} rows={6}>
        {(memory) =>
          memory ? (
            <Body key={memory.id} memory={memory} />
          ) : (
            <Empty icon={SearchX} title="No such memory">
              It was erased, or your role can't read it.
            </Empty>
          )
        }
      </Loaded>
    </Pane>
  );
}

function Body({ memory }: { memory: DetailedMemory }): ReactNode {
  const [view, setView] = useTab(VIEWS, "view");
  return (
    <>
      <div className="stack">
        <div className="row">
          <Status status={memory.status} />
          <RecordBadge of={memory.record} />
          <small>Revision {memory.revision}</small>
        </div>
        <h2 dir="auto" className={repeatsContent(memory) ? "unseen" : undefined}>
          {memory.fullTitle}
        </h2>
        <div className="quote">
          <Revealable memory={memory} />
        </div>
        {memory.heldEdit && (
          <Notice tone="warning" icon={Hourglass}>
            This text stays in use while an edit waits for approval.{" "}
            <Link className="link" href={`/inbox?review=${memory.heldEdit.id}`}>
              Review the edit
            </Link>
          </Notice>
        )}
        <Unsettled memory={memory} />
        {memory.chain.length > 1 && (
          <Notice tone="info" icon={GitCommitVertical}>
            {memory.status === "SUPERSEDED"
              ? "Replaced by a newer memory."
              : `One of ${howMany(memory.chain)} in a chain.`}{" "}
            <Link className="link" href={`/chains?chain=${memory.id}`}>
              Follow the chain
            </Link>
          </Notice>
        )}
      </div>
      <Tabs label="About this memory" tabs={VIEWS} value={view} onChange={setView} />
      {view === "details" && <MemoryFacts memory={memory} />}
      {view === "details" && <Sources memories={memory.sources} />}
      {view === "outcomes" && <Outcomes memory={memory} />}
      {view === "revisions" && <Revisions revisions={memory.revisions} />}
      {view === "trail" && <Trail targetId={memory.id} />}
      {view === "shown" && <Exposure memory={memory} />}
    </>
  );
}

/** The title of a one-line memory is that line again, less some punctuation. */
function repeatsContent({ fullTitle, content }: DetailedMemory): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");
  return letters(fullTitle) === letters(content);
}

function Actions({ memory }: { memory: DetailedMemory }): ReactNode {
  const { manage } = useRights();
  const { show } = useOverlays();
  if (!manage) return null;
  const memories = [memory];
  const active = memory.viewerCanChange && memory.status === "ACTIVE";
  // Saving masked text would put the markers in the data's place.
  const edit = memory.masked ? (
    <RevealDialog
      id={memory.id}
      title="Reveal personal data to edit"
      onRevealed={(plain) => <EditDialog memory={{ ...plain, priority: memory.priority }} />}
    />
  ) : (
    <EditDialog memory={memory} />
  );
  return (
    <>
      {active && memory.type !== "OUTCOME" && <DialogButton dialog={edit}>Edit</DialogButton>}
      {active && memory.type !== "OUTCOME" && memory.type !== "RULE" && (
        <DialogButton dialog={<PromoteDialog memories={memories} />}>Promote</DialogButton>
      )}
      {isRestorable(memory) && (
        <DialogButton dialog={<RestoreDialog memories={memories} />}>Restore</DialogButton>
      )}
      <Menu
        label="More actions"
        items={[
          active && {
            label: "Archive",
            onSelect: () => show(<ArchiveDialog memories={memories} />),
          },
          active &&
            memory.type !== "RULE" &&
            memory.sources.length > 0 && {
              label: "Undo the merge",
              onSelect: () => show(<UndoMergeDialog id={memory.id} />),
            },
          memory.status !== "DELETED" && {
            label: "Forget",
            onSelect: () => show(<ForgetDialog memories={memories} />),
          },
          {
            label: "Erase for good",
            danger: true,
            onSelect: () => show(<EraseDialog id={memory.id} />),
          },
        ]}
      />
    </>
  );
}
