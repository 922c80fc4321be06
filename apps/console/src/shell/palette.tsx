import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Bot, FlaskConical, Layers, SunMoon, type LucideIcon } from "lucide-react";
import { useTheme } from "next-themes";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { graphql } from "@/generated";
import { ask } from "@/hub/client";
import { useAgents } from "@/hub/directory";
import { useRights } from "@/hub/viewer";
import { useOpenMemory } from "@/memories/open-memory";
import { Modal } from "@/ui/dialog";
import { LONGEST_SEARCH } from "@/ui/filters";
import { useOverlays } from "@/ui/overlays";
import { DESTINATIONS } from "./destinations";

const PaletteMemories = graphql(`
  query PaletteMemories($search: String!) {
    memories(first: 6, filter: { searchPrefixes: $search }) {
      nodes {
        id
        fullTitle
      }
    }
  }
`);

interface Entry {
  id: string;
  name: string;
  icon: LucideIcon;
  run: () => unknown;
}

export function Palette(): ReactNode {
  const { show } = useOverlays();
  const [search, setSearch] = useState("");
  const groups = useEntries(search.trim());
  // Memories arrive after the rest, so the highlight goes back to the top whenever the list changes.
  const ids = Object.values(groups).flatMap((entries) => entries.map(({ id }) => id));
  const results = ids.join(" ");
  const [moved, setMoved] = useState({ results, id: "" });
  const highlighted = (moved.results === results && moved.id) || ids[0];
  return (
    <Modal label="Command palette" className="dialog palette" light>
      <Command
        label="Search"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={highlighted}
        onValueChange={(id) => setMoved({ results, id })}
      >
        <Command.Input
          value={search}
          maxLength={LONGEST_SEARCH}
          onValueChange={setSearch}
          placeholder="Find a page, an agent or a memory…"
        />
        <Command.List>
          {Object.entries(groups)
            .filter(([, entries]) => entries.length > 0)
            .map(([heading, entries]) => (
              <Command.Group key={heading} heading={heading}>
                {entries.map(({ id, name, icon: Icon, run }) => (
                  <Command.Item
                    key={id}
                    value={id}
                    onSelect={() => {
                      show(null);
                      run();
                    }}
                  >
                    <Icon className="muted" /> <span className="clip">{name}</span>
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
        </Command.List>
      </Command>
      <footer>
        <span>
          <kbd>J</kbd> <kbd>K</kbd> next, previous
        </span>
        <span>
          <kbd>X</kbd> select
        </span>
        <span>
          <kbd>/</kbd> search a list
        </span>
        <span>
          <kbd>Esc</kbd> close
        </span>
      </footer>
    </Modal>
  );
}

function useEntries(search: string): Record<string, Entry[]> {
  const router = useRouter();
  const { inspect } = useRights();
  const { resolvedTheme, setTheme } = useTheme();
  const [, openMemory] = useOpenMemory();
  const agents = useAgents().data ?? [];
  const found = useQuery({
    queryKey: ["palette", search],
    queryFn: () => ask(PaletteMemories, { search }),
    enabled: search !== "",
    placeholderData: keepPreviousData,
  });

  const matches = ({ name }: { name: string }): boolean =>
    name.toLowerCase().includes(search.toLowerCase());
  const link = (href: string, name: string, icon: LucideIcon): Entry => ({
    id: href,
    name,
    icon,
    run: () => router.push(href),
  });
  const otherTheme = resolvedTheme === "dark" ? "light" : "dark";
  const always = {
    Pages: Object.values(DESTINATIONS)
      .flat()
      .filter((page) => matches(page) && (inspect || !page.adminsOnly))
      .map(({ href, name, icon }) => link(href, name, icon)),
    Appearance: [
      {
        id: "theme",
        name: `Switch to the ${otherTheme} theme`,
        icon: SunMoon,
        run: () => setTheme(otherTheme),
      },
    ].filter(matches),
  };
  if (!search) return always;

  const words = new URLSearchParams({ q: search });
  return {
    ...always,
    Agents: agents
      .filter(matches)
      .slice(0, 5)
      .map(({ id, name }) => link(`/agents?agent=${id}`, name, Bot)),
    Memories: (found.data?.memories.nodes ?? []).map(({ id, fullTitle }) => ({
      id,
      name: fullTitle,
      icon: Layers,
      run: () => openMemory(id),
    })),
    "Look further": [
      link(`/memories?${words}`, `List memories with “${search}”`, Layers),
      link(`/recall?${words}`, `Recall “${search}”`, FlaskConical),
    ],
  };
}
