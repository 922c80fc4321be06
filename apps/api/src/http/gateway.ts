import type { ServerResponse } from "node:http";
import { HeaderMap, type ApolloServer } from "@apollo/server";
import { checkHealth, type Hub } from "@memhub/core";
import { type Credentials } from "@memhub/core/identity";
import type { Request } from "express";
import { withdrawAnswer } from "../graphql/admission.js";
import { Context } from "../graphql/context.js";
import { formatFault } from "../graphql/errors.js";
import type { RequestRecorder } from "../monitoring/requests.js";
import { traceOf } from "../monitoring/trace.js";
import { whyTooManyValues } from "./body.js";
import { credentialsIn } from "./credentials.js";
import { challengeFor } from "./oauth.js";
import { resourceOf } from "./origin.js";

/**
 * The API, for a route on the same port that translates into it. Through the socket, each of its
 * operations would count as a request, and those of a request under way would fail at a shutdown.
 */
export interface Gateway {
  /**
   * Admits a request by its key, as one against the rate limit. Gives a `fetch` that runs GraphQL as
   * that caller, or else answers with the refusal. Only the standalone key heeds `named`.
   */
  admit(
    response: ServerResponse,
    named?: Pick<Credentials, "agent" | "fleet">,
  ): Promise<typeof fetch>;
  /** Says why a body is not worth parsing, if it isn't. */
  whyTooManyValues(body: Buffer): string | null;
  /** The `WWW-Authenticate` header for a request that wasn't admitted. */
  challenge(response: ServerResponse): string;
  /** Puts a code in the request's line of the log. */
  noteRefusal(response: ServerResponse, code: string): void;
  /** Logs a fault, and returns what its caller may be told. */
  noteFault(response: ServerResponse, fault: unknown): string;
  health(): Promise<{ database: "up" | "down"; redis: "up" | "down" | null }>;
}

export function createGateway(
  hub: Hub,
  apollo: ApolloServer<Context>,
  recorder: RequestRecorder,
): Gateway {
  function audienceOf({ req }: ServerResponse): string | undefined {
    const isMcp = /^\/mcp\/?(\?|$)/i.test((req as Request).originalUrl);
    return (isMcp && resourceOf(hub, req)) || undefined;
  }

  async function run(request: Context, sent: RequestInit = {}): Promise<Response> {
    const context = request.forOperation(
      credentialsIn({ ...(sent.headers as Record<string, string>) }),
    );
    const { status, body } = await apollo.executeHTTPGraphQLRequest({
      httpGraphQLRequest: {
        method: "POST",
        headers: new HeaderMap([["content-type", "application/json"]]),
        search: "",
        body: JSON.parse(sent.body as string),
      },
      context: () => Promise.resolve(context),
    });
    recorder.within(request.trace, context.trace);
    return new Response(body.kind === "complete" ? body.string : null, { status });
  }

  return {
    async admit(response, named) {
      const given = {
        ...credentialsIn(response.req.headers),
        forAgents: true,
        resource: audienceOf(response),
      };
      const credentials = given.agent ? given : { ...given, ...named };
      const context = await Context.overHttp(hub, credentials, response);
      // One reply takes several operations, and the caller may leave after the first has ended.
      response.once("close", () => {
        if (!response.headersSent) context.operations.forEach(withdrawAnswer);
      });
      return (_url, init) => run(context, init);
    },
    whyTooManyValues,
    challenge(response) {
      const resource = audienceOf(response);
      return resource
        ? challengeFor(resource, "authorization" in response.req.headers)
        : 'Bearer realm="memhub"';
    },
    noteRefusal: (response, code) => void (traceOf(response).code ??= code),
    noteFault(response, fault) {
      const trace = traceOf(response);
      trace.code = "INTERNAL";
      const cause = fault instanceof Error ? fault : new Error("Something other than an error");
      return formatFault(cause, { hub, requestId: trace.requestId }).message;
    },
    async health() {
      const { database } = await checkHealth(hub);
      return { database: database === "up" ? "up" : "down", redis: hub.redisState() };
    },
  };
}
