import { words } from "./lists.js";

/** Held by one person or team at a time. */
export const ROLES: ReadonlySet<string> = words(`
  owner lead manager maintainer head chair contact approver on-call responsible charge captain director
  ceo cto cfo dono dona responsável gerente`);

/** A subject with one of these, in the singular, has one value at a time. */
export const ATTRIBUTES: ReadonlySet<string> = words(`
  default primary main current preferred favourite favorite only sole official latest minimum maximum
  address branch currency database deadline domain email endpoint host hostname location name path
  provider region registry status timezone url version zone padrão principal endereço versão`);
