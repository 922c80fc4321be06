export { findEntities, findEntity, findMentions, listEntities, type Entity } from "./entities.js";
export { mergeEntities } from "./merge.js";
export { neighbourhoodOf, type Neighbourhood, type Relation } from "./neighbourhood.js";
