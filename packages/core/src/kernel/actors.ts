/** From least to most trusted. */
export const TRUST_TIERS = ["RESTRICTED", "STANDARD", "CROSS_FLEET", "ADMIN"] as const;
export type TrustTier = (typeof TRUST_TIERS)[number];

/** From least to most powerful. */
export const ROLES = ["VIEWER", "REVIEWER", "ADMIN"] as const;
export type Role = (typeof ROLES)[number];

export type ActorKind = "AGENT" | "PERSON" | "HUB";

export interface Tenant {
  id: string;
  name: string;
}

export interface Fleet {
  id: string;
  name: string;
}

/** An agent has a tier, a person has a role, and the hub itself has neither. */
export interface Actor {
  id: string;
  kind: ActorKind;
  name: string;
  trust: TrustTier | null;
  role: Role | null;
}

/** The actor behind a request, as its key shows. */
export interface Caller extends Actor {
  tenant: Tenant;
  fleet: Fleet | null;
  /** The fleets that a viewer or a reviewer is limited to, if any. */
  fleetIds: string[] | null;
  /** Whether any quota is set in its tenant. */
  hasQuotas: boolean;
  keyId: string;
  readOnly: boolean;
  /** Its own recall settings, over the tenant's. */
  profile: RecallProfile;
  /** Set for a person in the console. */
  sessionId?: string | undefined;
  /** Which of an agent's sessions is calling, if it says. Each is corrected for what it was shown. */
  agentSession?: string | undefined;
  /** Set where agents share the standalone key. They may write at ORG, and read no other's private memories. */
  sharedKey?: boolean | undefined;
  /** The one end user that its key or its connection is for. This wins over any that a request names. */
  boundTo?: string | null | undefined;
  /** The end user that a read names, or null for nobody. `serving` sets it. */
  serves?: string | null | undefined;
  /** Set while somebody waits for the answer to one operation. */
  answer?: PendingAnswer | undefined;
}

export interface PendingAnswer {
  /** Once it is, no further transaction begins or commits for it. */
  isCancelled(): boolean;
  /** The receipts left so far that no audit event names. They go again if the answer never leaves. */
  receiptIds: string[];
  /** The commits of receipts that are under way. The answer may leave only once all have succeeded. */
  commits: Promise<unknown>[];
}

/** Manages tenants and belongs to none. */
export interface Operator {
  kind: "OPERATOR";
}

export type Identity = Caller | Operator;

export function reaches(tier: TrustTier | null, needed: TrustTier): boolean {
  return tier !== null && TRUST_TIERS.indexOf(tier) >= TRUST_TIERS.indexOf(needed);
}

/** A setting that is left out is the tenant's or, failing that, the hub's to choose. */
export interface RecallProfile {
  limit?: number;
  relevanceFloor?: number;
  keywordWeight?: number;
  hops?: number;
  freshness?: number;
  outcomeWeight?: number;
  rerank?: boolean;
}
