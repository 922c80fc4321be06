"use client";

import { Layers, Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useRights } from "@/hub/viewer";
import { BulkBar } from "@/ui/bulk";
import { DialogButton } from "@/ui/dialog";
import { ClearFilters } from "@/ui/filters";
import { Page } from "@/ui/page";
import { Empty } from "@/ui/states";
import { useSelection } from "@/ui/use-selection";
import { MemoryFilters, useMemoryFilter } from "./memory-filters";
import { MemoryTable, useMemoryPages } from "./memory-table";
import { PromoteDialog } from "./promote-dialog";
import { ArchiveDialog, ForgetDialog, isRestorable, RestoreDialog } from "./status-dialogs";
import { WriteDialog } from "./write-dialogs";

export function MemoriesPage(): ReactNode {
  const { manage } = useRights();
  const { filter, narrowed, clear } = useMemoryFilter();
  const pages = useMemoryPages(filter);
  const selection = useSelection(pages.items);
  const chosen = pages.items.filter(({ id }) => selection.ids.includes(id));

  const empty = narrowed ? (
    <Empty icon={SearchX} title="No memory matches" action={<ClearFilters onClick={clear} />}>
      Each word must start a word of the memory. Only active memories are listed unless you choose a
      status.
    </Empty>
  ) : (
    <Empty icon={Layers} title="No memories yet">
      What your agents learn appears here as they write it.
    </Empty>
  );
  const write = (
    <DialogButton dialog={<WriteDialog />}>
      <Plus /> New memory
    </DialogButton>
  );

  return (
    <Page title="Memories" actions={manage && write}>
      <div className="toolbar">
        <MemoryFilters />
      </div>
      <MemoryTable pages={pages} empty={empty} selection={manage ? selection : undefined} />
      {manage && (
        <BulkBar selection={selection}>
          {chosen.every(({ status }) => status === "ACTIVE") && (
            <>
              <DialogButton dialog={<PromoteDialog memories={chosen} />}>Promote</DialogButton>
              <DialogButton dialog={<ArchiveDialog memories={chosen} />}>Archive</DialogButton>
            </>
          )}
          {chosen.every(isRestorable) && (
            <DialogButton dialog={<RestoreDialog memories={chosen} />}>Restore</DialogButton>
          )}
          {chosen.every(({ status }) => status !== "DELETED") && (
            <DialogButton className="text-danger" dialog={<ForgetDialog memories={chosen} />}>
              Forget
            </DialogButton>
          )}
        </BulkBar>
      )}
    </Page>
  );
}
