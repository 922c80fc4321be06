import * as overview from "@memhub/core/overview";
import { Args, ArgsType, Ctx, Int, ObjectType, Query, Resolver } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { enumOf } from "../graphql/enums.js";
import { Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";

const TimeUnit: object = enumOf<overview.TimeUnit>("TimeUnit", "A period to count by, in UTC.", {
  HOUR: "An hour.",
  DAY: "A day.",
});

@ArgsType()
class ActivityArgs {
  @Optional(() => TimeUnit, "`DAY` by default.")
  unit?: overview.TimeUnit | null;

  @Optional(() => Int, "How many periods, the present one included: 14 by default, at most 366.")
  count?: number | null;
}

@ObjectType({ description: "What the tenant did in one period.", simpleResolvers: true })
class Activity {
  @Required(() => DateTime, "When the period began.")
  start!: Date;

  @Required(() => Int, "New memories.")
  writes!: number;

  @Required(() => Int, "Questions asked.")
  recalls!: number;
}

@ObjectType({ description: "The tenant's unfinished work in one queue.", simpleResolvers: true })
class JobCount {
  @Required(() => String, "The queue's name.")
  queue!: string;

  @Required(() => Int, "Jobs that wait, run or will be tried again.")
  waiting!: number;

  @Required(() => Int, "Jobs that were given up on.")
  failed!: number;
}

@Resolver()
export class OverviewResolver {
  @Query(() => [Activity], {
    description: "Writes and recalls over time, oldest first. For people.",
  })
  activity(
    @Ctx() { hub, caller }: Context,
    @Args(() => ActivityArgs) args: ActivityArgs,
  ): Promise<overview.Activity[]> {
    return overview.recentActivity(hub, caller, args);
  }

  @Query(() => [JobCount], {
    description: "The queues in which the tenant has unfinished work. For people.",
  })
  jobs(@Ctx() { hub, caller }: Context): Promise<overview.JobCount[]> {
    return overview.countJobs(hub, caller);
  }
}
