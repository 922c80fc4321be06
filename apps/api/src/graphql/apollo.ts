import { ApolloServer, type ApolloServerPlugin } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { asHubError, HubError, type Hub } from "@memhub/core";
import { OperationTypeNode } from "graphql";
import { statusOf } from "../http/status.js";
import { noteErrors, noteOperation } from "../monitoring/operation.js";
import { admitOperation, endOperation } from "./admission.js";
import type { Context } from "./context.js";
import { causeOf, formatFault, presentError } from "./errors.js";
import { depthLimit, MOST_TOKENS } from "./limits.js";
import { schema } from "./schema.js";

const governance: ApolloServerPlugin<Context> = {
  requestDidStart: async () => ({
    async didResolveOperation({ document, operation, operationName, request, contextValue }) {
      noteOperation(contextValue.trace, document, operationName);
      if (operation?.operation === OperationTypeNode.SUBSCRIPTION) {
        throw new HubError(
          "BAD_USER_INPUT",
          "A subscription needs a stream. Send `Accept: text/event-stream`, or use graphql-ws.",
        );
      }
      await admitOperation(schema, contextValue, {
        query: document,
        operationName: operationName ?? undefined,
        variables: request.variables,
      });
    },

    async willSendResponse({ errors: thrown, response, contextValue: context }) {
      if (response.body.kind !== "single") return;
      const result = response.body.singleResult;
      const failure = await endOperation(context, result.data);
      if (failure) result.data = null;
      const errors = failure ? [failure] : thrown;
      if (!errors) return;
      result.errors = await Promise.all(
        errors.map(async (error, index) =>
          // An error with no path is about the query's text, and Apollo has worded it well.
          error.path || asHubError(causeOf(error))
            ? presentError(error, context)
            : (result.errors?.[index] ?? error),
        ),
      );
      noteErrors(context.trace, result.errors);

      // A refused field leaves the status at 200; a refused request doesn't.
      const [first] = errors;
      const refusal = first && asHubError(causeOf(first));
      if (!refusal || (first?.path && context.admission.status === "fulfilled")) return;
      response.http.status = refusal.code === "LIMIT_EXCEEDED" ? 400 : statusOf(refusal.code);
      const { retryAfterSeconds } = refusal.details;
      if (retryAfterSeconds) response.http.headers.set("retry-after", `${retryAfterSeconds}`);
    },
  }),
  unexpectedErrorProcessingRequest: async ({ error, requestContext }) =>
    void formatFault(error, requestContext.contextValue),
};

export async function startApollo(hub: Hub): Promise<ApolloServer<Context>> {
  const apollo = new ApolloServer<Context>({
    schema,
    // Its lines quote errors whole. The faults behind them are logged by `governance`.
    logger: hub.log.child({}, { level: "silent" }),
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    persistedQueries: false,
    csrfPrevention: { requestHeaders: ["authorization", "x-api-key", "apollo-require-preflight"] },
    parseOptions: { maxTokens: MOST_TOKENS },
    validationRules: [depthLimit],
    plugins: [
      governance,
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
  await apollo.start();
  return apollo;
}
