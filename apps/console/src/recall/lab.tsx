import { FlaskConical, SearchX, TriangleAlert } from "lucide-react";
import {
  parseAsBoolean,
  parseAsInteger,
  parseAsIsoDateTime,
  parseAsString,
  useQueryStates,
} from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/generated";
import { ask } from "@/hub/client";
import { useAgents } from "@/hub/directory";
import { useRights } from "@/hub/viewer";
import { count, label } from "@/hub/vocabulary";
import { Input, Select } from "@/ui/fields";
import { Sheet } from "@/ui/page";
import { Empty, Loaded, Notice } from "@/ui/states";
import { exactly, localInput } from "@/ui/time";
import { Hit } from "./hit";
import { useReadOnce } from "./use-read-once";

const LabRecall = graphql(`
  query LabRecall($input: RecallInput!) {
    recall(input: $input) {
      keywordsOnly
      confidence
      weak
      reranked
      hits {
        score
        contested
        newer {
          ...MemoryText
        }
        memory {
          ...MemoryText
        }
        explanation {
          keyword
          vector
          graph
          thread
          time
          date
          speaker
          substance
          rerank
          importance
          freshness
          outcomes
          bm25
          coverage
          similarity
          openingSimilarity
          hops
        }
      }
    }
  }
`);

const PARAMETERS = {
  q: parseAsString.withDefault(""),
  as: parseAsString,
  endUser: parseAsString,
  at: parseAsIsoDateTime,
  validAt: parseAsIsoDateTime,
  rerank: parseAsBoolean,
  limit: parseAsInteger,
  superseded: parseAsBoolean.withDefault(false),
};

const RERANKING = [
  { value: "", label: "As the profile says" },
  { value: "true", label: "On" },
  { value: "false", label: "Off" },
];

export function Lab(): ReactNode {
  const [asked, setAsked] = useQueryStates(PARAMETERS, { history: "push" });
  const { q, as, endUser, at, validAt, rerank, limit, superseded } = asked;
  const { inspect } = useRights();
  const agents = useAgents().data;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const input = {
    query: q,
    asAgent: as,
    endUser,
    asOf: at?.toISOString(),
    validAt: validAt?.toISOString(),
    rerank,
    limit,
    includeSuperseded: superseded,
    timeZone,
  };
  const answer = useReadOnce(
    ["recall", input],
    async () => (await ask(LabRecall, { input })).recall,
    q !== "",
  );
  const submit = (form: FormData): void => {
    const values = Object.fromEntries(form) as Record<string, string>;
    const next = {
      q: values.q?.trim() ?? "",
      as: values.as || null,
      endUser: values.endUser || null,
      at: values.at ? new Date(values.at) : null,
      validAt: values.validAt ? new Date(values.validAt) : null,
      rerank: values.rerank ? values.rerank === "true" : null,
      limit: values.limit ? Number(values.limit) : null,
      superseded: !!values.superseded,
    };
    if (JSON.stringify(next) === JSON.stringify(asked)) void answer.refetch();
    else void setAsked(next);
  };

  const askers = (agents ?? []).map(({ id, name, fleet, trust }) => ({
    value: id,
    label: `${name} (${fleet.name}, ${label(trust)})`,
  }));
  const asker = agents?.find(({ id }) => id === as)?.name;
  return (
    <Sheet narrow>
      <form
        key={JSON.stringify([asked, asker])}
        className="card stack padded"
        onSubmit={(event) => {
          event.preventDefault();
          submit(new FormData(event.currentTarget));
        }}
      >
        <Input
          label="Question"
          name="q"
          data-field="query"
          defaultValue={q}
          placeholder="How do I roll back auth-service?"
          required
          autoFocus
        />
        <div className="fields">
          {inspect && (
            <Select
              label="Ask as"
              name="as"
              options={[{ value: "", label: "Yourself" }, ...askers]}
              defaultValue={as ?? ""}
            />
          )}
          <Input
            label="For end user"
            name="endUser"
            defaultValue={endUser ?? ""}
            placeholder="Nobody"
          />
          <Select
            label="Reranker"
            name="rerank"
            options={RERANKING}
            defaultValue={`${rerank ?? ""}`}
          />
        </div>
        <div className="fields">
          <Input
            label="At a past moment"
            hint="What the hub held then."
            name="at"
            data-field="asOf"
            type="datetime-local"
            step={1}
            defaultValue={at ? localInput(at) : ""}
          />
          <Input
            label="True at"
            hint="What was so then, by all that is known."
            name="validAt"
            type="datetime-local"
            step={1}
            defaultValue={validAt ? localInput(validAt) : ""}
          />
          <Input
            label="Most hits"
            name="limit"
            type="number"
            min={1}
            max={100}
            defaultValue={limit ?? ""}
            placeholder="As the profile says, or 10"
          />
        </div>
        <div className="row">
          <label className="row">
            <input type="checkbox" name="superseded" defaultChecked={superseded} /> Include
            superseded memories
          </label>
          <button className="button primary large push" aria-busy={answer.isFetching}>
            Recall
          </button>
        </div>
      </form>
      {q === "" ? (
        <Empty icon={FlaskConical} title="See what an agent would be told">
          Each hit shows how keywords, meaning, the entity graph and its thread made its score.
        </Empty>
      ) : (
        <Loaded query={answer}>
          {({ found: { hits, keywordsOnly, confidence, weak, reranked } }) => (
            <>
              {keywordsOnly && (
                <Notice tone="warning" icon={TriangleAlert}>
                  No embedding model for this language is serving, so only words were matched.
                </Notice>
              )}
              {weak && hits.length > 0 && (
                <Notice tone="warning" icon={TriangleAlert}>
                  <strong>These are weak matches.</strong> Perhaps none answers the question, and
                  agents are told so.
                </Notice>
              )}
              {rerank && !reranked && hits.length > 1 && (
                <Notice tone="warning" icon={TriangleAlert}>
                  The reranker didn't answer, so this is the usual order. Its model may be off, or
                  still loading.
                </Notice>
              )}
              <p className="muted" role="status">
                {count(hits.length, "hit")} for {asker ?? "you"}
                {endUser && <bdi>, serving {endUser}</bdi>}
                {at && `, from what the hub held on ${exactly(at)}`}
                {validAt && `, true on ${exactly(validAt)}`}
                {reranked && ", reranked"}
                {hits.length > 0 && `. Confidence ${confidence.toFixed(2)}`}
              </p>
              {hits.length === 0 && (
                <Empty icon={SearchX} title="Nothing related">
                  No memory that {asker ?? "you"} may read is close enough to the question.
                </Empty>
              )}
              <ol className="stack" aria-label="Hits">
                {hits.map((hit, index) => (
                  <Hit
                    onSettled={() => void answer.refetch()}
                    key={hit.memory.id}
                    hit={hit}
                    weak={weak}
                    rank={index + 1}
                    best={Math.max(...hits.map(({ score }) => score))}
                  />
                ))}
              </ol>
            </>
          )}
        </Loaded>
      )}
    </Sheet>
  );
}
