import { EmbedderUnavailable, type PassagePriority } from "@memhub/models";
import { headedPassagesOf, type Written } from "@memhub/text";
import type { Hub } from "../kernel/hub.js";
import { masked } from "../kernel/personal-data.js";

/** Vectors can be compared only inside one space: one model, at one length. */
export interface VectorSpace {
  space: string;
  dimensions: number;
}

/** One memory's passages. */
export interface Embedding extends VectorSpace {
  vectors: Float32Array[];
}

export interface QuestionVector extends VectorSpace {
  vector: Float32Array;
  /** From 0 to 1: how well the model knows the question's words. */
  familiarity: number;
}

function spaceOf(hub: Hub, dimensions: number): VectorSpace {
  return { space: `${hub.embedder.model}#${dimensions}`, dimensions };
}

/** Null while the embedder isn't ready. */
export function currentSpace(hub: Hub): VectorSpace | null {
  const status = hub.embedder.status();
  return status.state === "ready" ? spaceOf(hub, status.dimensions) : null;
}

/** Null if the embedder can't serve, which must never fail a write. */
export async function embedMemories(
  hub: Hub,
  memories: readonly Written[],
  priority: PassagePriority,
): Promise<Embedding[] | null> {
  const passages = memories.map(({ content, title }) =>
    headedPassagesOf({ content: outbound(hub, content), title: title && outbound(hub, title) }),
  );
  const vectors = await attempt(
    hub,
    priority,
    hub.embedder.embedPassages(passages.flat(), priority),
  );
  if (!vectors?.[0]) return null;
  const space = spaceOf(hub, vectors[0].length);
  return passages.map(({ length }) => ({ ...space, vectors: vectors.splice(0, length) }));
}

/** Null if the embedder can't serve; recall then goes by keywords alone. */
export async function embedQuestion(hub: Hub, question: string): Promise<QuestionVector | null> {
  const embedded = await attempt(hub, "question", hub.embedder.embedQuery(outbound(hub, question)));
  if (!embedded) return null;
  const { vector, familiarity } = embedded;
  return { ...spaceOf(hub, vector.length), vector, familiarity };
}

/** Masked before it is cut into passages, which could part personal data from what marks it. */
function outbound(hub: Hub, text: string): string {
  return hub.embedder.remote ? masked(text) : text;
}

async function attempt<T>(hub: Hub, purpose: string, call: Promise<T>): Promise<T | null> {
  const stopTimer = hub.metrics.embedding.startTimer({ purpose });
  try {
    const result = await call;
    stopTimer();
    return result;
  } catch (err) {
    if (!(err instanceof EmbedderUnavailable)) hub.log.warn({ err }, "Embedding failed");
    return null;
  }
}
