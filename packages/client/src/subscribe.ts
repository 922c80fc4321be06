import { createParser } from "eventsource-parser";
import type { Connection } from "./connection.js";
import { MemhubError } from "./errors.js";
import { dataIn, dataOf, notAHub, send } from "./transport.js";

/** The hub sends a comment every 12 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;
const LONGEST_PAUSE_MS = 5_000;
const PASSING: ReadonlySet<string> = new Set(["UNAVAILABLE", "RATE_LIMITED"]);

export interface SubscribeOptions {
  /** Ends the iteration quietly. */
  signal?: AbortSignal;
  /** `cause` says why the connection was lost. */
  onState?: (state: "connected" | "reconnecting", cause?: MemhubError) => void;
}

/**
 * Yields each event once and in order, across lost connections and restarts of the hub. It throws
 * only what trying again can't mend, such as a revoked key.
 */
export async function* follow<Event extends { cursor: string }>(
  connection: Connection,
  document: string,
  variables: { after?: string | null } = {},
  { signal, onState }: SubscribeOptions = {},
): AsyncGenerator<Event, void> {
  let { after } = variables;
  for (let failures = 0; !signal?.aborted; failures++) {
    try {
      // Without a cursor, what happens between a lost connection and the next would be missed.
      after ??= (await send(connection, "{ feedCursor }")).feedCursor as string;
      const onOpen = (): void => onState?.("connected");
      for await (const data of listen(
        connection,
        document,
        { ...variables, after },
        onOpen,
        signal,
      )) {
        const [event] = Object.values(data) as [Event];
        after = event.cursor;
        failures = 0;
        yield event;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof MemhubError) || !PASSING.has(error.code)) throw error;
      onState?.("reconnecting", error);
      const backOff = Math.min(100 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
      await pause((error.retryAfterSeconds ?? 0) * 1000 + backOff, signal);
    }
  }
}

/** One connection. It never ends but by throwing. */
async function* listen(
  connection: Connection,
  query: string,
  variables: object,
  onOpen: () => void,
  signal: AbortSignal | undefined,
): AsyncGenerator<Record<string, unknown>, never> {
  const { endpoint, headers, fetch } = connection;
  const hangUp = new AbortController();
  async function heard<T>(waiting: Promise<T>): Promise<T> {
    const timer = setTimeout(() => hangUp.abort(), SILENCE_MS);
    try {
      return await waiting;
    } catch (cause) {
      throw new MemhubError("UNAVAILABLE", `Lost the hub at ${endpoint}.`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  try {
    const response = await heard(
      fetch(endpoint, {
        method: "POST",
        headers: { ...headers, accept: "text/event-stream" },
        body: JSON.stringify({ query, variables }),
        signal: AbortSignal.any([hangUp.signal, ...(signal ? [signal] : [])]),
      }),
    );
    if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
      dataOf(connection, response, await heard(response.text()));
      throw notAHub(connection, "it sent no stream");
    }
    onOpen();

    const results: string[] = [];
    const parser = createParser({
      onEvent: ({ event, data }) => event === "next" && results.push(data),
    });
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    for (let read; !(read = await heard(reader.read())).done;) {
      parser.feed(decoder.decode(read.value, { stream: true }));
      for (const result of results.splice(0)) yield dataIn(connection, result);
    }
    throw new MemhubError("UNAVAILABLE", `The hub at ${endpoint} ended the stream.`);
  } finally {
    hangUp.abort();
  }
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resume, ms);
    signal?.addEventListener("abort", resume);
    function resume(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", resume);
      resolve();
    }
  });
}
