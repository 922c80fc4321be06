import type { Embedder, Reranker } from "@memhub/models";
import type { Caller } from "../../kernel/actors.js";
import type { Hub } from "../../kernel/hub.js";
import { readableBy } from "../../kernel/readable.js";
import { currentSpace } from "../../search/embeddings.js";
import { multilingualSince } from "../../search/multilingual.js";
import { unembeddedIn } from "./embed-backlog.js";

export interface ModelState {
  state: "LOADING" | "DOWNLOADING" | "READY" | "UNAVAILABLE";
  /** From 0 to 1, while it is downloaded. */
  downloaded: number | null;
  reason: string | null;
}

export interface EmbeddingState {
  model: string;
  available: boolean;
  /** How many of the caller's memories a model has yet to embed. */
  backlog: number;
  main: ModelState | null;
  /** Null unless the tenant uses it. */
  multilingual: ModelState | null;
  /** Null until a recall has asked for it. */
  reranker: ModelState | null;
}

export async function embeddingState(hub: Hub, caller: Caller): Promise<EmbeddingState> {
  const { id } = caller.tenant;
  const unembedded = await unembeddedIn(hub, id);
  const [{ backlog }] = await hub.db.inRoutine(
    id,
    (tx) => tx.$queryRaw<[{ backlog: number }]>`
      SELECT count(*)::int AS backlog FROM memories m WHERE ${unembedded} AND ${readableBy(caller)}`,
  );
  return {
    model: hub.embedder.model,
    available: currentSpace(hub) !== null,
    backlog,
    main: stateOf(hub.embedder, caller),
    multilingual: (await multilingualSince(hub, id)) && stateOf(hub.multilingual.started, caller),
    reranker: stateOf(hub.reranker.started, caller),
  };
}

function stateOf(model: Embedder | Reranker | undefined, { role }: Caller): ModelState | null {
  const status = model?.status();
  if (!status) return null;
  if (status.state === "ready") return { state: "READY", downloaded: null, reason: null };
  if (status.download) {
    const { receivedBytes, totalBytes } = status.download;
    return {
      state: "DOWNLOADING",
      downloaded: totalBytes && receivedBytes / totalBytes,
      reason: null,
    };
  }
  if (status.state === "loading") return { state: "LOADING", downloaded: null, reason: null };
  // A reason may name the server's folders.
  return {
    state: "UNAVAILABLE",
    downloaded: null,
    reason: role === "ADMIN" ? status.reason : null,
  };
}
