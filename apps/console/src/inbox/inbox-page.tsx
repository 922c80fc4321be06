"use client";

import { ChevronLeft, Inbox } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useState, type ReactNode } from "react";
import { graphql } from "@/generated";
import type { ReviewKind, ReviewListQuery } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { count, optionsOf } from "@/hub/vocabulary";
import { Badge, PiiBadge } from "@/ui/badges";
import { BulkBar } from "@/ui/bulk";
import { OneOf } from "@/ui/filters";
import { Page, Sheet } from "@/ui/page";
import { Empty } from "@/ui/states";
import { PagedTable, type Column } from "@/ui/table";
import { Tabs } from "@/ui/tabs";
import { Time } from "@/ui/time";
import { useSelection } from "@/ui/use-selection";
import { Decide, scanOf } from "./decide";
import { ReviewDetail } from "./review-detail";
import { KindBadge, REVIEW_KINDS, titleOf } from "./review-kind";

const ReviewList = graphql(`
  query ReviewList($first: Int, $after: String, $kind: ReviewKind, $status: ReviewStatus) {
    reviews(first: $first, after: $after, kind: $kind, status: $status) {
      nodes {
        ...Decidable
        createdAt
        timesShown
        requester {
          name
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

const STATUSES = {
  OPEN: "Open",
  APPROVED: "Approved",
  REJECTED: "Rejected",
  WITHDRAWN: "Withdrawn",
};
const KINDS = Object.keys(REVIEW_KINDS) as ReviewKind[];
const PARAMETERS = {
  status: parseAsStringLiteral(Object.keys(STATUSES) as (keyof typeof STATUSES)[]).withDefault(
    "OPEN",
  ),
  kind: parseAsStringLiteral(KINDS),
  review: parseAsString,
};

const COLUMNS: Column<ReviewListQuery["reviews"]["nodes"][number]>[] = [
  {
    header: "Review",
    cell: (review) => (
      <span className="entry">
        <bdi className="clip">{titleOf(review)}</bdi>
        <small className="row">
          <KindBadge kind={review.kind} />
          <PiiBadge kinds={scanOf(review).pii} />
          {scanOf(review).warnings.length > 0 && <Badge tone="danger">Warning</Badge>}
          <span className="clip">{review.requester.name}</span>
          {!!review.timesShown && (
            <span className="fixed" title="Answers that had it this week">
              {count(review.timesShown, "answer")}
            </span>
          )}
          <span className="push fixed">
            <Time at={review.createdAt} />
          </span>
        </small>
      </span>
    ),
  },
];

export function InboxPage(): ReactNode {
  const [{ status, kind, review }, choose] = useQueryStates(PARAMETERS);
  const canDecide = useRights().decide && status === "OPEN";
  const pages = usePages(
    ["reviews", status, kind],
    async (page) => (await ask(ReviewList, { ...page, status, kind })).reviews,
  );
  const selection = useSelection(pages.items);
  const chosen = pages.items.filter(({ id }) => selection.ids.includes(id));
  const [decided, setDecided] = useState<string[]>([]);
  const first = pages.items.find(({ id }) => !canDecide || !decided.includes(id));
  const list = `${status} ${kind}`;
  // Pinned, so that a review that arrives later can't take its place just before a key is pressed.
  const [pinned, pin] = useState<{ list: string; id: string } | null>(null);
  const pinnedId = pinned?.list === list ? pinned.id : undefined;
  if (!pinnedId && first && !pages.query.isPlaceholderData) pin({ list, id: first.id });
  const openId = review ?? pinnedId;

  const moveOn = (ids: string[]): void => {
    const rest = pages.items.slice(pages.items.findIndex(({ id }) => id === openId) + 1);
    setDecided([...decided, ...ids]);
    const next = rest.find(({ id }) => !ids.includes(id));
    pin(next ? { list, id: next.id } : null);
    if (review) void choose({ review: next?.id ?? null });
    selection.clear();
  };

  const empty = (
    <Empty
      icon={Inbox}
      title={status === "OPEN" && !kind ? "Nothing waits for review" : "No review matches"}
    >
      Promotions, doubtful conflicts, held writes and edits, and proposed preferences, rules and
      skills come here.
    </Empty>
  );
  return (
    <Page
      title="Inbox"
      beside={
        <Tabs
          label="Status"
          tabs={STATUSES}
          value={status}
          onChange={(status) => choose({ status, review: null })}
        />
      }
      actions={
        <OneOf
          label="Kind"
          options={optionsOf(KINDS)}
          value={kind}
          onChange={(kind) => choose({ kind, review: null })}
        />
      }
    >
      {/* A phone has room for the list or for one review. */}
      <div className="split" data-shows={review ? "record" : "list"}>
        <div className="split-list">
          <PagedTable
            label="Reviews"
            pages={pages}
            columns={COLUMNS}
            empty={empty}
            openId={openId}
            onOpen={({ id }) => choose({ review: id }, { history: review ? "replace" : "push" })}
            selection={canDecide ? selection : undefined}
          />
        </div>
        {openId && (
          <Sheet narrow>
            <button className="button back" onClick={() => choose({ review: null })}>
              <ChevronLeft /> All reviews
            </button>
            <ReviewDetail id={openId} inBulk={chosen.length > 0} onDecided={moveOn} />
          </Sheet>
        )}
      </div>
      {canDecide && (
        <BulkBar selection={selection}>
          {chosen.length < pages.items.length && (
            <button className="button ghost" onClick={selection.toggleAll}>
              Select all
            </button>
          )}
          <Decide reviews={chosen} onDecided={moveOn} />
        </BulkBar>
      )}
    </Page>
  );
}
