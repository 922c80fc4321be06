"use client";

import { BookOpenCheck } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { listAll, type Client } from "@memhub/client";
import { hub } from "@/hub/client";
import type { NodeOf } from "@/hub/directory";
import { PAGE_SIZE, usePages } from "@/hub/use-pages";
import { optionsOf } from "@/hub/vocabulary";
import { ActorName, Audience } from "@/ui/badges";
import { OneOf, SearchBox } from "@/ui/filters";
import { Page } from "@/ui/page";
import { Empty } from "@/ui/states";
import { PagedTable, type Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { useTab } from "@/ui/use-tab";
import { SkillPane } from "./skill-pane";
import { SKILL_STATUSES, Standing } from "./skill-status";
import { WorkflowList, WorkflowPane } from "./workflows";

const TABS = { skills: "Catalogue", workflows: "Workflows" };

const COLUMNS: Column<NodeOf<Client["skills"]>>[] = [
  {
    header: "Skill",
    cell: ({ name, description }) => (
      <span className="entry">
        <code className="clip">{name}</code>
        <small className="clip" dir="auto">
          {description}
        </small>
      </span>
    ),
  },
  { header: "Audience", width: 150, from: "medium", cell: (skill) => <Audience of={skill} /> },
  {
    header: "Author",
    width: 190,
    from: "wide",
    cell: ({ current }) => <ActorName actor={current.author} />,
  },
  { header: "Version", width: 80, from: "medium", cell: ({ current }) => current.number },
  { header: "Status", width: 130, end: true, cell: ({ status }) => <Standing status={status} /> },
];

export function SkillsPage(): ReactNode {
  const [tab, setTab] = useTab(TABS);
  return (
    <>
      <Page
        title="Skills"
        beside={<Tabs label="Skills" tabs={TABS} value={tab} onChange={setTab} />}
      >
        {tab === "skills" ? <Catalogue /> : <WorkflowList />}
      </Page>
      {tab === "skills" ? <SkillPane /> : <WorkflowPane />}
    </>
  );
}

/** An unfinished word has no meaning yet, so skills with the text in their name come first. */
async function findSkills(query: string): Promise<NodeOf<Client["skills"]>[]> {
  const [active, hits] = await Promise.all([
    listAll(hub().skills, { first: 200, statuses: ["ACTIVE"] }),
    hub().searchSkills({ query, limit: PAGE_SIZE }),
  ]);
  const typed = query.trim().toLowerCase().replaceAll(" ", "-");
  const found = [
    ...active.filter(({ name }) => name.includes(typed)),
    ...hits.map(({ skill }) => skill),
  ];
  return [...new Map(found.map((skill) => [skill.id, skill])).values()];
}

function Catalogue(): ReactNode {
  const [openId, open] = useQueryState("skill");
  const [query, search] = useQueryState("q", { defaultValue: "" });
  const [status, setStatus] = useQueryState("status", parseAsStringLiteral(SKILL_STATUSES));
  const pages = usePages(["skills", query, status], async (page) => {
    if (!query.trim()) return hub().skills({ ...page, statuses: status && [status] });
    const nodes = await findSkills(query);
    return { nodes, totalCount: nodes.length, pageInfo: { hasNextPage: false } };
  });
  const empty = (
    <Empty icon={BookOpenCheck} title={query || status ? "No skill matches" : "No skills yet"}>
      Agents propose skills, and the hub drafts one from a procedure that keeps working. A person
      approves each.
    </Empty>
  );
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Find active skills by name or meaning" value={query} onChange={search} />
        {!query && (
          <OneOf
            label="Status"
            options={optionsOf(SKILL_STATUSES)}
            value={status}
            onChange={setStatus}
          />
        )}
      </div>
      <PagedTable
        label="Skills"
        pages={pages}
        columns={COLUMNS}
        empty={empty}
        openId={openId}
        onOpen={({ id }) => open(id)}
      />
    </>
  );
}
