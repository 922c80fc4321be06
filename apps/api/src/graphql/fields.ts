import { BREAK, visit, type GraphQLResolveInfo } from "graphql";
import { Field } from "type-graphql";

type TypeOf = NonNullable<Parameters<typeof Field>[0]>;

/** A field that is never null. No field can be declared without a description. */
export function Required(type: TypeOf, description: string): PropertyDecorator {
  return Field(type, { description });
}

/** A field that may be null, or left out of an input. */
export function Optional(type: TypeOf, description: string): PropertyDecorator {
  return Field(type, { description, nullable: true });
}

/** Whether the operation asks for a field of this name, below the one being resolved or in any fragment. */
export function asksFor({ fieldNodes, fragments }: GraphQLResolveInfo, name: string): boolean {
  let found = false;
  for (const node of [...fieldNodes, ...Object.values(fragments)]) {
    visit(node, { Field: (field) => ((found ||= field.name.value === name) ? BREAK : undefined) });
  }
  return found;
}
