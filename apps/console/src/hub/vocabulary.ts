import { MemoryStatus, MemoryType, PiiKind, Role, Scope, TrustTier } from "@/generated/graphql";

export const TYPES: MemoryType[] = Object.values(MemoryType);
export const SCOPES: Scope[] = Object.values(Scope);
export const STATUSES: MemoryStatus[] = Object.values(MemoryStatus);
export const TIERS: TrustTier[] = Object.values(TrustTier);
export const ROLES: Role[] = Object.values(Role);
export const PII_KINDS: PiiKind[] = Object.values(PiiKind);

/** The schema has one enum for all types, though only the hub writes these. */
const HUB_TYPES: MemoryType[] = ["OUTCOME", "RULE", "INSIGHT"];
export const WRITABLE_TYPES: MemoryType[] = TYPES.filter((type) => !HUB_TYPES.includes(type));

const IRREGULAR: Record<string, string> = {
  CROSS_FLEET: "Cross-fleet",
  DELETED: "Forgotten",
  IBAN: "IBAN",
  IP_ADDRESS: "IP address",
  NATIONAL_ID: "National ID",
};

/** An enum's value as people read it. */
export function label(value: string): string {
  return IRREGULAR[value] ?? value.charAt(0) + value.slice(1).toLowerCase().replaceAll("_", " ");
}

export function optionsOf<Value extends string>(
  values: readonly Value[],
): { value: Value; label: string }[] {
  return values.map((value) => ({ value, label: label(value) }));
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;
}
