export { approvePreferences, decideOnMemory } from "./decide.js";
export { listNewReaders } from "./new-readers.js";
export type { Comparison } from "../../store/masking.js";
export { findHeldEdits, findParticulars, findSuccessorIds } from "./particulars.js";
export { promoteMemory, type Promoted } from "./promote.js";
export { findReviews, findTimesShown, listReviews } from "./read.js";
