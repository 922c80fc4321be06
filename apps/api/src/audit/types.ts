import type * as core from "@memhub/core";
import type * as audit from "@memhub/core/audit";
import { Float, ID, InputType, Int, ObjectType } from "type-graphql";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime, Json } from "../graphql/scalars.js";
import { Actor } from "../identity/types.js";

export const ReceiptKind: object = enumOf<audit.ReceiptKind>(
  "ReceiptKind",
  "How memories were delivered.",
  {
    RECALL: "As the answer to a question.",
    LOOKUP: "By id.",
    LIST: "As a page of a list.",
    FEED: "Through a subscription, a page of events, a correction or a webhook.",
    BOOTSTRAP: "As an agent started work.",
  },
);

const TargetKind: object = enumOf<core.TargetKind>("AuditTargetKind", "What an event is about.", {
  MEMORY: "A memory, named by the title that it then had.",
  RULE: "A shared rule, named in the same way.",
  SKILL: "A skill.",
  WORKFLOW: "A workflow.",
  ENTITY: "An entity of the graph.",
  AGENT: "An agent.",
  PERSON: "A person.",
  FLEET: "A fleet.",
  GRANT: "One fleet's access to another, named by the two.",
  GROUP: "A group's mapping. The event's reason has its name.",
  KEY: "A key, named by its owner.",
  SESSION: "A session in the console, or a link to one.",
  WEBHOOK: "A webhook, named by its topic.",
  TENANT: "The tenant.",
});

@ObjectType({ description: "What an event is about.", simpleResolvers: true })
export class AuditTarget {
  @Required(() => ID, "Its id.")
  id!: string;

  @Required(() => TargetKind, "What it is.")
  kind!: core.TargetKind;

  @Optional(
    () => String,
    "A memory's has personal data masked. Null if it is private or erased, or the caller may not read it.",
  )
  name!: string | null;

  @Required(() => Boolean, "Whether it has been erased.")
  erased!: boolean;
}

@ObjectType({ description: "One change, in the tenant's hash chain." })
export class AuditEvent {
  @Required(() => String, "Pass this as `after` to go on from here.")
  cursor!: string;

  @Required(() => Float, "The event's place in the chain, from 1 and without gaps.")
  sequence!: number;

  @Required(() => String, "What happened, such as `memory.created`.")
  action!: string;

  @Required(() => Actor, "Who did it.")
  actor!: Actor;

  @Optional(() => ID, "What it was done to.")
  targetId!: string | null;

  @Required(() => DateTime, "When.")
  at!: Date;

  @Required(() => Json, "Ids, audiences and salted digests; never a memory's text.")
  details!: unknown;

  @Optional(() => String, "Why, if the actor said.")
  reason!: string | null;

  @Required(() => String, "SHA-256 of this event and of the hash before it.")
  hash!: string;

  @Required(() => String, "The hash of the event before.")
  previousHash!: string;
}

@InputType({ description: "Conditions that must all hold." })
export class AuditFilter {
  @Optional(() => Float, "The event with this place in the chain.")
  sequence?: number | null;

  @Optional(() => [String], "Any of these actions.")
  actions?: string[] | null;

  @Optional(() => ID, "Done by this actor.")
  actorId?: string | null;

  @Optional(() => ID, "Done to this memory, agent, key or other record.")
  targetId?: string | null;

  @Optional(() => DateTime, "At or after this moment.")
  since?: Date | null;

  @Optional(() => DateTime, "Before this moment.")
  until?: Date | null;
}

@ObjectType({ description: "The result of walking the whole chain.", simpleResolvers: true })
export class AuditVerification {
  @Required(() => Boolean, "Whether no event was changed, removed or slipped in.")
  intact!: boolean;

  @Required(() => Int, "How many events, from the first, are sound.")
  events!: number;

  @Required(
    () => String,
    "The hash of the last sound event. Keep it elsewhere to catch a rewritten chain.",
  )
  headHash!: string;

  @Optional(() => Int, "The sequence at which the chain breaks.")
  brokenAt!: number | null;

  @Optional(() => String, "What is wrong.")
  problem!: string | null;

  @Optional(() => Int, "The sequence of the event that has `savedHash`.")
  savedAt!: number | null;
}

@ObjectType({ description: "One memory, as it was shown." })
export class ReceiptItem {
  @Required(() => ID, "The memory.")
  memoryId!: string;

  @Required(() => Int, "The revision that was shown.")
  revision!: number;
}

@ObjectType({ description: "The record of one delivery of memories." })
export class Receipt {
  @Required(() => ID, "The receipt's id.")
  id!: string;

  @Required(() => ReceiptKind, "How they were delivered.")
  kind!: audit.ReceiptKind;

  @Required(() => DateTime, "When.")
  at!: Date;

  @Required(() => [ReceiptItem], "What was shown, in order.")
  items!: ReceiptItem[];
}

@InputType({ description: "Conditions that must all hold." })
export class ReceiptFilter {
  @Optional(() => ID, "This receipt.")
  id?: string | null;

  @Optional(() => ID, "Shown to this agent or person.")
  actorId?: string | null;

  @Optional(() => ID, "Showing this memory.")
  memoryId?: string | null;

  @Optional(() => DateTime, "At or after this moment.")
  since?: Date | null;

  @Optional(() => DateTime, "Before this moment.")
  until?: Date | null;
}

@ObjectType({ description: "A request that permissions or policy refused." })
export class Refusal {
  @Required(() => ID, "The refusal's id.")
  id!: string;

  @Required(() => String, "The field that was asked for.")
  operation!: string;

  @Required(() => String, "The error's code.")
  code!: string;

  @Required(() => DateTime, "When.")
  at!: Date;
}
