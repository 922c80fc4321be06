import type { Hub } from "../hub/serve.js";
import { loneAgent, rememberAll } from "../hub/tenant.js";
import { millisecondsOf } from "./timing.js";

export const CLIENTS = 32;
/** So many connections send so many recalls in each request. */
const FLOOD = { connections: 8, recalls: 100 };

/** How many a second are done when each of the clients takes the next item as soon as it can. */
export async function rateOf<Item>(
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<number> {
  const next = items.values();
  async function client(): Promise<void> {
    for (const item of next) await work(item);
  }
  const took = await millisecondsOf(() => Promise.all(Array.from({ length: CLIENTS }, client)));
  return (1000 * items.length) / took;
}

/** Runs `work` while an agent of another tenant, which holds `texts`, asks all that the hub lets it. */
export async function duringFlood<T>(
  hub: Hub,
  { texts, questions }: { texts: string[]; questions: string[] },
  work: () => Promise<T>,
): Promise<T> {
  const flooder = await loneAgent(hub);
  await rememberAll(flooder, texts, (content) => ({ content }));
  const fields = questions
    .slice(0, FLOOD.recalls)
    .map(
      (query, at) =>
        `q${at}: recall(input: { query: ${JSON.stringify(query)} }) { hits { score } }`,
    );
  const over = new AbortController();
  async function send(): Promise<void> {
    const response = await fetch(`${hub.url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", "x-api-key": flooder.key },
      body: JSON.stringify({ query: `{ ${fields.join(" ")} }` }),
      signal: over.signal,
    });
    const reply = await response.text();
    if (!response.ok && response.status !== 429) throw new Error(`The flood failed: ${reply}`);
  }
  async function flood(): Promise<never> {
    for (;;) await send();
  }

  await send();
  try {
    return await Promise.race([work(), ...Array.from({ length: FLOOD.connections }, flood)]);
  } finally {
    over.abort();
  }
}
