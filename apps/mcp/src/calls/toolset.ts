import type { MemhubError } from "@memhub/client";
import type { CallToolResult, Tool as Listing } from "@modelcontextprotocol/server";
import type { Call, Claim } from "./call.js";

type Arguments = Record<string, unknown>;

/** A vocabulary of tools, with its own way to word results and refusals. */
export interface Toolset {
  instructions?: string;
  listings: Listing[];
  /** Whether its results carry corrections, for which the hub must tell sessions apart. */
  corrects?: true;
  find(name: string): AnsweringTool | undefined;
  claimIn?(given: Arguments): Claim | undefined;
  refusal(error: MemhubError): string;
}

export interface AnsweringTool {
  writes: boolean;
  answer(call: Call, given: Arguments, abandoned: AbortSignal): Promise<CallToolResult>;
}
