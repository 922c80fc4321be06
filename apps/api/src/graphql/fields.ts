import { Kind, type GraphQLResolveInfo, type SelectionSetNode } from "graphql";
import { Field } from "type-graphql";

type TypeOf = NonNullable<Parameters<typeof Field>[0]>;

/** A field that is never null. No field can be declared without a description. */
export function Required(type: TypeOf, description: string): PropertyDecorator {
  return Field(type, { description, simple: true });
}

/** A field that may be null, or left out of an input. */
export function Optional(type: TypeOf, description: string): PropertyDecorator {
  return Field(type, { description, nullable: true, simple: true });
}

/**
 * Whether the operation asks for a field of this name, below the one being resolved or in any
 * fragment. A receipt must not name memories that the reply leaves out.
 */
export function asksFor({ fieldNodes, fragments }: GraphQLResolveInfo, name: string): boolean {
  const mentions = ({ selectionSet }: { selectionSet?: SelectionSetNode | undefined }): boolean =>
    (selectionSet?.selections ?? []).some(
      (each) =>
        each.kind !== Kind.FRAGMENT_SPREAD &&
        ((each.kind === Kind.FIELD && each.name.value === name) || mentions(each)),
    );
  return [...fieldNodes, ...Object.values(fragments)].some(mentions);
}
