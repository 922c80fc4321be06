import { createHash, randomBytes } from "node:crypto";
import type { Tool as Listing } from "@modelcontextprotocol/server";

// The hub corrects each session for what it was shown. A process on standard input is one session,
// and so is a client that repeats its Mcp-Session-Id. The protocol's 2026 revision has no sessions
// over HTTP, so there a result gives a name, and the model passes it back.

export function newSessionName(): string {
  return randomBytes(6).toString("hex");
}

/** A host's name for a session may be any value, and a header can't. */
export function sessionNamed(name: unknown): string | undefined {
  if (name === undefined) return undefined;
  return createHash("sha256").update(JSON.stringify(name)).digest("hex");
}

export function withSessionArgument(listing: Listing): Listing {
  const session = { type: "string" };
  const properties = { ...listing.inputSchema.properties, session };
  return { ...listing, inputSchema: { ...listing.inputSchema, properties } };
}
