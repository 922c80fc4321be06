import { allOf } from "@memhub/db";
import { expect, test } from "vitest";
import {
  ENTITY,
  fill,
  FLEETS,
  foundCompany,
  reorganise,
  TOPIC,
  type Company,
} from "../../test/company.js";
import * as core from "../../test/core.js";
import { idsOf } from "../../test/outcome.js";
import {
  isServed,
  mayChange,
  mayRead,
  type Grant,
  type Member,
  type Note,
} from "../../test/permission-model.js";
import { embedQuestion } from "../search/embeddings.js";
import { findLinked } from "../search/graph-arm.js";
import { matchKeywords } from "../search/keyword-arm.js";
import { matchMeaning } from "../search/vector-arm.js";
import { withIds } from "../store/rows.js";
import { readableBy, readableByActor } from "./readable.js";

interface Reading {
  hub: core.Hub;
  caller: core.Caller;
  member: Member;
  grants: Grant[];
  /** The ids of all memories, another tenant's among them. */
  everyId: string[];
  notes: Note[];
  /** What the model lets this member read. */
  readable: Note[];
}

interface ReadPath {
  /** A search gives only what serves the end user that it names. Other paths go by id. */
  search?: "list" | "question";
  names?: string;
  actual: (reading: Reading) => Promise<unknown[]>;
  /** By default, the ids of the readable memories. Order doesn't count. */
  expected?: (reading: Reading) => unknown[];
}

const anyStatus = { statuses: [...core.MEMORY_STATUSES] };
const twoFleets = FLEETS.slice(1);
const active = ({ readable }: Reading) => readable.filter(({ status }) => status === "ACTIVE");
const inTwoFleets = (reading: Reading) =>
  idsOf(active(reading).filter(({ fleet }) => twoFleets.includes(fleet)));

async function listed({ hub, caller }: Reading, filter?: object) {
  return idsOf((await core.listMemories(hub, caller, { first: 500, filter })).nodes);
}

/** Asks for just as many hits as are due, so that an unreadable one would take a place. */
async function recalled({ hub, caller }: Reading, due: number, filter?: object) {
  const { hits } = await core.recall(hub, caller, { query: TOPIC, limit: due || 1, filter });
  return hits.map(({ memory }) => memory.id);
}

/** Every way of reading memories has an entry here. */
const READ_PATHS: Record<string, ReadPath> = {
  lookup: {
    actual: async ({ hub, caller, everyId }) =>
      idsOf(await core.findMemories(hub, caller, everyId)),
  },
  list: {
    search: "list",
    actual: (reading) => listed(reading),
    expected: (reading) => idsOf(active(reading)),
  },
  "list of every status": {
    search: "list",
    actual: (reading) => listed(reading, anyStatus),
  },
  "list naming several fleets": {
    search: "list",
    actual: (reading) => listed(reading, { fleets: twoFleets }),
    expected: inTwoFleets,
  },
  totalCount: {
    search: "list",
    async actual({ hub, caller }) {
      const page = await core.listMemories(hub, caller, { first: 0, filter: anyStatus });
      return [await page.totalCount()];
    },
    expected: ({ readable }) => [readable.length],
  },
  counts: {
    search: "list",
    async actual({ hub, caller }) {
      const groups = await core.countMemories(hub, caller, { by: "STATUS" });
      return groups.flatMap(({ value, count }) => Array.from({ length: count }, () => value));
    },
    expected: ({ readable }) => readable.map(({ status }) => status),
  },
  revisions: {
    actual: async ({ hub, caller, everyId }) =>
      (await core.findRevisions(hub, caller, everyId)).map((r) => `${r.id} ${r.revision}`),
    expected: ({ readable, member, grants }) =>
      readable.flatMap((note) =>
        note.revisions.flatMap((audience, index) =>
          mayRead(member, { ...note, ...audience }, grants) ? [`${note.id} ${index + 1}`] : [],
        ),
      ),
  },
  "the predicate for a table of readers": {
    actual: ({ hub, caller }) =>
      hub.db.inTenant(caller.tenant.id, async (tx) =>
        idsOf(
          await tx.$queryRaw<{ id: string }[]>`
          SELECT m.id FROM memories m JOIN actors a ON a.id = ${caller.id} AND ${readableByActor("a", "m")}`,
        ),
      ),
    // An actor has no end user: its keys do, and feeds apply that to each follower.
    expected: ({ notes, member, grants }) =>
      idsOf(notes.filter((note) => mayRead({ ...member, endUser: undefined }, note, grants))),
  },
  "audit trail of a person limited to fleets": {
    async actual({ hub, caller, member }) {
      if (!member.fleets) return [];
      const filter = { actions: ["memory.created"] };
      const page = await core.listAuditEvents(hub, caller, { first: 500, filter });
      return [await page.totalCount(), ...page.nodes.map(({ targetId }) => targetId)];
    },
    expected({ notes, member, grants }) {
      const written = notes.filter(
        (note) =>
          note.authorId === member.id ||
          mayRead(member, { ...note, ...note.revisions[0], status: "ACTIVE" }, grants),
      );
      return member.fleets ? [written.length, ...idsOf(written)] : [];
    },
  },
  "status history": {
    actual: async ({ hub, caller, everyId }) => [
      ...new Set(idsOf(await core.findStatusPeriods(hub, caller, everyId))),
    ],
  },
  "forget preview": {
    search: "list",
    async actual({ hub, caller }) {
      const { count, sample } = await core.previewForget(hub, caller, { filter: anyStatus });
      return [count, ...idsOf(sample)];
    },
    expected({ readable, member, grants }) {
      const doomed = readable.filter(
        (note) =>
          note.status !== "DELETED" && mayChange({ ...member, readOnly: false }, note, grants),
      );
      return [doomed.length, ...idsOf(doomed).slice(-20)];
    },
  },
  "embedding backlog": {
    async actual({ hub, caller }) {
      // To a hub with another model, every memory is still waiting.
      const embedder = {
        model: "another",
        status: () => hub.embedder.status(),
      } as core.Hub["embedder"];
      return [(await core.embeddingState({ ...hub, embedder }, caller)).backlog];
    },
    expected: ({ readable }) => [readable.length],
  },
  "keyword arm": {
    actual: ({ hub, caller }) =>
      hub.db.inTenant(caller.tenant.id, async (tx) =>
        idsOf(await matchKeywords(tx, caller, TOPIC, readableBy(caller))),
      ),
  },
  "vector arm": {
    async actual({ hub, caller }) {
      const question = (await embedQuestion(hub, TOPIC))!;
      return hub.db.inTenant(caller.tenant.id, async (tx) =>
        idsOf(await matchMeaning(tx, caller, [{ ...question, among: "all" }], readableBy(caller))),
      );
    },
  },
  "graph arm": {
    actual: ({ hub, caller, everyId }) =>
      hub.db.inTenant(caller.tenant.id, async (tx) => {
        // The arm passes over a name that many memories have.
        const some = everyId.slice(0, 16);
        const eligible = allOf([readableBy(caller), withIds(some)]);
        const found = [];
        for (const id of some)
          found.push(...(await findLinked(tx, caller, [{ id, strength: 1 }], eligible)));
        return [...new Set(idsOf(found))];
      }),
    expected({ readable, everyId }) {
      const ids = idsOf(readable).filter((id) => everyId.indexOf(id) < 16);
      return ids.length > 1 ? ids : [];
    },
  },
  "likely updates": {
    search: "question",
    async actual({ hub, caller, everyId }) {
      // Each memory becomes a likely update of the one before, likely enough to be shown with any hit.
      await hub.db.inTenant(
        caller.tenant.id,
        (tx) => tx.$executeRaw`
        INSERT INTO likely_updates (earlier_id, later_id, likelihood, created_at)
        SELECT a.id, b.id, 0.25, now()
        FROM unnest(${everyId}::uuid[], ${everyId.slice(1)}::uuid[]) AS pair (earlier, later)
        JOIN memories a ON a.id = earlier JOIN memories b ON b.id = later ON CONFLICT DO NOTHING`,
      );
      const { hits } = await core.recall(hub, caller, { query: TOPIC, limit: 100 });
      return [...new Set(hits.flatMap(({ newer }) => idsOf(newer)))];
    },
    expected(reading) {
      const ids = idsOf(active(reading));
      return reading.everyId.filter(
        (id, at) => ids.includes(id) && ids.includes(reading.everyId[at - 1]!),
      );
    },
  },
  mentions: {
    actual: async ({ hub, caller, everyId }) => [
      ...new Set(idsOf(await core.findMentions(hub, caller, everyId))),
    ],
  },
  "an entity's count": {
    search: "question",
    actual: async ({ hub, caller }) => {
      const { nodes } = await core.listEntities(hub, caller, { search: ENTITY });
      return (await core.findEntities(hub, caller, idsOf(nodes))).map((e) => e.memoryCount);
    },
    expected(reading) {
      const seen = active(reading).filter(
        (n) => n.scope !== "AGENT" || n.authorId === reading.member.id,
      );
      return seen.length > 0 ? [seen.length] : [];
    },
  },
  "bootstrap of a task": {
    search: "question",
    async actual({ hub, caller, everyId, readable }) {
      const { context } = await core.bootstrap(hub, caller, { task: TOPIC, tokenBudget: 100_000 });
      const named = everyId.filter((id) => context.includes(id));
      return [named.length > 0, ...named.filter((id) => !idsOf(readable).includes(id))];
    },
    expected: (reading) => [active(reading).length > 0],
  },
  chains: {
    actual: async ({ hub, caller, everyId }) =>
      (await core.findChains(hub, caller, everyId)).map(({ member }) => member.id),
  },
  "recall as of now": {
    search: "question",
    async actual({ hub, caller }) {
      const { hits } = await core.recall(hub, caller, {
        query: TOPIC,
        limit: 100,
        asOf: new Date(),
      });
      return hits.map(({ memory }) => memory.id);
    },
    expected: (reading) => idsOf(active(reading)),
  },
  recall: {
    search: "question",
    actual: (reading) => recalled(reading, active(reading).length),
    expected: (reading) => idsOf(active(reading)),
  },
  "recall for an end user": {
    search: "question",
    names: "ben",
    actual: (reading) => recalled(reading, active(reading).length, { endUser: "ben" }),
    expected: (reading) => idsOf(active(reading)),
  },
  "list for an end user": {
    search: "list",
    names: "ben",
    actual: (reading) => listed(reading, { ...anyStatus, endUser: "ben" }),
  },
  "recall of every status": {
    search: "question",
    actual: (reading) => recalled(reading, reading.readable.length, anyStatus),
  },
  "recall naming several fleets": {
    search: "question",
    actual: (reading) => recalled(reading, inTwoFleets(reading).length, { fleets: twoFleets }),
    expected: inTwoFleets,
  },
};

async function compareReads({ hub, members, notes, grants, signIn }: Company, foreign: Note[]) {
  const everyId = idsOf([...notes, ...foreign]);
  const sorted = (values: unknown[]) => values.map(String).toSorted();
  for (const member of members) {
    const readable = notes.filter((note) => mayRead(member, note, grants));
    const caller = await signIn(member.secret);
    for (const [name, { search, names, ...path }] of Object.entries(READ_PATHS)) {
      const served = readable.filter((note) => !search || isServed(member, note, search, names));
      const reading = { hub, caller, member, grants, everyId, notes, readable: served };
      const expected = path.expected?.(reading) ?? idsOf(served);
      expect(
        sorted(await path.actual(reading)),
        `${name}, as ${member.tier ?? member.role}`,
      ).toEqual(sorted(expected));
    }
  }
}

test("every read path shows what the permission table allows, also after a reorganisation", async () => {
  const companies: Company[] = [];
  for (const seed of [1, 2]) {
    const company = await foundCompany(seed);
    const owner = company.members.find(({ tier }) => tier === "ADMIN")!;
    const bound = { ownerId: owner.id, endUser: "ana" };
    const { secret } = await core.issueKey(company.hub, company.admin, bound);
    company.members.push({ ...owner, secret, endUser: bound.endUser });
    await fill(company, [undefined, undefined, undefined, "ana", "ben"]);
    companies.push(company);
  }
  for (const company of companies) {
    const foreign = companies.flatMap((other) => (other === company ? [] : other.notes));
    await compareReads(company, foreign);
    await reorganise(company);
    await compareReads(company, foreign);
  }
  const seen = companies.flatMap(({ notes }) => notes.map(({ status }) => status));
  expect(new Set(seen)).toEqual(new Set(core.MEMORY_STATUSES));
});
