import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { MemhubError } from "@memhub/client";
import { badInput } from "../failure.js";
import { sayHub, tell } from "../terminal.js";

export interface Answers {
  yes?: boolean;
  dryRun?: boolean;
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Shows what is about to happen, and returns only on a yes. */
export async function confirm({ yes }: Answers, plan: string, question: string): Promise<void> {
  if (yes) return;
  sayHub();
  tell(plan);
  if (!canAsk()) throw badInput("There is no terminal to ask in. Pass --yes, or --dry-run.");
  if (/^y(es)?$/i.test(await ask(`${question} [y/N] `, process.stderr))) return;
  throw new MemhubError("DECLINED", "Nothing was changed.");
}

export async function askSecret(prompt: string): Promise<string> {
  process.stderr.write(prompt);
  const answer = await ask("", new Writable({ write: (_chunk, _encoding, done) => done() }));
  process.stderr.write("\n");
  return answer;
}

/** Ctrl-C and Ctrl-D give an empty answer. */
async function ask(prompt: string, output: Writable): Promise<string> {
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  const answer = await Promise.race([lines.question(prompt).catch(() => ""), closed]);
  lines.close();
  return answer.trim();
}
