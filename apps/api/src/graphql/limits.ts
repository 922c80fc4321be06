import { maxDepthRule } from "@escape.tech/graphql-armor-max-depth";
import { HubError } from "@memhub/core";
import {
  getNullableType,
  GraphQLError,
  isListType,
  Kind,
  type DocumentNode,
  type GraphQLSchema,
  type ValidationRule,
} from "graphql";
// Its ES module build loads a second copy of graphql, which rejects this schema.
import { getComplexity, type ComplexityEstimatorArgs } from "graphql-query-complexity/cjs";

export const MOST_TOKENS = 20_000;
const MOST_DEPTH = 10;
const MOST_COST = 200_000;

/** A field at the top of a request is at least one transaction. */
const ROOT_FIELD_COST = 1_000;
const USUAL_LIST_LENGTH = 10;
const USUAL_PAGE_SIZE = 50;

const TOO_DEEP = new HubError(
  "LIMIT_EXCEEDED",
  `This query is over the depth limit of ${MOST_DEPTH}. Nest fewer fields.`,
);

export const depthLimit: ValidationRule = maxDepthRule({
  n: MOST_DEPTH,
  flattenFragments: true,
  propagateOnRejection: false,
  onReject: [
    (context) =>
      context?.reportError(new GraphQLError(TOO_DEEP.message, { originalError: TOO_DEEP })),
  ],
}) as ValidationRule;

/** For each cached document, the last operation and variables with which it was affordable. */
const afforded = new WeakMap<DocumentNode, string>();

export function assertAffordable(
  schema: GraphQLSchema,
  request: { query: DocumentNode; operationName?: string; variables?: Record<string, unknown> },
): void {
  // Only `first` and the conditions of directives bear on a cost, and neither is text or an object.
  const scalars = Object.entries(request.variables ?? {}).filter(
    ([, value]) => typeof value === "number" || typeof value === "boolean" || value === null,
  );
  const terms = JSON.stringify([request.operationName, scalars]);
  if (afforded.get(request.query) === terms) return;
  let cost: number;
  try {
    cost = getComplexity({ schema, ...request, estimators: [estimate] });
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    // Execution reports faulty variables by itself, before any resolver runs.
    if (error.nodes?.[0]?.kind === Kind.VARIABLE_DEFINITION) return;
    // Otherwise the fragments unfold to more fields than the library will count.
    cost = Infinity;
  }
  if (cost <= MOST_COST) return void afforded.set(request.query, terms);
  throw new HubError(
    "LIMIT_EXCEEDED",
    `This request costs more than the limit of ${MOST_COST.toLocaleString("en")}. Ask for smaller pages or fewer nested lists.`,
  );
}

/** Roughly the number of values in the reply. */
function estimate({ type, field, args, childComplexity }: ComplexityEstimatorArgs): number {
  const usual = ["Query", "Mutation"].includes(type.name) ? ROOT_FIELD_COST : 1;
  const own = Number(field.extensions.complexity ?? usual);
  // Only a page costs by its size. A `first` that cuts a plain list can't make it longer.
  if (["first", "after"].every((arg) => field.args.some(({ name }) => name === arg))) {
    return (
      own + Math.min(Math.max(Number(args.first ?? USUAL_PAGE_SIZE), 1), 500) * childComplexity
    );
  }
  const repeats = isListType(getNullableType(field.type)) && field.name !== "nodes";
  return own + (repeats && !type.name.startsWith("__") ? USUAL_LIST_LENGTH : 1) * childComplexity;
}
