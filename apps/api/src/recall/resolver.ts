import * as recall from "@memhub/core/recall";
import type { GraphQLResolveInfo } from "graphql";
import {
  Arg,
  Ctx,
  Info,
  Float,
  ID,
  InputType,
  Int,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type { Context } from "../graphql/context.js";
import { enumOf } from "../graphql/enums.js";
import { asksFor, Optional, Required } from "../graphql/fields.js";
import { DateTime } from "../graphql/scalars.js";
import { Memory, MemoryFilter } from "../memories/types.js";

@InputType({ description: "A question." })
class RecallInput {
  @Required(() => String, "The question, in plain words: at most 8,000 characters.")
  query!: string;

  @Optional(
    () => Int,
    "The most hits to return: by default the profile's limit, or 10. At most 100.",
  )
  limit?: number | null;

  @Optional(
    () => Int,
    "For a reader that cuts long texts to fit: leave out the last hits, also from the receipt, where even their first 160 characters and bylines would exceed this many tokens.",
  )
  tokenBudget?: number | null;

  @Optional(() => String, "The person being served. Without one, only memories with no end user.")
  endUser?: string | null;

  @Optional(() => MemoryFilter, "By default, every active memory that the caller may read.")
  filter?: MemoryFilter | null;

  @Optional(() => Boolean, "Show a superseded match too, directly below its successor.")
  includeSuperseded?: boolean | null;

  @Optional(
    () => Boolean,
    "False leaves each hit's `newer` empty, and off the receipt. The order stays.",
  )
  newer?: boolean | null;

  @Optional(
    () => DateTime,
    "Answer from what the hub held at this moment, under the caller's permissions of today.",
  )
  asOf?: Date | null;

  @Optional(
    () => DateTime,
    "Answer with what was true at this moment, by `occurredAt`, supersession and expiry.",
  )
  validAt?: Date | null;

  @Optional(
    () => String,
    "The IANA zone in which dates in the question are read, such as `Europe/Lisbon`. Without it, a date is the one that each memory's writer gave, and `yesterday` is UTC's.",
  )
  timeZone?: string | null;

  @Optional(
    () => Boolean,
    "Have the reranker read the best matches, which is slower. By default the profile's setting, or no.",
  )
  rerank?: boolean | null;

  @Optional(
    () => Int,
    "How long the reranker may take, in milliseconds: by default 500, at most 5,000.",
  )
  rerankMs?: number | null;

  @Optional(() => Boolean, "Have the language model, if there is one, sum up the hits.")
  brief?: boolean | null;

  @Optional(() => ID, "Ask with this agent's permissions. For admins, and audited.")
  asAgent?: string | null;
}

@ObjectType({
  description: "A score is the sum of the parts, times each factor and nudge.",
  simpleResolvers: true,
})
class ScoreExplanation {
  @Required(() => Float, "The keyword arm's part.")
  keyword!: number;

  @Required(() => Float, "The vector arm's part.")
  vector!: number;

  @Required(() => Float, "The graph arm's part.")
  graph!: number;

  @Required(() => Float, "The part that comes from good matches near it in its thread.")
  thread!: number;

  @Required(() => Float, "The part for being of the time asked for, or the latest of its kind.")
  time!: number;

  @Required(() => Float, "A factor above 1 if it occurred around a date in the question.")
  date!: number;

  @Required(
    () => Float,
    "A factor below 1 if the question names another speaker than this turn's, or if the end user has matches of their own and this is none.",
  )
  speaker!: number;

  @Required(
    () => Float,
    "A factor below 1 for an assistant's turn, unless the question asks what it said.",
  )
  substance!: number;

  @Required(() => Float, "A factor below 1 if the reranker preferred another match.")
  rerank!: number;

  @Required(() => Float, "The nudge for importance; 1 changes nothing.")
  importance!: number;

  @Required(() => Float, "The nudge for age; 1 changes nothing.")
  freshness!: number;

  @Required(() => Float, "The nudge for reported outcomes; 1 changes nothing.")
  outcomes!: number;

  @Optional(
    () => Float,
    "The keyword score, if that arm found the memory: about 1 for one that has all the question's words.",
  )
  bm25!: number | null;

  @Optional(
    () => Float,
    "The share of the question's words that the memory has, weighed by rarity.",
  )
  coverage!: number | null;

  @Optional(
    () => Float,
    "The cosine with the memory's closest passage, on the default model's scale, if that arm found it.",
  )
  similarity!: number | null;

  @Optional(() => Float, "The cosine with its first passage, which also counts in `vector`.")
  openingSimilarity!: number | null;

  @Optional(
    () => Int,
    "How many relations lie between the question and the memory, if the graph arm found it.",
  )
  hops!: number | null;
}

@ObjectType({
  description: "A short answer that a language model drew from the hits.",
  simpleResolvers: true,
})
class Brief {
  @Required(() => String, "Each sentence ends with its sources, such as `[1]` for the first hit.")
  text!: string;

  @Required(() => [ID], "The memories that it cites.")
  memoryIds!: string[];
}

@ObjectType({ description: "A memory that answers a question.", simpleResolvers: true })
class RecallHit {
  @Required(() => Memory, "The memory.")
  memory!: Memory;

  @Required(() => Float, "Orders the hits of one recall. It can't be compared between questions.")
  score!: number;

  @Required(() => ScoreExplanation, "How the score came about.")
  explanation!: ScoreExplanation;

  @Required(
    () => Boolean,
    "Whether it has an open conflict with another memory that the caller may read.",
  )
  contested!: boolean;

  @Required(
    () => [Memory],
    "Up to three later memories that probably update this one, not yet settled; likeliest first. `settleMemory` settles a pair.",
  )
  newer!: Memory[];

  @Required(() => Boolean, "Whether it is an earlier value, and not the one that holds now.")
  past!: boolean;
}

@ObjectType({ description: "The answer to a question.", simpleResolvers: true })
class Recall {
  @Required(() => ID, "Names the record of what was asked and shown.")
  receiptId!: string;

  @Required(() => [RecallHit], "Best first. Empty if an answer is unlikely.")
  hits!: RecallHit[];

  @Required(() => Int, "How many more hits `tokenBudget` had no room for.")
  omitted!: number;

  @Required(
    () => Boolean,
    "True if no model for the question's language could serve, so only words were matched.",
  )
  keywordsOnly!: boolean;

  @Required(
    () => Float,
    "From 0 to 1: how likely it is that the hits hold an answer. Unlike a score, it can be compared between questions.",
  )
  confidence!: number;

  @Required(
    () => Boolean,
    "True if the confidence is low: the hits may be about the subject without answering.",
  )
  weak!: boolean;

  @Required(
    () => Boolean,
    "Whether the reranker read any match. It can't while it loads, and knows only English.",
  )
  reranked!: boolean;

  @Optional(() => Brief, "Null unless it was asked for and a language model gave one.")
  brief!: Brief | null;
}

const ModelStage = enumOf<recall.ModelState["state"]>(
  "ModelStage",
  "How far a model is from serving.",
  {
    DOWNLOADING: "It is being fetched.",
    LOADING: "It is being read from the disk.",
    READY: "It serves.",
    UNAVAILABLE: "It failed, and the hub keeps trying.",
  },
);

@ObjectType({ description: "A model that the hub fetches when it is first needed." })
class ModelState {
  @Required(() => ModelStage, "How far it is.")
  state!: string;

  @Optional(() => Float, "From 0 to 1, while it is downloaded.")
  downloaded!: number | null;

  @Optional(() => String, "Why it is unavailable. For admins.")
  reason!: string | null;
}

@ObjectType({ description: "The state of search by meaning." })
class Embedding {
  @Required(() => String, "The embedding model.")
  model!: string;

  @Required(() => Boolean, "Whether the model is serving.")
  available!: boolean;

  @Required(
    () => Int,
    "How many of the memories that the caller may read a model has yet to embed.",
  )
  backlog!: number;

  @Optional(() => ModelState, "How the model is doing, and why if it isn't serving.")
  main!: ModelState | null;

  @Optional(
    () => ModelState,
    "The second model. Null unless the tenant uses other languages than English.",
  )
  multilingual!: ModelState | null;

  @Optional(() => ModelState, "Null until a recall has asked for it.")
  reranker!: ModelState | null;
}

@Resolver()
export class RecallResolver {
  @Query(() => Recall, {
    description: "Finds the memories that answer a question, among those that the caller may read.",
  })
  recall(
    @Ctx() { hub, caller }: Context,
    @Arg("input", () => RecallInput) input: RecallInput,
    @Info() info: GraphQLResolveInfo,
  ): Promise<recall.Recall> {
    if (!asksFor(info, "newer")) input.newer = false;
    return recall.recall(hub, caller, input);
  }

  @Query(() => Embedding, { description: "Whether memories can be found by meaning." })
  embedding(@Ctx() { hub, caller }: Context): Promise<recall.EmbeddingState> {
    return recall.embeddingState(hub, caller);
  }
}
