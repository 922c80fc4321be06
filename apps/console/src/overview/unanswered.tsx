import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleHelp } from "lucide-react";
import { parseAsBoolean, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import { WEEKLY } from "@/hub/cache";
import { ask } from "@/hub/client";
import { usePages } from "@/hub/use-pages";
import { useRights } from "@/hub/viewer";
import { count } from "@/hub/vocabulary";
import { WriteDialog } from "@/memories/write-dialogs";
import { DialogButton } from "@/ui/dialog";
import { Loaded } from "@/ui/states";
import { Pager } from "@/ui/table";

const RecallCounts = graphql(`
  query RecallCounts {
    recallCounts {
      asked
      unanswered
    }
  }
`);

const UnansweredList = graphql(`
  query UnansweredList($first: Int, $after: String) {
    unansweredQuestions(first: $first, after: $after) {
      nodes {
        question
        agents
        times
      }
      pageInfo {
        hasNextPage
        endCursor
      }
      totalCount
    }
  }
`);

const SHOWN = 5;

/** The questions are read only on request, since each reading enters the audit trail. */
export function Unanswered(): ReactNode {
  const { inspect } = useRights();
  const [shown, show] = useQueryState("questions", parseAsBoolean.withDefault(false));
  const query = useQuery({ queryKey: [WEEKLY, "recalls"], queryFn: () => ask(RecallCounts) });
  return (
    <Loaded query={query} rows={1}>
      {({ recallCounts: { asked, unanswered } }) => (
        <>
          <p className="answer">
            {unanswered > 0 ? (
              <CircleHelp className="text-warning" />
            ) : (
              <CircleCheck className="text-success" />
            )}
            {asked === 0
              ? "No agent asked a question."
              : `${unanswered.toLocaleString("en")} of ${count(asked, "question")} found nothing.`}
            {unanswered > 0 && inspect && (
              <button
                className="button push"
                aria-expanded={shown}
                onClick={() => void show(!shown)}
              >
                {shown ? "Hide the questions" : "Read the questions"}
              </button>
            )}
            {unanswered > 0 && !inspect && (
              <small className="push">Only admins may read them.</small>
            )}
          </p>
          {unanswered > 0 && inspect && shown && <Questions />}
        </>
      )}
    </Loaded>
  );
}

function Questions(): ReactNode {
  const { manage } = useRights();
  const pages = usePages(
    [WEEKLY, "questions"],
    async (page) => (await ask(UnansweredList, page)).unansweredQuestions,
    SHOWN,
  );
  return (
    <Loaded query={pages.query}>
      {({ nodes, totalCount }) => (
        <>
          <ul className="lines" aria-label="Questions that found nothing">
            {nodes.map(({ question, agents, times }, index) => (
              <li key={index} className="doubt">
                <bdi className="clip" title={question}>
                  {question}
                </bdi>
                <span className="entry reach">
                  {count(agents, "agent")}
                  <small>{count(times, "time")}</small>
                </span>
                {manage && (
                  <DialogButton dialog={<WriteDialog answers={question} />}>Answer</DialogButton>
                )}
              </li>
            ))}
            <li>
              <small>
                {totalCount === 0
                  ? "None of the latest 5,000 questions is still without an answer."
                  : "Your reading is audited. A question leaves the list once its agent gets an answer."}
              </small>
            </li>
          </ul>
          {totalCount > SHOWN && <Pager pages={pages} />}
        </>
      )}
    </Loaded>
  );
}
