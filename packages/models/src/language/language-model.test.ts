import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { z } from "zod";
import { serve } from "../../test/fixtures.js";
import { createLanguageModel } from "../index.js";

type Answer = (response: ServerResponse, body: any) => void;

const answer = z.object({
  maximum: z.int().min(0).max(9),
  tags: z.array(z.string().max(5)).max(2),
});
const QUESTION = { instructions: "Rate it.", input: "A note.", answer, mostTokens: 300 };
const GOOD = { maximum: 3, tags: ["a"] };
const GOOD_JSON = JSON.stringify(GOOD);

const send = (to: ServerResponse, status: number, body: object) =>
  to.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
const says =
  (content: string | object[] | null, ending = "stop"): Answer =>
  (to) =>
    send(to, 200, {
      choices: [{ message: { content }, finish_reason: ending }],
      usage: { total_tokens: 100 },
    });

async function start(reply: Answer, path = "/v1") {
  const requests: (Pick<IncomingMessage, "url" | "headers"> & { body: any })[] = [];
  const url = await serve(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, headers: request.headers, body });
    reply(response, body);
  });
  const config = { baseUrl: url + path, model: "tiny", apiKey: "sk-secret", timeoutMs: 20_000 };
  return { requests, model: createLanguageModel(config, new AbortController().signal) };
}

test.each([
  ["a fence", `\`\`\`json\n${GOOD_JSON}\n\`\`\``],
  ["a fence amid prose with braces", `For {maximum}:\n\`\`\`\n${GOOD_JSON}\n\`\`\`\nDone {ok}.`],
  ["prose", `Here it is: ${GOOD_JSON}. Anything else?`],
  ["thoughts", `<think>Maybe {"maximum":1,"tags":[]}?</think>\n${GOOD_JSON}`],
  [
    "parts",
    [
      { type: "thinking", thinking: [{ type: "text", text: "{}?" }] },
      { type: "text", text: GOOD_JSON },
    ],
  ],
])("JSON is found in a reply with %s", async (_, content) => {
  const { model } = await start(says(content));
  expect(await model.ask(QUESTION)).toEqual({ answer: GOOD, tokens: 100 });
});

test("a fence inside a value stays text", async () => {
  const quoted = { maximum: 1, tags: ["```1", "```"] };
  const { model } = await start(says(JSON.stringify(quoted)));
  expect(await model.ask(QUESTION)).toMatchObject({ answer: quoted });
});

test("bounds, which Claude refuses in a schema, are stated in the prompt and still enforced", async () => {
  const { model, requests } = await start(says('{"maximum":10,"tags":[]}'));
  expect(await model.ask(QUESTION)).toEqual({
    fault: "sent a malformed reply",
    final: true,
    tokens: 300,
  });
  const { response_format, messages } = requests[0]!.body;
  expect(response_format.json_schema.schema.properties).toEqual({
    maximum: { type: "integer" },
    tags: { type: "array", items: { type: "string" } },
  });
  expect(messages[0].content).toContain('"maximum":9');
});

test("the limit goes as max_tokens, which Ollama reads, until a service asks for the other name", async () => {
  const message =
    "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  const { model, requests } = await start((to, body) =>
    body.max_tokens ? send(to, 400, { error: { message } }) : says(GOOD_JSON)(to, body),
  );
  expect(await model.ask(QUESTION)).toEqual({ answer: GOOD, tokens: 100 });
  await model.ask(QUESTION);
  expect(requests.map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
    [300, undefined],
    [undefined, 300],
    [undefined, 300],
  ]);
});

test.each([null, `<think>${"Well. ".repeat(300)}`])(
  "a model that spends its limit on thinking is given more room from then on (%#)",
  async (thoughts) => {
    const { model, requests } = await start((to, body) =>
      (body.max_tokens > 2000 ? says(GOOD_JSON) : says(thoughts, "length"))(to, body),
    );
    expect(await model.ask(QUESTION)).toEqual({ answer: GOOD, tokens: 200 });
    expect(await model.ask(QUESTION)).toEqual({ answer: GOOD, tokens: 100 });
    expect(requests[2]!.body.max_tokens).toBe(300 + model.thinkingTokens);
  },
);

test.each<[string, Answer, number]>([
  ["rambles to its limit", says(`{"tags":[${'"a",'.repeat(300)}`, "length"), 1],
  ["thinks to any limit", says("", "length"), 2],
  ["is filtered", says(null, "content_filter"), 1],
])("a model that %s is not asked the same again", async (_, reply, paid) => {
  const { model } = await start(reply);
  expect(await model.ask(QUESTION)).toMatchObject({ final: true, tokens: 100 * paid });
});

test.each([
  { "retry-after": "120" },
  { "retry-after-ms": "120000" },
  { "retry-after": new Date(Date.now() + 3_000_000).toUTCString() },
])("after %o, no question is sent until then", async (headers) => {
  const { model, requests } = await start((to) => to.writeHead(429, headers).end());
  for (let asked = 0; asked < 2; asked++) {
    expect(await model.ask(QUESTION)).toMatchObject({
      fault: expect.stringContaining("asks for a pause"),
      final: false,
    });
  }
  expect(requests).toHaveLength(1);
});

test.each(["", "/", "/chat/completions"])(
  "an Azure URL that ends in '%s' keeps its api-version, and the key goes where Azure reads it",
  async (end) => {
    const base = "/openai/deployments/tiny";
    const { model, requests } = await start(
      says(GOOD_JSON),
      `${base}${end}?api-version=2024-10-21`,
    );
    await model.ask(QUESTION);
    expect(requests).toMatchObject([
      {
        url: `${base}/chat/completions?api-version=2024-10-21`,
        headers: { "api-key": "sk-secret" },
      },
    ]);
  },
);
