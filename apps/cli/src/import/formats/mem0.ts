import { z } from "zod";
import { badInput } from "../../failure.js";
import { label } from "../../input/fields.js";
import { moment } from "../../input/moment.js";
import { fieldsOf, type Fields } from "../marks.js";
import { without, type Format, type JsonObject, type Translation } from "./format.js";

const DAY_MS = 86_400_000;

/** What `get_all` and `search` return, in the open-source library and on the platform. */
export const fromMem0: Format = (record, head) => {
  const fields = fieldsOf(record);
  if (isOpenMemory(record)) return [fromOpenMemory(record, head())];
  if (fields.has("relationship") && fields.has("source") && !fields.has("content")) {
    const skipped = "a relation of Mem0's graph doesn't say whose it is";
    return [{ record: { content: String(fields.get("relationship")) }, skipped }];
  }
  const owners = ["userid", "agentid", "runid", "appid"].filter((name) => fields.has(name));
  const isMem0 = owners.length > 0 || fields.has("hash") || "user_id" in record;
  if (!isMem0 || typeof fields.get("memory") !== "string") return undefined;

  const author = label.safeParse(fields.get("agentid")).data;
  // With no user, Mem0 showed it only to that agent or in that run.
  const isShared = fields.has("userid") || owners.join() === "appid";
  const dropped = ["hash", "score", "structuredattributes", "agentid", "expirationdate"];
  if (!fields.has("userid")) dropped.push("userid");
  return [
    {
      record: {
        ...without(record, dropped),
        agent_id: author,
        expiration_date: expiryOf(fields),
      },
      author,
      usualScope: isShared ? undefined : "AGENT",
      isPast: false,
    },
  ];
};

/** Mem0 keeps a memory through the whole of its last day, in UTC. */
function expiryOf(fields: Fields): unknown {
  const given = fields.get("expirationdate");
  if (given === undefined) return undefined;
  const start = typeof given === "string" && moment.read(given);
  if (!start) throw badInput(`expiration_date must be ${moment.expected}.`);
  return given.includes(":") ? start : new Date(Date.parse(start) + DAY_MS).toISOString();
}

function isOpenMemory(record: JsonObject): boolean {
  const has = (key: string): boolean => key in record;
  return (
    has("content") && has("state") && (has("category_ids") || (has("app") && has("categories")))
  );
}

const backup = z.object({
  user: z.object({ id: z.string(), user_id: label }),
  categories: z.array(z.object({ id: z.string(), name: z.string() }).partial()).catch([]),
});

/** In a backup of Mem0's OpenMemory, a row's `user_id` only points at the user in the file's head. */
function fromOpenMemory(record: JsonObject, head: unknown): Translation {
  const { user, categories = [] } = backup.safeParse(head).data ?? {};
  if (!user || user.id !== record.user_id)
    throw badInput("This row of OpenMemory's names no user. Import the backup's memories.json.");
  const ids: unknown[] = [record.category_ids].flat();
  return {
    record: {
      ...without(record, ["userid", "categoryids"]),
      endUser: user.user_id,
      categories: categories.filter(({ id }) => ids.includes(id)).map(({ name }) => name),
    },
    // Its user chose which apps could read it.
    usualScope: "AGENT",
    isPast: record.state !== "active",
    skipped: record.state === "deleted" ? "it was deleted" : undefined,
  };
}
