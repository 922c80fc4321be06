import { expect, test } from "vitest";
import * as core from "../../../test/core.js";
import { newTenant } from "../../../test/hub.js";
import { eventually, outcomeOf } from "../../../test/outcome.js";

async function company() {
  const tenant = await newTenant();
  const { hub, admin, signIn } = tenant;
  const owner = await tenant.agent();
  const issue = (terms = {}) => core.issueKey(hub, admin, { ownerId: owner.id, ...terms });
  const works = ({ secret }: { secret: string }) => outcomeOf(signIn(secret));
  const stopsWorking = (key: { secret: string }) =>
    eventually(async () => expect(await works(key)).toBe("UNAUTHENTICATED"));
  return { ...tenant, owner, issue, works, stopsWorking };
}

test("a key's secret is not stored, and doesn't work under another tenant's name", async () => {
  const [{ hub, tenant, owner, works }, other] = [await company(), await newTenant()];
  const [, , random] = owner.secret.split("_");
  const rows = await hub.db.inTenant(tenant.id, (tx) => tx.apiKey.findMany());
  expect(JSON.stringify(rows)).not.toContain(random);
  const renamed = other.admin.secret.replace(/[^_]+$/, random!);
  for (const secret of [renamed, "", "standalone", `${owner.secret}0`]) {
    expect(await works({ secret })).toBe("UNAUTHENTICATED");
  }
});

test("a key works until it expires, and can't be issued expired", async () => {
  const { issue, works, stopsWorking } = await company();
  const expiringIn = (ms: number) => issue({ expiresAt: new Date(Date.now() + ms) });
  expect(await works(await expiringIn(3_600_000))).toBe("OK");
  await stopsWorking(await expiringIn(500));
  expect(await outcomeOf(expiringIn(-1))).toBe("BAD_USER_INPUT");
});

test("revoking stops that key alone, and only its own tenant can do it", async () => {
  const { hub, admin, owner, issue, works } = await company();
  const key = await issue();
  expect(await outcomeOf(core.revokeKey(hub, (await newTenant()).admin, key.id))).toBe("NOT_FOUND");
  await core.revokeKey(hub, admin, key.id);
  expect([await works(key), await works(owner)]).toEqual(["UNAUTHENTICATED", "OK"]);
  expect(await outcomeOf(core.rotateKey(hub, admin, key))).toBe("CONFLICT");
});

test("rotation keeps a key's terms, and ends the old key at once or after its grace", async () => {
  const { hub, admin, owner, issue, works, stopsWorking } = await company();
  const terms = { name: "ci", readOnly: true, expiresAt: new Date("2999-01-01") };
  const first = await issue(terms);
  const second = await core.rotateKey(hub, admin, first);
  expect(await works(first)).toBe("UNAUTHENTICATED");
  const third = await core.rotateKey(hub, admin, { id: second.id, graceSeconds: 3_600 });
  expect(await works(second)).toBe("OK");
  const fourth = await core.rotateKey(hub, admin, { id: third.id, graceSeconds: 1 });
  await stopsWorking(third);
  const { nodes } = await core.listKeys(hub, admin, { ownerId: owner.id });
  expect(nodes.at(-1)).toMatchObject({ id: fourth.id, ...terms });
});

test("no change leaves a tenant without an admin's key that may write", async () => {
  const { hub, admin, person, signIn } = await newTenant();
  const revoke = (id: string) => outcomeOf(core.revokeKey(hub, admin, id));
  await core.issueKey(hub, admin, { ownerId: admin.id, readOnly: true });
  expect(await revoke(admin.keyId)).toBe("CONFLICT");

  const keyless = await person("ADMIN");
  expect(await revoke(keyless.keyId)).toBe("OK");
  const personId = admin.id;
  await expect(core.setPersonRole(hub, admin, { personId, role: "VIEWER" })).rejects.toThrow(
    "no admin",
  );
  await expect(core.setPersonSuspended(hub, admin, { personId, suspended: true })).rejects.toThrow(
    "no admin",
  );

  const next = await core.rotateKey(hub, admin, { id: admin.keyId, graceSeconds: 60 });
  expect(await revoke(next.id)).toBe("CONFLICT");
  const spare = await core.issueKey(hub, await signIn(next.secret), { ownerId: admin.id });
  expect((await Promise.all([revoke(next.id), revoke(spare.id)])).toSorted()).toEqual([
    "CONFLICT",
    "OK",
  ]);
});

test("an admin's last key gives way only to one that lasts a week, or as long as itself", async () => {
  const { hub, admin } = await newTenant();
  const revoke = (id: string) => outcomeOf(core.revokeKey(hub, admin, id));
  const lasting = (days: number) =>
    core.issueKey(hub, admin, {
      ownerId: admin.id,
      expiresAt: new Date(Date.now() + days * 86_400_000),
    });
  const brief = await lasting(1);
  expect(await revoke(admin.keyId)).toBe("CONFLICT");
  expect(await revoke(brief.id)).toBe("OK");
  await lasting(30);
  expect(await revoke(admin.keyId)).toBe("OK");
});

test("a tenant whose admin has lost its key recovers one, on the record", async () => {
  const { hub, tenant, admin, signIn } = await company();
  const again = await signIn((await core.recoverAdminKey(hub, tenant.name)).adminKey.secret);
  expect(again).toMatchObject({ id: admin.id, role: "ADMIN" });
  const { nodes } = await core.listAuditEvents(hub, again, { first: 1, newestFirst: true });
  expect(nodes).toMatchObject([{ action: "key.recovered", actor: { kind: "HUB" } }]);
});
