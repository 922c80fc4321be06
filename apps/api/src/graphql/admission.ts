import { HubError } from "@memhub/core";
import { withdrawReceipts } from "@memhub/core/audit";
import { getOperationAST, GraphQLError, OperationTypeNode, type GraphQLSchema } from "graphql";
import type { Context, Work } from "./context.js";
import { priceOf, type GraphQLRequest } from "./limits.js";

/** Refuses an operation before any of it runs, or charges its key for it. */
export async function admitOperation(
  schema: GraphQLSchema,
  context: Context,
  request: GraphQLRequest,
): Promise<void> {
  const { requests, isBatch } = priceOf(schema, request);
  const { hub, admission } = context;
  if (admission.status === "rejected") return;
  const identity = admission.value;
  const type = getOperationAST(request.query, request.operationName)?.operation;
  if (identity.kind !== "OPERATOR" && type !== OperationTypeNode.SUBSCRIPTION) {
    const reads = type === OperationTypeNode.QUERY;
    const work: Work = {
      kind: reads ? "read" : isBatch ? "batch" : "write",
      begun: [],
      isOver: false,
    };
    hub.turns.assertRoom(identity, work.kind);
    // A write that has begun is finished, since it may be several transactions.
    const isCancelled = (): boolean => reads && (work.isOver || context.hasLeft());
    context.begin(work, { ...identity, answer: { isCancelled, receiptIds: [], commits: [] } });
  }
  // The first was counted when the key was checked.
  if (requests > 1) await hub.rateLimit.spend(identity, requests - 1);
}

/** Makes each top-level field wait for its turn, and drops it if its caller has left by then. */
export function takeTurns(schema: GraphQLSchema): void {
  const roots = [schema.getQueryType(), schema.getMutationType()];
  for (const field of roots.flatMap((root) => Object.values(root?.getFields() ?? {}))) {
    const { resolve } = field;
    field.resolve = (source, args, context: Context, info) => {
      const { work, hub } = context;
      if (!work) return resolve?.(source, args, context, info);
      return hub.turns.take(context.caller, work.kind, () => {
        if (work.isOver || context.hasLeft()) throw DROPPED;
        const result = Promise.resolve(resolve?.(source, args, context, info));
        work.begun.push(result);
        return result;
      });
    };
  }
}

const DROPPED = new HubError("UNAVAILABLE", "The caller left before this could begin.");

/**
 * Waits until the answer's receipts are durable, and returns the error to send in its place if they
 * aren't. A receipt says that an agent was shown something, so an answer that never leaves keeps none.
 */
export async function endOperation(context: Context, data: unknown): Promise<GraphQLError | null> {
  const { work } = context;
  if (!work) return null;
  work.isOver = true;
  const commits = context.caller.answer?.commits ?? [];
  const failure = await Promise.all(data ? commits : []).then(
    () => null,
    (originalError: Error) => new GraphQLError(originalError.message, { originalError, path: [] }),
  );
  if (failure || !data || context.hasLeft()) withdrawAnswer(context);
  return failure;
}

/** Removes the receipts of an operation that is over, once all that it began has settled. */
export function withdrawAnswer(context: Context): void {
  if (!context.work?.isOver) return;
  const { hub, caller, work } = context;
  void Promise.allSettled(work.begun)
    .then(() => Promise.allSettled(caller.answer?.commits ?? []))
    .then(() => withdrawReceipts(hub, caller));
}
