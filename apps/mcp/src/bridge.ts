import { createRequire } from "node:module";
import { MemhubError } from "@memhub/client";
import {
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type CallToolResult,
} from "@modelcontextprotocol/server";
import { isBlank } from "./calls/arguments.js";
import type { BridgeOptions, Call, Claim, Session } from "./calls/call.js";
import { newSessionName, sessionNamed, withSessionArgument } from "./calls/sessions.js";
import type { Toolset } from "./calls/toolset.js";
import { addResources } from "./resources/resources.js";

const { version } = createRequire(import.meta.url)("../package.json") as { version: string };

export interface Bridging extends Omit<BridgeOptions, "connect"> {
  toolset: Toolset;
  /** Its name for the session, if the transport has one. */
  session?: string | undefined;
  open: (session?: string, claim?: Claim) => Promise<Session>;
  onRefusal: (refusal: MemhubError) => void;
  /** Logs a fault, and returns what the caller may be told. */
  onFault: (fault: unknown) => string;
}

/** An MCP server that translates for one key. It lists its tools whether or not the hub is up. */
export function createBridge(options: Bridging): Server {
  const { toolset, project, host, timeZone, session, open, onWrite, onRefusal, onFault } = options;
  const server = new Server(
    { name: "memhub", title: "Memhub", version },
    { capabilities: { tools: {}, logging: {} }, instructions: toolset.instructions },
  );

  async function withHub<Result>(
    use: (call: Call) => Promise<Result>,
    name: unknown = session,
    claim?: Claim,
  ): Promise<Result> {
    try {
      return await use({
        ...(await open(sessionNamed(name), claim)),
        project,
        host,
        timeZone,
        told: new Set(),
      });
    } catch (error) {
      const refusal =
        error instanceof MemhubError ? error : new MemhubError("INTERNAL", onFault(error));
      onRefusal(refusal);
      throw refusal;
    }
  }

  const asksSession = toolset.corrects && !session;
  server.setRequestHandler("tools/list", () => ({
    tools: asksSession ? toolset.listings.map(withSessionArgument) : toolset.listings,
  }));
  server.setRequestHandler("tools/call", async ({ params }, context): Promise<CallToolResult> => {
    const { name, arguments: { session: passed, ...given } = {} } = params;
    // n8n connects anew for each message of a chat, and names the chat in sessionId.
    const known = [given.sessionId, session, passed].find((each) => !isBlank(each));
    const newSession = asksSession && known === undefined ? newSessionName() : undefined;
    const tool = toolset.find(name);
    if (!tool) {
      const names = toolset.listings.map((listing) => listing.name).join(", ");
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No such tool. Use ${names}.`);
    }
    try {
      const result = await withHub(
        (call) => tool.answer({ ...call, newSession }, given, context.mcpReq.signal),
        known ?? newSession,
        toolset.claimIn?.(given),
      );
      if (tool.writes) await Promise.resolve(name).then(onWrite).catch(onFault);
      return result;
    } catch (refusal) {
      const text = toolset.refusal(refusal as MemhubError);
      return { isError: true, content: [{ type: "text", text }] };
    }
  });
  addResources(server, withHub);
  return server;
}
