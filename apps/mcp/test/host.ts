import {
  Client,
  StreamableHTTPClientTransport,
  type ClientOptions,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { MAIN } from "../../../e2e/hub.js";
import type { Holder } from "./hub.js";

type Settings = Record<string, string>;

export function overHttp({ url, key }: Holder, settings: Settings = {}, options?: ClientOptions) {
  const address = new URL(`${url}/mcp?${new URLSearchParams(settings).toString()}`);
  const requestInit = { headers: { "x-api-key": key } };
  return hostOn(new StreamableHTTPClientTransport(address, { requestInit }), options);
}

export function overStdio({ url, key }: Holder, settings: Settings = {}, options?: ClientOptions) {
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  const env = { MEMHUB_URL: url, MEMHUB_KEY: key };
  const command = { command: process.execPath, args: [MAIN, "mcp", ...flags], env };
  return hostOn(new StdioClientTransport(command), options);
}

/** The official client, which checks each result against its tool's output schema. */
export async function hostOn(transport: Transport, options?: ClientOptions) {
  const client = new Client({ name: "tests", version: "1" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  await client.listTools();

  // As the server's instructions ask of a model.
  let session: string | undefined;
  async function send(name: string, args: Record<string, unknown> = {}) {
    const result = await client.callTool({ name, arguments: { session, ...args } });
    session ??= (result.structuredContent as { session?: string } | undefined)?.session;
    return { isError: result.isError, text: (result.content as { text: string }[])[0]!.text };
  }
  return {
    client,
    send,
    /** The tool's result. A tool error fails the test. */
    use: async (name: string, args?: Record<string, unknown>): Promise<any> => {
      const { isError, text } = await send(name, args);
      if (isError) throw new Error(text);
      return JSON.parse(text);
    },
    /** The tool error's text, or undefined if the call succeeds. */
    refusal: async (name: string, args?: Record<string, unknown>) => {
      const { isError, text } = await send(name, args);
      return isError ? text : undefined;
    },
  };
}
