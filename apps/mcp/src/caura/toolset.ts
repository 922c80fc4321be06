import type { CallToolResult } from "@modelcontextprotocol/server";
import { spelledAlike } from "../calls/arguments.js";
import type { Call } from "../calls/call.js";
import type { Tool } from "../calls/tool.js";
import type { Toolset } from "../calls/toolset.js";
import { claimIn } from "./claim.js";
import { envelopeOf } from "./errors.js";
import { evolve, keystones } from "./learning-tools.js";
import { manage } from "./manage-tool.js";
import { browse, recall, write } from "./memory-tools.js";
import { refuseOtherAudience } from "./vocabulary.js";

const TOOLS: Tool<object | string>[] = [write, recall, manage, browse, evolve, keystones];

export const cauraTools: Toolset = {
  listings: TOOLS.map(({ listing }) => listing),
  find(called) {
    const name = called.replace(/^memclaw_/, "caura_");
    const tool = TOOLS.find(({ listing }) => listing.name === name);
    return tool && { writes: tool.writes, answer: (call, given) => answer(tool, call, given) };
  },
  claimIn: (given) => claimIn(given, "mcp-agent"),
  refusal: (error) => JSON.stringify({ error: envelopeOf(error).body.error }),
};

async function answer(
  tool: Tool<object | string>,
  call: Call,
  given: Record<string, unknown>,
): Promise<CallToolResult> {
  const began = performance.now();
  // Caura ignores what it doesn't know, so a later version's arguments must not break a call.
  const known = Object.keys(tool.listing.inputSchema.properties ?? {});
  const isKnown = ([name]: [string, unknown]): boolean =>
    known.some((each) => spelledAlike(each, name));
  const all = Object.entries(given);
  if (tool.writes)
    refuseOtherAudience(Object.fromEntries(all.filter((each) => !isKnown(each))), []);
  const result = await tool.run(call, Object.fromEntries(all.filter(isKnown)));
  const latency = { _latency_ms: Math.round(performance.now() - began) };
  const text = typeof result === "string" ? result : JSON.stringify({ ...result, ...latency });
  return { content: [{ type: "text", text }] };
}
