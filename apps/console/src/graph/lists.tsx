import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { AroundQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { NOTHING, usePages } from "@/hub/use-pages";
import { MemoryLink } from "@/memories/open-memory";
import { Audience } from "@/ui/badges";
import { Loaded } from "@/ui/states";
import { Pager } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { useTab } from "@/ui/use-tab";

const Mentioning = graphql(`
  query Mentioning($id: ID!, $first: Int, $after: String) {
    entity(id: $id) {
      memories(first: $first, after: $after) {
        nodes {
          ...MemoryRow
        }
        pageInfo {
          hasNextPage
          endCursor
        }
        totalCount
      }
    }
  }
`);

const RelationsOf = graphql(`
  query RelationsOf($id: ID!, $first: Int, $after: String) {
    entity(id: $id) {
      relations(first: $first, after: $after) {
        nodes {
          predicate
          subject {
            id
            name
          }
          object {
            id
            name
          }
          memories {
            id
            fullTitle
          }
        }
        pageInfo {
          hasNextPage
          endCursor
        }
        totalCount
      }
    }
  }
`);

interface Props {
  entity: NonNullable<AroundQuery["entity"]>;
  onChoose: (id: string) => unknown;
}

/** All that the drawing has no room for. */
export function Lists({ entity, onChoose }: Props): ReactNode {
  const tabs = { memories: "Memories", relations: "Relations" };
  const [list, setList] = useTab(tabs, "list");
  const { totalCount } = entity.relations;
  const drawn = entity.neighbourhood.relations.filter(
    ({ subject, object }) => subject.id === entity.id || object.id === entity.id,
  ).length;
  return (
    <>
      <div className="toolbar">
        <Tabs label="List" tabs={tabs} value={list} onChange={setList} />
        {drawn < totalCount && (
          <small>
            The drawing has {drawn} of its {totalCount.toLocaleString("en")} relations.
          </small>
        )}
      </div>
      {list === "memories" ? (
        <Memories id={entity.id} />
      ) : (
        <Relations entity={entity} onChoose={onChoose} />
      )}
    </>
  );
}

function Memories({ id }: { id: string }): ReactNode {
  const pages = usePages(
    ["mentioning", id],
    async (page) => (await ask(Mentioning, { id, ...page })).entity?.memories ?? NOTHING,
  );
  return (
    <>
      <div className="scroll" key={pages.offset}>
        <Loaded query={pages.query} rows={2}>
          {({ nodes }) => (
            <ul className="lines inset" aria-label="Memories that mention it">
              {nodes.map((memory) => (
                <li key={memory.id}>
                  <MemoryLink id={memory.id} className="clip">
                    {memory.fullTitle}
                  </MemoryLink>
                  <small className="push fixed">
                    <Audience of={memory} />
                  </small>
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </div>
      {(pages.next ?? pages.previous) && <Pager pages={pages} />}
    </>
  );
}

function Relations({ entity: { id }, onChoose }: Props): ReactNode {
  const pages = usePages(
    ["relations", id],
    async (page) => (await ask(RelationsOf, { id, ...page })).entity?.relations ?? NOTHING,
  );
  const named = (end: { id: string; name: string }): ReactNode =>
    end.id === id ? (
      <bdi className="clip fixed">{end.name}</bdi>
    ) : (
      <button className="link clip fixed" onClick={() => onChoose(end.id)}>
        {end.name}
      </button>
    );
  return (
    <>
      <div className="scroll" key={pages.offset}>
        <Loaded query={pages.query} rows={2}>
          {({ nodes }) => (
            <ul className="lines inset" aria-label="Its relations">
              {nodes.length === 0 && <li className="muted">None.</li>}
              {nodes.map(({ subject, predicate, object, memories: [source] }) => (
                <li key={subject.id + predicate + object.id}>
                  {named(subject)}
                  <span className="muted fixed">{predicate}</span>
                  {named(object)}
                  {source && (
                    <MemoryLink id={source.id} className="clip muted push">
                      {source.fullTitle}
                    </MemoryLink>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </div>
      {(pages.next ?? pages.previous) && <Pager pages={pages} />}
    </>
  );
}
