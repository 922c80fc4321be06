import * as enrichment from "@memhub/core/enrichment";
import { Ctx, Int, ObjectType, Query, Resolver } from "type-graphql";
import type { Context } from "../graphql/context.js";
import { Required } from "../graphql/fields.js";

@ObjectType({
  description: "The optional language model, and this tenant's use of it.",
  simpleResolvers: true,
})
class LanguageModel {
  @Required(() => String, "Its name.")
  model!: string;

  @Required(() => Int, "The tenant's budget for each UTC day.")
  dailyTokens!: number;

  @Required(() => Int, "How much of today's is spent.")
  tokensToday!: number;
}

@Resolver()
export class EnrichmentResolver {
  @Query(() => LanguageModel, {
    nullable: true,
    description: "Null if the hub has no language model. For people.",
  })
  languageModel(@Ctx() { hub, caller }: Context): Promise<enrichment.LanguageModelState | null> {
    return enrichment.languageModelState(hub, caller);
  }
}
