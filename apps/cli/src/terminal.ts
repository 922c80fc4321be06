import { envelope } from "./envelope.js";

/** Control characters other than tab and newline, and those that reorder text or hide it. A flag's tags stay. */
const UNSAFE =
  /[^\P{Cc}\t\n]|[\u200b\u202a-\u202e\u2060-\u2069]|(?<!\u{1f3f4}[\u{e0000}-\u{e007f}]{0,6})[\u{e0000}-\u{e007f}]/gu;

const PROGRESS_LINE_EVERY_MS = 2_000;

/** Spelled as JSON spells them, so that JSON stays valid and means the same. */
function escapeControls(text: string): string {
  return text.replaceAll(UNSAFE, (unsafe) =>
    unsafe.replaceAll(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

export function print(text: string): void {
  console.log(escapeControls(text));
}

/** For the person at the terminal, and no part of the result. */
export function tell(text: string): void {
  console.error(escapeControls(text));
}

let unsaidHub: string | undefined;

/** Notes which hub the command works on, for the envelope and for `sayHub`. */
export function useHub(name: string): void {
  if (envelope.hub !== name) unsaidHub = envelope.hub = name;
}

/** Once, at the first change or before the question about it. */
export function sayHub(): void {
  if (unsaidHub) tell(`Hub: ${unsaidHub}`);
  unsaidHub = undefined;
}

export function warn(text: string): void {
  envelope.warn(text);
  tell(text);
}

export function printResult(options: { json?: boolean }, data: unknown, text: string): void {
  if (envelope.isWanted) envelope.hold(data);
  else print(options.json ? JSON.stringify(data, null, 2) : text);
}

/** For a command that goes on running: in JSON, each result is one line. */
export function printEvent(options: { json?: boolean }, data: unknown, text: string): void {
  if (!envelope.isWanted) return print(options.json ? JSON.stringify(data) : text);
  envelope.hold(data);
  print(JSON.stringify(envelope.take()));
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, " ").trim();
}

export function clip(text: string, length: number): string {
  const characters = Array.from(text);
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** An enum's value as people write it: `CROSS_FLEET` is `cross-fleet`. */
export function kebabCase(value: string): string {
  return value.toLowerCase().replaceAll("_", "-");
}

export interface Progress {
  show(text: string): void;
  clear(): void;
}

/** Rewrites one line of a terminal, and gives a log a line now and then. */
export function createProgress(): Progress {
  const { stderr } = process;
  let shownAt = -Infinity;
  const clear = (): void => {
    if (stderr.isTTY) stderr.write("\r\u001b[K");
  };
  return {
    clear,
    show(text) {
      if (performance.now() - shownAt < (stderr.isTTY ? 100 : PROGRESS_LINE_EVERY_MS)) return;
      shownAt = performance.now();
      clear();
      stderr.write(escapeControls(text) + (stderr.isTTY ? "" : "\n"));
    },
  };
}
