import { z } from "zod";
import { ROLES, type Caller, type Role } from "../../kernel/actors.js";
import type { Person } from "../../kernel/directory.js";
import type { Change, Hub } from "../../kernel/hub.js";
import { name, optional, reason } from "../../kernel/input.js";
import { pageById, type Page, type PageRequest } from "../../kernel/paging.js";
import { parseForStoring } from "../../kernel/refuse-secrets.js";
import { assertRole } from "../../kernel/rights.js";
import { inChange } from "../../ledger/change.js";
import { addKey, type IssuedKey } from "./keys.js";
import { keepingAnAdmin } from "./last-admin.js";
import { addMember, lockMember, updateMember } from "./members.js";

export async function addPerson(
  change: Change,
  personName: string,
  role: Role,
): Promise<{ person: Person; key: IssuedKey }> {
  const person = await addMember(change, "PERSON", { name: personName, role });
  change.record({ action: "person.created", targetId: person.id, details: { role } });
  return { person, key: await addKey(change, { ownerId: person.id }) };
}

const newPerson = z.object({ name, role: z.enum(ROLES) });

export async function createPerson(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof newPerson>,
): Promise<{ person: Person; key: IssuedKey }> {
  assertRole(caller, "ADMIN");
  const wanted = await parseForStoring(newPerson, input);
  return inChange(hub, caller, (change) => addPerson(change, wanted.name, wanted.role));
}

const personChange = z.object({ personId: z.string(), reason: optional(reason) });
const roleChange = personChange.extend({ role: z.enum(ROLES) });
const suspension = personChange.extend({ suspended: z.boolean() });

export async function setPersonRole(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof roleChange>,
): Promise<Person> {
  assertRole(caller, "ADMIN");
  const { personId, role, reason } = await parseForStoring(roleChange, input);
  return changingPerson(hub, caller, personId, async (change, person) => {
    if (person.role === role) return person;
    await updateMember(change, person.id, { role });
    const details = { before: person.role, after: role };
    change.record({ action: "person.role_changed", targetId: person.id, details, reason });
    return { ...person, role };
  });
}

export async function setPersonSuspended(
  hub: Hub,
  caller: Caller,
  input: z.input<typeof suspension>,
): Promise<Person> {
  assertRole(caller, "ADMIN");
  const { personId, suspended, reason } = await parseForStoring(suspension, input);
  return changingPerson(hub, caller, personId, async (change, person) => {
    if ((person.suspendedAt !== null) === suspended) return person;
    const suspendedAt = suspended ? new Date() : null;
    await updateMember(change, person.id, { suspendedAt });
    const action = suspended ? "person.suspended" : "person.reinstated";
    change.record({ action, targetId: person.id, reason });
    return { ...person, suspendedAt };
  });
}

function changingPerson(
  hub: Hub,
  caller: Caller,
  personId: string,
  work: (change: Change, person: Person) => Promise<Person>,
): Promise<Person> {
  return keepingAnAdmin(hub, caller, async (change) =>
    work(change, await lockMember(change.tx, "PERSON", personId)),
  );
}

export async function listPeople(
  hub: Hub,
  caller: Caller,
  request: PageRequest,
): Promise<Page<Person>> {
  assertRole(caller, "VIEWER");
  const where = { kind: "PERSON" };
  return pageById(hub, caller.tenant.id, request, {
    name: "people",
    find: (tx, slice) =>
      tx.actor.findMany({ ...slice, where: { ...slice.where, ...where } }) as Promise<Person[]>,
    count: (tx) => tx.actor.count({ where }),
  });
}
