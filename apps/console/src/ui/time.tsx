import { useSyncExternalStore, type ReactNode } from "react";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const date = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const moment = new Intl.DateTimeFormat("en", {
  dateStyle: "medium",
  timeStyle: "medium",
  hourCycle: "h23",
});

export function exactly(at: string | Date): string {
  return moment.format(new Date(at));
}

export function daysFromNow(days: number): Date {
  return new Date(Date.now() + days * DAY);
}

/** A moment as a `datetime-local` input writes it. */
export function localInput(at: Date): string {
  return new Date(at.getTime() - at.getTimezoneOffset() * MINUTE).toISOString().slice(0, 19);
}

export function Time({ at, exact }: { at: string; exact?: boolean }): ReactNode {
  useSyncExternalStore(everyMinute, () => Math.floor(Date.now() / MINUTE));
  return (
    <time dateTime={at} title={exact ? at : exactly(at)}>
      {exact ? exactly(at) : relativeTime(new Date(at))}
    </time>
  );
}

function relativeTime(at: Date): string {
  const ahead = at.getTime() - Date.now();
  const distance = Math.abs(ahead);
  if (distance < MINUTE) return "just now";
  if (distance < HOUR) return relative.format(Math.trunc(ahead / MINUTE), "minute");
  if (distance < DAY) return relative.format(Math.trunc(ahead / HOUR), "hour");
  return distance < 30 * DAY ? relative.format(Math.trunc(ahead / DAY), "day") : date.format(at);
}

function everyMinute(tick: () => void): () => void {
  const timer = setInterval(tick, MINUTE);
  return () => clearInterval(timer);
}
