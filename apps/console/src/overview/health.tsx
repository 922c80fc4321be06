import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import type { ModelStandingFragment } from "@/generated/graphql";
import { ask } from "@/hub/client";
import { count } from "@/hub/vocabulary";
import { Badge, type Tone } from "@/ui/badges";
import { Card } from "@/ui/page";
import { Loaded } from "@/ui/states";

graphql(`
  fragment ModelStanding on ModelState {
    state
    downloaded
    reason
  }
`);

const HubHealth = graphql(`
  query HubHealth {
    embedding {
      model
      backlog
      main {
        ...ModelStanding
      }
      multilingual {
        ...ModelStanding
      }
      reranker {
        ...ModelStanding
      }
    }
    languageModel {
      model
      dailyTokens
      tokensToday
    }
    jobs {
      queue
      waiting
      failed
    }
  }
`);

const POLL_MS = { usually: 15_000, fetching: 2_000 };

export function Health(): ReactNode {
  const query = useQuery({
    queryKey: ["health"],
    queryFn: () => ask(HubHealth),
    refetchInterval: ({ state }) => {
      const { main, multilingual, reranker } = state.data?.embedding ?? {};
      return [main, multilingual, reranker].some(isOnItsWay) ? POLL_MS.fetching : POLL_MS.usually;
    },
  });
  return (
    <Card title="Models and jobs">
      <Loaded query={query}>
        {({ embedding, languageModel: llm, jobs }) => (
          <ul className="lines">
            <Model
              name="Embedding model"
              detail={embedding.model}
              of={embedding.main}
              without="Recall matches by keyword only."
            />
            <Model
              name="Multilingual model"
              of={embedding.multilingual}
              without="A question may miss memories in another language."
            />
            <Model name="Reranker" of={embedding.reranker} without="Hits keep their usual order." />
            <Check
              name="Search by meaning"
              state={
                embedding.backlog > 0
                  ? ["info", `${count(embedding.backlog, "memory", "memories")} to embed`]
                  : ["success", "Up to date"]
              }
            />
            <Check
              name="Language model"
              detail={llm?.model}
              state={
                llm
                  ? [
                      llm.tokensToday < llm.dailyTokens ? "success" : "warning",
                      `${llm.tokensToday.toLocaleString("en")} of ${count(llm.dailyTokens, "token")} today`,
                    ]
                  : ["neutral", "Not set"]
              }
            />
            {jobs.length === 0 && (
              <Check name="Jobs" state={["success", "None waiting or failed"]} />
            )}
            {jobs.map(({ queue, waiting, failed }) => (
              <Check
                key={queue}
                name="Jobs"
                detail={queue}
                state={
                  failed > 0
                    ? ["danger", `${failed} failed, ${waiting} waiting`]
                    : waiting > 0
                      ? ["info", `${waiting} waiting`]
                      : ["success", "Idle"]
                }
              />
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function isOnItsWay(model?: ModelStandingFragment | null): boolean {
  return model?.state === "DOWNLOADING" || model?.state === "LOADING";
}

interface ModelProps {
  name: string;
  detail?: string;
  /** Null until the hub has needed it. */
  of?: ModelStandingFragment | null;
  /** What agents lack while it isn't serving. */
  without: string;
}

function Model({ name, detail, of, without }: ModelProps): ReactNode {
  if (!of) return null;
  const share = of.downloaded == null ? "" : `, ${Math.round(100 * of.downloaded)}%`;
  const states: Record<typeof of.state, [Tone, string]> = {
    DOWNLOADING: ["info", `Downloading${share}`],
    LOADING: ["info", "Loading"],
    READY: ["success", "Serving"],
    UNAVAILABLE: ["warning", "Unavailable"],
  };
  return (
    <Check name={name} detail={detail} state={states[of.state]}>
      {of.state === "DOWNLOADING" && (
        <progress className="line" aria-label={name} value={of.downloaded ?? undefined} />
      )}
      {of.state !== "READY" && (
        <small className="line mention">
          {without} {of.reason}
        </small>
      )}
    </Check>
  );
}

interface CheckProps {
  name: string;
  detail?: string;
  state: [Tone, string];
  children?: ReactNode;
}

function Check({ name, detail, state: [tone, words], children }: CheckProps): ReactNode {
  return (
    <li className="check-line">
      <span className="row">
        <span className="fixed">{name}</span>
        <small className="clip">{detail}</small>
        <span className="row push fixed">
          <Badge tone={tone}>{words}</Badge>
        </span>
      </span>
      {children}
    </li>
  );
}
