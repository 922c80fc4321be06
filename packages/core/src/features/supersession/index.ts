export type { Basis as SupersessionBasis } from "../../store/links.js";
export type { Settled } from "../../write/settle.js";
export { findChainIds, findChains, findSupersessions, type Supersession } from "./chains.js";
export { supersedeMemory, undoSupersession } from "./supersede.js";
