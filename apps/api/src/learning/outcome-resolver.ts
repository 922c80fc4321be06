import type * as core from "@memhub/core";
import * as learning from "@memhub/core/learning";
import type * as memories from "@memhub/core/memories";
import {
  Arg,
  Ctx,
  FieldResolver,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Resolver,
  Root,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { Memory } from "../memories/types.js";

const OutcomeResult: object = enumOf<learning.OutcomeResult>(
  "OutcomeResult",
  "How using a memory turned out.",
  {
    SUCCESS: "It worked.",
    PARTIAL: "It worked in part. This neither raises nor sinks it.",
    FAILURE: "It failed.",
  },
);

@InputType({ description: "How using what was recalled turned out." })
class ReportOutcomeInput {
  @Optional(
    () => ID,
    "The caller's recall or bootstrap. By default, the latest that showed each memory.",
  )
  receiptId?: string | null;

  @Optional(() => [ID], "The memories that were used. By default, the first hit of the receipt.")
  memoryIds?: string[] | null;

  @Required(() => OutcomeResult, "How it turned out.")
  result!: learning.OutcomeResult;

  @Optional(() => String, "What happened, above all why it failed.")
  note?: string | null;

  @Optional(() => Boolean, "Keep the note from other agents. The result still counts for all.")
  private?: boolean | null;
}

@ObjectType({ description: "A report, as stored.", simpleResolvers: true })
class ReportOutcomePayload {
  @Required(
    () => Memory,
    "The report: a memory of type `OUTCOME`. Forgetting it takes the report back.",
  )
  outcome!: Memory;

  @Required(() => [ID], "The memories that it is about.")
  memoryIds!: string[];

  @Required(() => Boolean, "True if the same was reported before. It counts once.")
  duplicate!: boolean;
}

@ObjectType({
  description:
    "How using a memory's present text turned out, by each reporter's latest 20 reports.",
})
class TrackRecord {
  @Required(() => Int, "How often it worked.")
  successes!: number;

  @Required(() => Int, "How often it worked in part.")
  partials!: number;

  @Required(() => Int, "How often it failed.")
  failures!: number;
}

@ObjectType({ description: "One report about a memory.", simpleResolvers: true })
class Report {
  @Required(() => OutcomeResult, "How it turned out.")
  result!: learning.OutcomeResult;

  @Required(() => Int, "The revision that was used.")
  revision!: number;

  @Required(() => Memory, "Who reported it and when, with their note as its content.")
  outcome!: Memory;
}

@Resolver(() => TrackRecord)
export class TrackRecordResolver {
  @FieldResolver(() => String, { description: "In words, such as `worked 9 of 10 times`." })
  summary(@Root() record: memories.TrackRecord): string {
    return learning.recordInWords(record);
  }
}

@Resolver(() => Memory)
export class OutcomeResolver {
  @Mutation(() => ReportOutcomePayload, {
    description:
      "Says whether memories worked, which raises or sinks them. Counts once for each receipt.",
  })
  reportOutcome(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => ReportOutcomeInput) input: ReportOutcomeInput,
  ): Promise<learning.Reported> {
    return learning.reportOutcome(hub, caller, input);
  }

  @FieldResolver(() => TrackRecord, {
    nullable: true,
    description: "Null until an outcome is reported.",
  })
  record(@Root() memory: core.DeliveredMemory): memories.TrackRecord | null {
    return memory.record;
  }

  @FieldResolver(() => [Report], {
    description: "The latest 50 reports about it that the caller may read, newest first.",
  })
  reports(
    @Ctx() context: Context,
    @Root() memory: core.DeliveredMemory,
  ): Promise<learning.Report[]> {
    return context.load(learning.findReports, memory.id);
  }
}
