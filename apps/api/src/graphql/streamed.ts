import { HubError } from "@memhub/core";
import { type FeedEvent, type Stream } from "@memhub/core/feeds";
import {
  createSourceEventStream,
  execute,
  getOperationAST,
  GraphQLError,
  OperationTypeNode,
  parse,
  specifiedRules,
  validate,
  type ExecutionArgs,
  type ExecutionResult,
} from "graphql";
import { noteErrors, noteOperation } from "../monitoring/operation.js";
import { admitOperation, endOperation } from "./admission.js";
import type { Context } from "./context.js";
import { causeOf, presentError } from "./errors.js";
import { depthLimit, MOST_TOKENS } from "./limits.js";
import { schema } from "./schema.js";
import { executorOf } from "./shared-events.js";

// WebSocket and SSE don't pass through Apollo, so they get its limits and its errors from here.

export interface Operation extends ExecutionArgs {
  contextValue: Context;
}

interface Request {
  query: string;
  operationName?: string | null | undefined;
  variables?: Record<string, unknown> | null | undefined;
}

/** The operation, or why it can't run. */
export async function checkOperation(
  context: Context,
  request: Request,
): Promise<Operation | GraphQLError[]> {
  const checked = await check(context, request);
  if (Array.isArray(checked)) noteErrors(context.trace, checked);
  return checked;
}

async function check(context: Context, request: Request): Promise<Operation | GraphQLError[]> {
  const operationName = request.operationName ?? undefined;
  const variableValues = request.variables ?? undefined;
  try {
    const document = parse(request.query, { maxTokens: MOST_TOKENS });
    const faults = validate(schema, document, [...specifiedRules, depthLimit]);
    if (faults.length > 0) return faults.map((fault) => coded(fault, "GRAPHQL_VALIDATION_FAILED"));
    noteOperation(context.trace, document, operationName);
    await admitOperation(schema, context, {
      query: document,
      operationName,
      variables: variableValues,
    });
    return { schema, document, operationName, variableValues, contextValue: context };
  } catch (error) {
    return [coded(error as Error, "GRAPHQL_PARSE_FAILED")];
  }
}

function coded(error: Error, otherwise: string): GraphQLError {
  const cause = causeOf(error);
  const { code, details } = cause instanceof HubError ? cause : { code: otherwise, details: {} };
  return new GraphQLError(error.message, { extensions: { code, ...details } });
}

/** A stream that the hub ends gives its reason as a last result, with errors and no data. */
export async function runOperation(
  args: ExecutionArgs,
): Promise<ExecutionResult | AsyncGenerator<ExecutionResult, void>> {
  const context = (args as Operation).contextValue;
  const kind = getOperationAST(args.document, args.operationName)?.operation;
  if (kind !== OperationTypeNode.SUBSCRIPTION) {
    const result = await execute(args);
    const failure = await endOperation(context, result.data);
    return presented(failure ? { data: null, errors: [failure] } : result, context);
  }
  const source = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in source)) return presented(source, context);

  const stream = source as Stream<FeedEvent>;
  const executeOn = executorOf(args);
  const results = (async function* (): AsyncGenerator<ExecutionResult, void> {
    try {
      for await (const rootValue of stream) {
        const contextValue = context.as(stream.caller);
        yield await presented(await executeOn(rootValue, contextValue), contextValue);
      }
    } catch (reason) {
      yield { errors: [coded(reason as Error, "INTERNAL")] };
    }
  })();
  // A generator that waits for an event can't be returned from, so the stream is ended first.
  const finish = results.return.bind(results);
  results.return = (value) => stream.return().then(() => finish(value));
  return results;
}

async function presented(result: ExecutionResult, context: Context): Promise<ExecutionResult> {
  if (!result.errors) return result;
  const errors = result.errors.map(async (error) => {
    if (!error.path) return coded(error, "BAD_USER_INPUT");
    const { message, extensions } = await presentError(error, context);
    return new GraphQLError(message, { nodes: error.nodes, path: error.path, extensions });
  });
  const shown = await Promise.all(errors);
  noteErrors(context.trace, shown);
  return { ...result, errors: shown };
}
