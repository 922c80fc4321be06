import { setImmediate } from "node:timers/promises";
import type { SqlTx } from "@memhub/db";
import { random } from "es-toolkit";
import { readmit } from "../../kernel/callers.js";
import { HubError } from "../../kernel/errors.js";
import type { Hub } from "../../kernel/hub.js";
import { inRoutineChange, theHubIn } from "../../ledger/change.js";
import type { Stream } from "./stream.js";
import { readFeed, STEP } from "./topic.js";

/** In case a wake-up is lost. A revoked key's streams close within about this time even then. */
const POLL_MS = 500;
/** Keys and sessions also expire, which no event announces. The spread keeps a crowd from being due at once. */
const READMIT_MS = { least: 1_000, most: 2_000 };
const STALL_MS = 30_000;
/** So many streams get their events at a time, so that the first are on their way while the rest are made. */
const HANDFUL = 32;
/** A purged tenant has no log, and checking its subscribers shuts them all out. */
const PURGED = { head: 0, governed: true };

/** Follows one tenant's log for all of this process's subscribers. */
export class Tail {
  readonly streams: Set<Stream> = new Set();
  readonly #poll: NodeJS.Timeout = setInterval(() => this.wake(), POLL_MS).unref();
  /** When each is due to be checked again. A newcomer is due: its key may have been revoked as it joined. */
  readonly #admittedUntil: WeakMap<Stream, number> = new WeakMap();
  #head: number | null = null;
  #running: boolean = false;
  #again: boolean = false;
  #failing: boolean = false;

  constructor(
    private readonly hub: Hub,
    private readonly tenantId: string,
    private readonly onEmpty: () => void,
  ) {}

  /** In events, of the subscriber that is furthest behind. */
  get lag(): number {
    const head = this.#head ?? 0;
    return [...this.streams].reduce((most, { position }) => Math.max(most, head - position), 0);
  }

  add(stream: Stream): void {
    this.streams.add(stream);
    this.wake();
  }

  drop(stream: Stream): void {
    if (!this.streams.delete(stream) || this.streams.size > 0) return;
    clearInterval(this.#poll);
    this.onEmpty();
  }

  wake(): void {
    this.#again = true;
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    while (this.#again && this.streams.size > 0) {
      this.#again = false;
      try {
        await this.#step();
        this.#failing = false;
      } catch (err) {
        // No position has moved, so the next poll reads the same events again.
        if (!this.#failing) this.hub.log.error({ err }, "Can't read the log for subscribers");
        this.#failing = true;
        break;
      }
    }
    this.#running = false;
  }

  async #step(): Promise<void> {
    const streams = [...this.streams];
    const head = await this.hub.db.inRoutine(this.tenantId, (tx) => this.#checkIn(tx, streams));
    const behind = streams.filter((stream) => this.streams.has(stream) && stream.position < head);
    for (const group of inStep(behind.filter((stream) => !stream.full))) {
      const [{ feed, position: after }] = group;
      const through = Math.min(head, after + STEP);
      const followers = group.map(({ caller, feed: { wish } }) => ({ caller, wish }));
      const events = await inRoutineChange(this.hub, theHubIn(this.tenantId), (read) =>
        readFeed(read, feed.topic, followers, { after, through, most: STEP }),
      );
      for (const [index, stream] of group.entries()) {
        stream.position = through;
        stream.add(events[index] ?? []);
        if ((index + 1) % HANDFUL === 0) await setImmediate();
      }
      this.#again ||= through < head;
    }
    for (const stream of streams) {
      if (stream.stalledMs > (this.hub.config.feedStallMs ?? STALL_MS)) stream.end(tooSlow());
    }
  }

  /** Returns the log's head. Callers are checked after it is read, so none gets an event from after its revocation. */
  async #checkIn(tx: SqlTx, streams: readonly Stream[]): Promise<number> {
    const [{ head, governed } = PURGED] = await tx.$queryRaw<(typeof PURGED)[]>`
      SELECT sequence::float8 AS head, EXISTS (
        SELECT FROM audit_events WHERE sequence > ${this.#head} AND action NOT LIKE 'memory.%'
      ) AS governed FROM audit_heads`;
    const now = Date.now();
    const due = streams.filter((each) => governed || (this.#admittedUntil.get(each) ?? 0) <= now);
    const callers = await readmit(
      tx,
      due.map(({ caller }) => caller),
    );
    for (const [index, stream] of due.entries()) {
      this.#admittedUntil.set(stream, now + random(READMIT_MS.least, READMIT_MS.most));
      const caller = callers[index];
      if (caller) stream.caller = caller;
      else stream.end(new HubError("UNAUTHENTICATED", "This key no longer works. Ask an admin."));
    }
    return (this.#head = head);
  }
}

/** Streams of one topic at one position are read together. Those that keep up share a position. */
function inStep(streams: readonly Stream[]): [Stream, ...Stream[]][] {
  const groups: [Stream, ...Stream[]][] = [];
  for (const stream of streams) {
    const group = groups.find(
      ([first]) => first.position === stream.position && first.feed.topic === stream.feed.topic,
    );
    if (group) group.push(stream);
    else groups.push([stream]);
  }
  return groups;
}

function tooSlow(): HubError {
  return new HubError(
    "UNAVAILABLE",
    "This subscriber stopped reading. Nothing is lost: subscribe again, after the last cursor that you got.",
  );
}
