import type { Feature } from "../../kernel/hub.js";
import { renewLater, startRenewal } from "./renew.js";

export {
  findEntities,
  findEntity,
  findMentions,
  listEntities,
  listMentioning,
  type Entity,
} from "./entities.js";
export { findMergedEntities, mergeEntities, unmergeEntity, type MergedEntity } from "./merge.js";
export {
  listRelations,
  neighbourhoodOf,
  type Neighbourhood,
  type Relation,
} from "./neighbourhood.js";

export const graphFeature: Feature = {
  start: startRenewal,
  imported: ({ hub, tx, by }) => renewLater(hub, tx, by.tenant.id),
};
