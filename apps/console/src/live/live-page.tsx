"use client";

import { Pause, Play, Radio } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { toneOf } from "@/audit/actions";
import { label } from "@/hub/vocabulary";
import { MemoryFilters, useMemoryFilter } from "@/memories/memory-filters";
import { Byline } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { Badge, PiiBadge } from "@/ui/badges";
import { SearchBox } from "@/ui/filters";
import { Page } from "@/ui/page";
import { Empty, Failure, Loaded, Skeleton } from "@/ui/states";
import { Pager } from "@/ui/table";
import { exactly } from "@/ui/time";
import { useShortcut } from "@/ui/use-shortcut";
import { useFeed, type Change } from "./use-feed";

const clock = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });
const day = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });

export function LivePage(): ReactNode {
  const [about, setAbout] = useQueryState("about", { defaultValue: "" });
  const { pages, waiting, filling, state, error, togglePause } = useFeed(
    useMemoryFilter().filter,
    about.trim() || null,
  );
  useShortcut("p", togglePause);
  const paused = waiting !== null;

  return (
    <Page
      title="Live"
      beside={
        <small className="inline" role="status">
          <span className="dot" data-state={paused ? undefined : state} />
          {paused ? `Paused, ${waiting} new` : label(state.toUpperCase())}
        </small>
      }
      actions={
        <button className="button" onClick={togglePause}>
          {paused ? <Play /> : <Pause />} {paused ? "Resume" : "Pause"} <kbd>P</kbd>
        </button>
      }
    >
      <div className="toolbar">
        <SearchBox label="Only what is about…" value={about} onChange={setAbout} />
        <MemoryFilters without={["q", "status", "from"]} />
      </div>
      <div className="scroll" key={pages.offset}>
        {error && <Failure error={error} />}
        <Loaded query={pages.query}>
          {({ nodes }) => (
            <>
              {!error && nodes.length === 0 && filling && <Skeleton rows={3} />}
              {!error && nodes.length === 0 && !filling && (
                <Empty icon={Radio} title="Listening">
                  Writes, edits, promotions and supersessions appear here as they happen.
                </Empty>
              )}
              <ol className="feed" aria-label="Changes">
                {nodes.map((change) => (
                  <Row key={change.cursor} {...change} />
                ))}
              </ol>
              {nodes.length > 0 && !pages.next && (
                <p className="padded muted">
                  Anything earlier is in{" "}
                  <Link className="link" href="/audit">
                    the audit trail
                  </Link>
                  .
                </p>
              )}
            </>
          )}
        </Loaded>
      </div>
      <Pager pages={pages} />
    </Page>
  );
}

function Row({ action, at, memory, memoryId }: Change): ReactNode {
  return (
    <li>
      <time dateTime={at} title={exactly(at)}>
        {timeOrDay(new Date(at))}
      </time>
      <span>
        <Badge tone={toneOf(action)}>{label(action.replace("memory.", "").toUpperCase())}</Badge>
      </span>
      <div className="stack close">
        <MemoryLink id={memoryId} className="clip">
          {memory?.content ?? <span className="muted">Text that you can no longer read</span>}
        </MemoryLink>
        {memory && (
          <Byline memory={memory}>
            <PiiBadge kinds={memory.pii} />
            {memory.source && <bdi className="clip">{memory.source}</bdi>}
          </Byline>
        )}
      </div>
    </li>
  );
}

function timeOrDay(at: Date): string {
  return (at.toDateString() === new Date().toDateString() ? clock : day).format(at);
}
