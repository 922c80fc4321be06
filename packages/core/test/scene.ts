import * as core from "./core.js";
import { newTenant } from "./hub.js";

type Input<Service extends (...args: any[]) => unknown> = Partial<Parameters<Service>[2]>;

/** A fresh tenant, with short ways to do in it what most tests do. */
export async function newScene(given?: core.Hub) {
  const tenant = await newTenant(given);
  const { hub, admin } = tenant;
  const write = (by: core.Caller, content: string, more?: Input<typeof core.remember>) =>
    core.remember(hub, by, { content, ...more });
  const ask = (by: core.Caller, query: string, more?: Input<typeof core.recall>) =>
    core.recall(hub, by, { query, ...more });
  const read = async (by: core.Caller, id: string) =>
    (await core.findMemories(hub, by, [id])).at(0);
  return {
    ...tenant,
    write,
    ask,
    read,
    stored: async (...[by, content, more]: Parameters<typeof write>) =>
      (await write(by, content, { related: false, ...more })).memory,
    answers: async (...args: Parameters<typeof ask>) =>
      (await ask(...args)).hits.map(({ memory }) => memory.content),
    statusesOf: (...memories: { id: string }[]) =>
      Promise.all(memories.map(async ({ id }) => (await read(admin, id))?.status)),
    inbox: async (by: core.Caller = admin) =>
      (await core.listReviews(hub, by, { status: "OPEN" })).nodes,
    approve: ({ id }: { id: string }, by: core.Caller = admin) =>
      core.decideReview(hub, by, { id, decision: "APPROVE" }),
    reject: ({ id }: { id: string }, by: core.Caller = admin) =>
      core.decideReview(hub, by, { id, decision: "REJECT" }),
    /** Is shown the memory, and reports on that. */
    report: async (
      by: core.Caller,
      { id }: { id: string },
      result: core.OutcomeResult,
      note?: string,
    ) => {
      const { receiptId } = await ask(by, (await read(admin, id))!.content, {
        filter: { ids: [id] },
      });
      return core.reportOutcome(hub, by, { receiptId, memoryIds: [id], result, note });
    },
    policy: (...rules: Parameters<typeof core.setPrivacyPolicy>[2]["rules"]) =>
      core.setPrivacyPolicy(hub, admin, { rules }),

    /** Reads every table that the application can, so that later tables are covered too. */
    tablesHolding: (text: string) =>
      hub.db.inTenant(tenant.tenant.id, async (tx) => {
        const tables = await tx.$queryRaw<{ name: string }[]>`
          SELECT oid::regclass::text AS name FROM pg_class
          WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('public', 'pgboss')
            AND has_table_privilege(oid, 'SELECT') ORDER BY 1`;
        const holding: string[] = [];
        for (const { name } of tables) {
          const rows = await tx.$queryRawUnsafe<unknown[]>(
            `SELECT 1 FROM ${name} t WHERE strpos(lower(t::text), lower($1)) > 0 LIMIT 1`,
            text,
          );
          if (rows.length > 0) holding.push(name);
        }
        return holding;
      }),
  };
}

/** A moment after all that has happened and before all that will. */
export async function moment() {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 3));
  await pause();
  const now = new Date();
  await pause();
  return now;
}
