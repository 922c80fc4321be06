import { useEffect, useRef } from "react";
import { cache, WEEKLY } from "./cache";
import { hub } from "./client";
import { useStream, type Stream } from "./use-stream";

/** Changes come in bursts, which one reading serves. */
const GATHER_MS = 300;
/** A busy hub changes many times a second, and the screen follows no faster than this. */
const REST_MS = 2_000;

/** An admin's reads are audited too, so reading again on these would never end. */
const READING = /\.(read|revealed|replayed|asked_as|listed)$/;

/** Which queries are out of date, by the first part of their key. */
type Stale = (name: unknown) => boolean;
const EVERYTHING: Stale = () => true;
const AFTER_A_READ: Stale = (name) => name === "audit";
const AFTER_A_WRITE: Stale = (name) => name !== WEEKLY;

/**
 * Keeps every list and count in step with the audit chain, which has every change.
 * `since` is a cursor from before any of them was read.
 */
export function useLiveRefresh(since: string): Stream {
  const stale = useRef(new Set<Stale>());
  const interrupted = useRef(false);
  const stream = useStream(
    "audit",
    ({ signal, onState }) => {
      signal.addEventListener("abort", () => (interrupted.current = true));
      // After a time in the background, reading again is cheaper than hearing all that was missed.
      return hub().subscribe.auditEvents(
        { after: interrupted.current ? null : since },
        { signal, onState },
      );
    },
    ({ action }) => {
      if (READING.test(action)) stale.current.add(AFTER_A_READ);
      else stale.current.add(action === "memory.created" ? AFTER_A_WRITE : EVERYTHING);
    },
  );

  useEffect(() => {
    if (stream.state === "reconnecting") interrupted.current = true;
    if (stream.state === "connected" && interrupted.current) stale.current.add(EVERYTHING);
  }, [stream.state]);

  useEffect(() => {
    let restUntil = 0;
    const timer = setInterval(() => {
      if (stale.current.size === 0 || cache.isFetching() || performance.now() < restUntil) return;
      const due = [...stale.current];
      stale.current.clear();
      void cache.invalidateQueries({
        predicate: ({ queryKey: [name] }) => due.some((isStale) => isStale(name)),
      });
      restUntil = performance.now() + REST_MS;
    }, GATHER_MS);
    return () => clearInterval(timer);
  }, []);

  return stream;
}
