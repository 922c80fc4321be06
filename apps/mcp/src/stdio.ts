import type { MemhubError } from "@memhub/client";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createBridge, type Bridging } from "./bridge.js";
import { sessionOn, type BridgeOptions, type Session } from "./calls/call.js";
import { newSessionName } from "./calls/sessions.js";
import { memhubTools } from "./tools/toolset.js";

/** Serves until the host closes standard input. Nothing else may write to standard output. */
export function serveOnStdio({ connect, ...options }: BridgeOptions): Promise<void> {
  let session: Session | undefined;
  const name = newSessionName();
  const bridging: Bridging = {
    ...options,
    toolset: memhubTools,
    session: name,
    open: async () => (session ??= await sessionOn(await connect(name))),
    // The hub may come back at another address, or the user may save another key.
    onRefusal({ code }: MemhubError) {
      if (code === "UNAVAILABLE" || code === "UNAUTHENTICATED") session = undefined;
    },
    onFault(fault) {
      console.error(fault);
      return "Something went wrong in the bridge. Its standard error has the cause.";
    },
  };
  serveStdio(() => createBridge(bridging), { onerror: ({ message }) => console.error(message) });
  return new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
}
