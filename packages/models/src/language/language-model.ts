import { setTimeout as sleep } from "node:timers/promises";
import type { APIError, OpenAI } from "openai";
import { z } from "zod";
import { withDeadline } from "../deadline.js";
import { openAiClient, retryAfterMs, type Service } from "../openai-client.js";
import { causeOf } from "../reason.js";
import { jsonIn, schemaOf, unboundedSchemaOf, withoutThoughts } from "./json.js";

const RETRY_DELAYS_MS = [250, 1_000];
/** A reasoning model's thoughts count against the limit on its reply. */
const THINKING_TOKENS = 8_000;

export interface LanguageModelConfig extends Service {
  model: string;
  /** How long one question may take, retries included. */
  timeoutMs: number;
}

export interface Question<Answer> {
  instructions: string;
  input: string;
  /** The shape of the answer. A reply of any other shape counts as a failure. */
  answer: z.ZodType<Answer>;
  mostTokens: number;
}

interface Fault {
  /** Quotes neither the input nor the reply. */
  fault: string;
  /** The model did reply, so asking again later would most likely pay for the same failure. */
  final: boolean;
}

/** Failed attempts cost tokens too. */
export type Reply<Answer> = { tokens: number } & ({ answer: Answer; fault?: undefined } | Fault);

export interface LanguageModel {
  readonly model: string;
  /** What a reply may use beyond `mostTokens`. Zero until the model has been seen to need it. */
  readonly thinkingTokens: number;
  /** Never rejects. */
  ask<Answer>(question: Question<Answer>): Promise<Reply<Answer>>;
}

/** `retry` says when another attempt may go better: at once, with a changed request, or after a wait. */
type Outcome<Answer> = Reply<Answer> & { retry?: "now" | "soon" };

/** Mistral's reasoning models reply in parts, of which the thoughts have no `text`. */
const Parts = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.map(({ text = "" }) => text).join(""));
const Choice = z.object({
  message: z.object({ content: z.string().or(Parts).nullish(), refusal: z.string().nullish() }),
  finish_reason: z.string().nullish(),
});
const Completion = z.object({
  choices: z.tuple([Choice], z.unknown()),
  usage: z
    .object({
      total_tokens: z.int().positive(),
      completion_tokens_details: z.object({ reasoning_tokens: z.int().nullish() }).nullish(),
    })
    .optional()
    .catch(undefined),
});
type Completion = z.infer<typeof Completion>;

/** Errs high, for services that don't report what they used. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

export function createLanguageModel(
  config: LanguageModelConfig,
  closing: AbortSignal,
): LanguageModel {
  return new ChatModel(config, closing);
}

class ChatModel implements LanguageModel {
  readonly model: string;
  thinkingTokens = 0;
  readonly #config: LanguageModelConfig;
  readonly #closing: AbortSignal;
  #client: Promise<OpenAI> | undefined;
  // Ollama ignores the second name in silence, while OpenAI's newer models refuse the first aloud.
  #limitName: "max_tokens" | "max_completion_tokens" = "max_tokens";
  #pausedUntil = 0;

  constructor(config: LanguageModelConfig, closing: AbortSignal) {
    this.model = config.model;
    this.#config = config;
    this.#closing = closing;
  }

  async ask<Answer>(question: Question<Answer>): Promise<Reply<Answer>> {
    const { timeoutMs } = this.#config;
    let tokens = 0;
    const keepAsking = async (openai: OpenAI, signal: AbortSignal): Promise<Reply<Answer>> => {
      const deadline = Date.now() + timeoutMs;
      const delays = [...RETRY_DELAYS_MS];
      for (;;) {
        const pause = this.#pausedUntil - Date.now();
        if (this.#pausedUntil >= deadline) {
          throw new Error(`asks for a pause of ${Math.ceil(pause / 1000)} s`);
        }
        if (pause > 0) await sleep(pause, null, { signal });
        const { retry, ...reply } = await this.#askOnce(openai, question, signal);
        tokens += reply.tokens;
        if (reply.fault !== undefined) signal.throwIfAborted();
        const delay = retry === "soon" ? delays.shift() : retry && 0;
        if (delay === undefined) return { ...reply, tokens };
        await sleep(delay, null, { signal });
      }
    };
    try {
      const openai = await (this.#client ??= openAiClient(this.#config).catch(unreachable));
      const late = (): Error => new Error(`gave no answer in ${timeoutMs} ms`);
      return await withDeadline(timeoutMs, late, [this.#closing], (signal) =>
        keepAsking(openai, signal),
      );
    } catch (error) {
      const fault = this.#closing.aborted ? "was interrupted" : causeOf(error);
      return { fault, final: false, tokens };
    }
  }

  async #askOnce<Answer>(
    openai: OpenAI,
    { instructions, input, answer, mostTokens }: Question<Answer>,
    signal: AbortSignal,
  ): Promise<Outcome<Answer>> {
    const limitName = this.#limitName;
    const limit = mostTokens + this.thinkingTokens;
    const system = `${instructions}\nReply in JSON: ${JSON.stringify(schemaOf(answer))}`;
    let completion: Completion;
    try {
      const reply = await openai.chat.completions.create(
        {
          model: this.model,
          messages: [
            { role: "system", content: system },
            { role: "user", content: input },
          ],
          response_format: {
            type: "json_schema",
            json_schema: { name: "answer", strict: true, schema: unboundedSchemaOf(answer) },
          },
          [limitName]: limit,
        },
        { signal },
      );
      completion = Completion.parse(reply);
    } catch (error) {
      const failure =
        error instanceof (await import("openai")).APIError
          ? this.#readRefusal(error as APIError, limitName)
          : { fault: "sent a malformed reply", retry: "soon" as const };
      return { ...failure, final: false, tokens: 0 };
    }

    const [{ message, finish_reason: ending }] = completion.choices;
    const text = withoutThoughts(message.content ?? "");
    const tokens =
      completion.usage?.total_tokens ??
      estimateTokens(system + input) + (ending === "length" ? limit : estimateTokens(text));
    const parsed = answer.safeParse(jsonIn(text));
    if (parsed.success) return { answer: parsed.data, tokens };
    if (ending === "length") {
      const cut = {
        fault: `used up its ${limit} tokens before it had answered`,
        final: true,
        tokens,
      };
      // Not every service reports thoughts, but a token of the reply takes at least one byte.
      const wentOnThoughts =
        Boolean(completion.usage?.completion_tokens_details?.reasoning_tokens) ||
        Buffer.byteLength(text) < limit;
      if (!wentOnThoughts || limit > mostTokens) return cut;
      this.thinkingTokens = THINKING_TOKENS;
      return { ...cut, retry: "now" };
    }
    if (message.refusal || ending === "content_filter") {
      return { fault: "declined to answer", final: true, tokens };
    }
    return { fault: "sent a malformed reply", final: true, tokens, retry: "soon" };
  }

  #readRefusal(error: APIError, limitName: string): { fault: string; retry?: "now" | "soon" } {
    const { status, message } = error;
    if (status === undefined) return { fault: "can't be reached", retry: "soon" };
    const fault = `answered ${status}`;
    if (status === 400 && limitName === "max_tokens" && message.includes("max_completion_tokens")) {
      this.#limitName = "max_completion_tokens";
      return { fault, retry: "now" };
    }
    if (status !== 429 && status < 500) return { fault };
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + retryAfterMs(error));
    return { fault, retry: "soon" };
  }
}

function unreachable(error: unknown): never {
  throw new Error(`can't be reached: ${causeOf(error)}`);
}
