export const ENTITY_KINDS = ["SERVICE", "TOOL", "PERSON", "TEAM", "PLACE", "CONCEPT"] as const;

export type EntityKind = (typeof ENTITY_KINDS)[number];
