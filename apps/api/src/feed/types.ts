import type * as feeds from "@memhub/core/feeds";
import { ID, Int, ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { Memory } from "../memories/types.js";
import { Review } from "../reviews/types.js";

const CorrectionKind: object = enumOf<feeds.CorrectionKind>(
  "CorrectionKind",
  "What became of a memory that an agent was shown.",
  {
    SUPERSEDED: "A newer memory replaced it.",
    EDITED: "It has a new revision.",
    WITHDRAWN: "It was forgotten, archived, held or erased, or moved out of the agent's reach.",
  },
);

@ObjectType({ description: "An event of the tenant's log.", simpleResolvers: true })
class FeedEvent {
  @Required(() => String, "Pass this as `after` to go on from here.")
  cursor!: string;

  @Required(() => DateTime, "When it happened.")
  at!: Date;
}

@ObjectType({
  description: "A change to a memory that the caller may read, or could until then.",
  simpleResolvers: true,
})
export class MemoryEvent extends FeedEvent {
  @Required(() => String, "What happened, such as `memory.created` or `memory.superseded`.")
  action!: string;

  @Required(() => ID, "The memory.")
  memoryId!: string;

  @Optional(() => Int, "The revision that the event left. Null if it took the memory out of view.")
  revision!: number | null;

  @Optional(() => Memory, "The memory as it is now. Null if it is out of the caller's view.")
  memory!: Memory | null;
}

@ObjectType({
  description: "Word that a memory which the caller was shown no longer holds as shown.",
  simpleResolvers: true,
})
export class Correction extends FeedEvent {
  @Required(() => CorrectionKind, "What became of it.")
  kind!: feeds.CorrectionKind;

  @Required(() => ID, "The memory that was shown, or the skill.")
  memoryId!: string;

  @Optional(() => String, "The skill's name, if it is a skill that was withdrawn as harmful.")
  skill!: string | null;

  @Optional(() => Memory, "The active memory that holds instead, if the caller may read it.")
  replacement!: Memory | null;
}

@ObjectType({ description: "A review was opened, decided or withdrawn.", simpleResolvers: true })
export class ReviewEvent extends FeedEvent {
  @Required(() => String, "What happened, such as `review.opened`.")
  action!: string;

  @Required(() => Review, "The review as it is now.")
  review!: Review;
}
