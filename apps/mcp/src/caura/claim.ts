import { isBlank } from "../calls/arguments.js";
import type { Claim } from "../calls/call.js";

/** `filter_agent_id` names whose memories are wanted, so it can't also say who may read them. */
export function claimIn(given: Record<string, unknown>, usual?: string): Claim | undefined {
  const agent = [given.caller_agent_id, given.agent_id, usual].find(isName);
  return agent ? { agent, fleet: [given.fleet_id].find(isName) } : undefined;
}

function isName(value: unknown): value is string {
  return typeof value === "string" && !isBlank(value);
}
