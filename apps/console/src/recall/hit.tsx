import type { ReactNode } from "react";
import { SettleDialog } from "@/chains/settle-dialog";
import type { LabRecallQuery } from "@/generated/graphql";
import { useRights } from "@/hub/viewer";
import { count } from "@/hub/vocabulary";
import { Byline, MemoryText } from "@/memories/memory-text";
import { MemoryLink } from "@/memories/open-memory";
import { Badge, Status } from "@/ui/badges";
import { DialogButton } from "@/ui/dialog";
import { exactly } from "@/ui/time";

interface HitProps {
  hit: LabRecallQuery["recall"]["hits"][number];
  rank: number;
  /** Whether even the best hit is a weak match. */
  weak: boolean;
  /** The highest score, which fills the bar. */
  best: number;
  onSettled: () => void;
}

export function Hit({
  hit: { memory, score, contested, newer, explanation },
  rank,
  weak,
  best,
  onSettled,
}: HitProps): ReactNode {
  const { manage } = useRights();
  const { keyword, vector, graph, thread, time, importance, freshness } = explanation;
  const { bm25, coverage, similarity, openingSimilarity, hops } = explanation;
  const opening =
    openingSimilarity != null && openingSimilarity !== similarity
      ? `, opening ${openingSimilarity.toFixed(2)}`
      : "";
  const arms = [
    {
      name: "Keywords",
      part: keyword,
      evidence:
        bm25 != null && `BM25 ${bm25.toFixed(2)}, ${Math.round(100 * (coverage ?? 0))}% of words`,
    },
    {
      name: "Meaning",
      part: vector,
      evidence: similarity != null && `Cosine ${similarity.toFixed(2)}${opening}`,
    },
    {
      name: "Graph",
      part: graph,
      evidence:
        hops != null && (hops === 0 ? "Names the same entity" : `${count(hops, "hop")} away`),
    },
    ...(thread > 0 ? [{ name: "Thread", part: thread, evidence: "Near good matches" }] : []),
    ...(time > 0 ? [{ name: "Time", part: time, evidence: "Of the time asked for" }] : []),
  ];
  const factors = [
    { name: "Date", factor: explanation.date },
    { name: "Speaker", factor: explanation.speaker },
    { name: "Assistant", factor: explanation.substance },
    { name: "Reranker", factor: explanation.rerank },
    { name: "Outcomes", factor: explanation.outcomes },
  ].filter(({ factor }) => factor !== 1);
  const scale = (100 * score) / best / (keyword + vector + graph + thread + time || 1);

  return (
    <li className="card">
      <div className="memory-card">
        <MemoryText of={memory} />
        <Byline memory={memory}>
          {memory.status !== "ACTIVE" && <Status status={memory.status} />}
          {contested && <Badge tone="danger">Contested</Badge>}
          {newer.length > 0 && <Badge tone="warning">May be outdated</Badge>}
          {weak && <Badge>Weak match</Badge>}
          <MemoryLink id={memory.id} className="link push">
            Open
          </MemoryLink>
        </Byline>
        {newer.map((update) => (
          <div key={update.id} className="quote stack close">
            <small>
              <Badge tone="warning">Likely update</Badge> It dates from {exactly(update.occurredAt)}
              , and the hit from {exactly(memory.occurredAt)}. Agents get both.
            </small>
            <MemoryText of={update} />
            <Byline memory={update}>
              {manage && (
                <DialogButton
                  className="ghost push"
                  dialog={
                    <SettleDialog later={update} earlier={[memory]} ticked onSettled={onSettled} />
                  }
                >
                  Settle
                </DialogButton>
              )}
            </Byline>
          </div>
        ))}
      </div>
      <div className="score">
        <div className="row">
          <small>#{rank}</small>
          <div className="score-bar">
            {arms.map(({ name, part }, index) => (
              <i key={name} data-series={index + 1} style={{ width: `${part * scale}%` }} />
            ))}
          </div>
          <strong>{score.toFixed(3)}</strong>
        </div>
        <div className="score-parts">
          {arms.map(({ name, part, evidence }, index) => (
            <small key={name}>
              <span className="row">
                <i className="swatch" data-series={index + 1} /> {name}{" "}
                <strong>{part.toFixed(3)}</strong>
              </span>
              {evidence || "No match"}
            </small>
          ))}
          {factors.length > 0 && (
            <small>
              {factors.map(({ name, factor }) => (
                <span key={name} className="line">
                  {name} <strong>×{factor.toFixed(2)}</strong>
                </span>
              ))}
            </small>
          )}
          <small>
            <span className="line">
              Importance <strong>×{importance.toFixed(2)}</strong>
            </span>
            Freshness <strong>×{freshness.toFixed(2)}</strong>
          </small>
        </div>
      </div>
    </li>
  );
}
