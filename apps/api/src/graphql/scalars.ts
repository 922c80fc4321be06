import { GraphQLScalarType, valueFromASTUntyped } from "graphql";
import { GraphQLDateTimeISO, GraphQLJSON } from "graphql-scalars";

export const DateTime: GraphQLScalarType = new GraphQLScalarType({
  ...GraphQLDateTimeISO.toConfig(),
  name: "DateTime",
  description: "A moment with its offset, such as `2026-03-01T09:30:00+01:00`. Returned in UTC.",
  parseValue: (value) => withOffset(GraphQLDateTimeISO.parseValue(value), value),
  parseLiteral: (node) =>
    withOffset(GraphQLDateTimeISO.parseLiteral(node), valueFromASTUntyped(node)),
});

/** A `Date` forgets its offset, and with it which day the writer meant. */
function withOffset(moment: Date, given: unknown): Date {
  const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)$/.exec(String(given)) ?? [];
  if (!sign) return moment;
  const utcOffset = (sign === "-" ? -1 : 1) * (60 * Number(hours) + Number(minutes));
  return Object.assign(moment, { utcOffset });
}

export const Json: GraphQLScalarType = new GraphQLScalarType({
  ...GraphQLJSON.toConfig(),
  description: "Any JSON value.",
  specifiedByURL: undefined,
});
