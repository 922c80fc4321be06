import type * as core from "@memhub/core";
import { ID, ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";

export const EntityKind: object = enumOf<core.EntityKind>(
  "EntityKind",
  "What sort of thing an entity is.",
  {
    SERVICE: "A system that runs, such as a service or a database.",
    TOOL: "A program, language or product that is used.",
    PERSON: "A person.",
    TEAM: "A team or an organisation.",
    PLACE: "A place or region.",
    CONCEPT: "Anything else, or a thing whose kind isn't known.",
  },
);

@ObjectType({
  description:
    "A named thing. It exists for a caller only through memories that the caller may read.",
})
export class Entity {
  @Required(() => ID, "The same for every spelling of its name.")
  id!: string;

  @Required(() => String, "Its usual spelling or, under a memory, that memory's.")
  name!: string;

  @Required(() => EntityKind, "What sort of thing it is.")
  kind!: core.EntityKind;
}

@ObjectType({ description: "An entity that was merged into another." })
export class MergedEntity {
  @Required(() => ID, "What `unmergeEntity` takes.")
  id!: string;

  @Optional(() => String, "Null if no memory that the caller sees has this name by itself.")
  name!: string | null;
}

@ObjectType({ description: "Something that memories say of two entities." })
export class Relation {
  @Required(() => Entity, "The entity that it is said of.")
  subject!: Entity;

  @Required(() => String, "What is said, such as `depends on`.")
  predicate!: string;

  @Required(() => Entity, "The other entity.")
  object!: Entity;
}

@ObjectType({ description: "The graph around one entity.", simpleResolvers: true })
export class Neighbourhood {
  @Required(() => [Entity], "The entity itself, then the others, nearest first.")
  entities!: Entity[];

  @Required(() => [Relation], "At most 200, nearest first.")
  relations!: Relation[];
}
