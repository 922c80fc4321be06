export { findEntities, findEntity, findMentions, listEntities, type Entity } from "./entities.js";
export { findMergedEntities, mergeEntities, unmergeEntity, type MergedEntity } from "./merge.js";
export { neighbourhoodOf, type Neighbourhood, type Relation } from "./neighbourhood.js";
