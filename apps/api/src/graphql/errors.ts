import { asHubError, type HubError } from "@memhub/core";
import { recordRefusal } from "@memhub/core/audit";
import type { GraphQLError, GraphQLFormattedError } from "graphql";
import type { Context } from "./context.js";

/** A batched call fails for many fields with one error, which is worth one record. */
const noted = new WeakSet<Error>();

export function formatRefusal({ code, message, details }: HubError): GraphQLFormattedError {
  return { message, extensions: { code, ...details } };
}

/** Logs a fault and gives the caller no more than an id to quote. */
export function formatFault(
  cause: Error,
  { hub, requestId }: Pick<Context, "hub" | "requestId">,
): GraphQLFormattedError {
  if (isNew(cause)) hub.log.error({ err: cause, requestId }, "A request failed");
  return {
    message: `Something went wrong in the hub. Its log has the cause under request ${requestId}.`,
    extensions: { code: "INTERNAL", requestId },
  };
}

/** What a caller is told of an error that a resolver threw. */
export async function presentError(
  error: GraphQLError,
  context: Context,
): Promise<GraphQLFormattedError> {
  const { locations, path } = error;
  const cause = causeOf(error);
  const refusal = asHubError(cause);
  if (!refusal) return { ...formatFault(cause, context), locations, path };

  const { admission, hub } = context;
  const field = error.nodes?.find((node) => node.kind === "Field");
  if (field && admission.status === "fulfilled" && admission.value.kind !== "OPERATOR") {
    if (isNew(cause)) await recordRefusal(hub, admission.value, field.name.value, refusal);
  }
  return { ...formatRefusal(refusal), locations, path };
}

/** What was first thrown, under the layers that graphql and Apollo wrap around it. */
export function causeOf(error: Error): Error {
  const { originalError } = error as GraphQLError;
  return originalError ? causeOf(originalError) : error;
}

function isNew(error: Error): boolean {
  return !noted.has(error) && !!noted.add(error);
}
