import { createHash } from "node:crypto";
import { omit } from "es-toolkit";
import { execute, type ExecutionArgs, type ExecutionResult } from "graphql";
import { LRUCache } from "lru-cache";
import type { Context } from "./context.js";

/** Null where the result holds for its own subscriber only. Followers get an event within moments. */
const results = new LRUCache<string, Promise<ExecutionResult | null>>({
  max: 200,
  ttl: 2_000,
  ttlAutopurge: true,
});

/**
 * Executes a subscription's selection on each of its events. Subscribers who were delivered the same
 * and select the same share one execution, unless a resolver asked who is calling.
 */
export function executorOf(
  args: ExecutionArgs,
): (event: object, context: Context) => Promise<ExecutionResult> {
  const { document, operationName, variableValues } = args;
  // Below the subscription itself, only pages take a cursor, and those ask who is calling.
  const variables = omit(variableValues ?? {}, ["after"]);
  const selection = createHash("sha256")
    .update(JSON.stringify([document.loc?.source.body, operationName, variables]))
    .digest("base64");

  return async (rootValue, contextValue) => {
    const key = selection + JSON.stringify(rootValue);
    const run = async (): Promise<ExecutionResult> => execute({ ...args, rootValue, contextValue });
    const begun = results.get(key);
    if (begun) return (await begun) ?? run();

    const own = run();
    const isGeneral = ({ errors }: ExecutionResult): boolean =>
      !errors && !contextValue.wasAskedWho;
    results.set(
      key,
      own.then(
        (result) => (isGeneral(result) ? result : null),
        () => null,
      ),
    );
    return own;
  };
}
