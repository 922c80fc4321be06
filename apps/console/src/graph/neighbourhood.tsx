import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import { ask } from "@/hub/client";
import { label } from "@/hub/vocabulary";
import { useRights } from "@/hub/viewer";
import { howMany } from "@/memories/status-dialogs";
import { DialogButton } from "@/ui/dialog";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { useTab } from "@/ui/use-tab";
import { Drawing } from "./drawing";
import { Lists } from "./lists";
import { MergeDialog, UnmergeDialog } from "./merge-dialogs";

const Around = graphql(`
  query Around($id: ID!, $hops: Int) {
    entity(id: $id) {
      id
      name
      kind
      memoryCount
      mergedFrom {
        id
        name
      }
      relations(first: 0) {
        totalCount
      }
      neighbourhood(hops: $hops) {
        entities {
          id
          name
          kind
        }
        relations {
          predicate
          subject {
            id
          }
          object {
            id
          }
          memories {
            id
          }
        }
      }
    }
  }
`);

const HOPS = { 1: "1 hop", 2: "2 hops" };

export function Neighbourhood({
  id,
  onChoose,
}: {
  id: string;
  onChoose: (id: string) => unknown;
}): ReactNode {
  const [hops, setHops] = useTab<"1" | "2">(HOPS, "hops");
  const { manage } = useRights();
  const query = useQuery({
    queryKey: ["neighbourhood", id, hops],
    queryFn: () => ask(Around, { id, hops: Number(hops) }),
    placeholderData: keepPreviousData,
  });
  return (
    <div className="graph-view">
      <Loaded query={query} rows={6}>
        {({ entity }) =>
          entity ? (
            <>
              <div className="toolbar">
                <h2 className="clip">{entity.name}</h2>
                <small>
                  {label(entity.kind)}, in {howMany({ length: entity.memoryCount })}
                  {entity.neighbourhood.relations.length === 0 && ". None relates it to anything."}
                </small>
                <span className="push">
                  <Tabs label="Distance" tabs={HOPS} value={hops} onChange={setHops} />
                </span>
                {manage && (
                  <DialogButton dialog={<MergeDialog entity={entity} />}>Merge</DialogButton>
                )}
                {manage && entity.mergedFrom.length > 0 && (
                  <DialogButton dialog={<UnmergeDialog entity={entity} />}>
                    Undo a merge
                  </DialogButton>
                )}
              </div>
              <div className="canvas">
                <Drawing graph={entity.neighbourhood} onChoose={onChoose} />
              </div>
              <Lists key={entity.id} entity={entity} onChoose={onChoose} />
            </>
          ) : (
            <Empty icon={SearchX} title="No such entity">
              No active memory that you may read mentions it.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
