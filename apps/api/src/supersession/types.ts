import type * as supersession from "@memhub/core/supersession";
import { ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { Actor } from "../identity/types.js";
import { Memory } from "../memories/types.js";

export const SupersessionBasis: object = enumOf<supersession.SupersessionBasis>(
  "SupersessionBasis",
  "How the hub knows that two memories compete.",
  {
    EXPLICIT: "A writer, a reader or a person said so.",
    KEY: "They have the same key.",
    MODEL: "The hub's language model is sure of it.",
    LIKELY: "The hub's own scorer takes it to be likely. This never supersedes without a review.",
    DETECTED: "Release 0.1.0 inferred it from their wording. See `uncheckedSupersessions`.",
    MERGED: "They say the same, and were merged.",
  },
);

@ObjectType({ description: "Why a memory was superseded.", simpleResolvers: true })
export class Supersession {
  @Required(() => SupersessionBasis, "How the hub knew.")
  basis!: supersession.SupersessionBasis;

  @Required(() => String, "The reason in words.")
  reason!: string;

  @Required(() => Actor, "Whose write or decision made the link.")
  actor!: Actor;

  @Required(() => DateTime, "When.")
  createdAt!: Date;
}

@ObjectType({
  description: "A memory, and what became of those that compete with it.",
  simpleResolvers: true,
})
export class Settlement {
  @Required(() => Memory, "The memory. It is `SUPERSEDED` itself if the hub has a later value.")
  memory!: Memory;

  @Required(() => [Memory], "The memories that it retired.")
  superseded!: Memory[];

  @Required(
    () => [Memory],
    "Memories that stay active, each with a review open. `supersedeMemory` settles one.",
  )
  possibleConflicts!: Memory[];
}
