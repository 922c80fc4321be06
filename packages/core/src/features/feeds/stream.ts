import type { Caller } from "../../kernel/actors.js";
import type { HubError } from "../../kernel/errors.js";
import { STEP, type Feed, type FeedEvent } from "./topic.js";

/** One subscription: its place in the log, and the events read for it that it hasn't yet taken. */
export class Stream<Event extends FeedEvent = FeedEvent> implements AsyncIterableIterator<Event> {
  #waiting: Event[] = [];
  #takenAt: number = Date.now();
  #arrival: (() => void) | undefined;
  #ending: { reason: HubError | null } | undefined;

  constructor(
    /** Kept up to date with the caller's tier and role. */
    public caller: Caller,
    readonly feed: Feed<Event>,
    public position: number,
    private readonly tail: { wake(): void; drop(stream: Stream): void },
  ) {}

  /** Nothing more is read for a full stream, which is what bounds a slow subscriber's cost. */
  get full(): boolean {
    return this.#waiting.length >= STEP;
  }

  get stalledMs(): number {
    return this.full ? Date.now() - this.#takenAt : 0;
  }

  add(events: readonly Event[]): void {
    if (this.#ending || events.length === 0) return;
    if (this.#waiting.length === 0) this.#takenAt = Date.now();
    this.#waiting.push(...events);
    this.#arrival?.();
  }

  /** Drops what waits. A subscriber resumes from the last event that it took. */
  end(reason: HubError | null): void {
    if (this.#ending) return;
    this.#ending = { reason };
    this.#waiting = [];
    this.tail.drop(this);
    this.#arrival?.();
  }

  async next(): Promise<IteratorResult<Event, undefined>> {
    for (;;) {
      const wasFull = this.full;
      const value = this.#waiting.shift();
      if (value) {
        this.#takenAt = Date.now();
        if (wasFull && !this.full) this.tail.wake();
        return { done: false, value };
      }
      if (this.#ending?.reason) throw this.#ending.reason;
      if (this.#ending) return { done: true, value: undefined };
      await new Promise<void>((resolve) => (this.#arrival = resolve));
    }
  }

  return(): Promise<IteratorResult<Event, undefined>> {
    this.end(null);
    return Promise.resolve({ done: true, value: undefined });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}
