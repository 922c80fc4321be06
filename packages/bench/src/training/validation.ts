import { newerThan, UPDATE_THRESHOLDS, updatesToLift, withRivalsOf } from "@memhub/text";
import { shareOf } from "../statistics.js";
import { figure, type Table } from "../table.js";
import type { Search } from "./search.js";
import type { Replayed, Trained } from "./train.js";

/** How the scorer does on each fold of its training data, having learned from the other folds. */
export function validationTable({ replayed, answers }: Trained, search: Search): Table {
  const groupOf = ({ kind, questions }: Replayed): string =>
    kind === "logs" && shareOf(questions, ({ query }) => search.knowsLanguageOf(query)) < 0.9
      ? "logs in other languages"
      : kind;
  const rows = Object.entries(replayed).flatMap(([basis, tenants]) =>
    [...new Set(tenants.map(groupOf))].map((group) => {
      const members = tenants.filter((tenant) => groupOf(tenant) === group);
      const shares = [...questionShares(members, answers), ...writeShares(members)];
      return [`${group}, by ${basis}`, ...shares.map((share) => figure(share))];
    }),
  );
  return [
    ["Held out", "current", "in view", "stable", "unlifted", "doubted", "related", "false alarms"],
    ...rows,
  ];
}

function questionShares(tenants: Replayed[], answers: Trained["answers"]): number[] {
  const outcomes = tenants.flatMap(({ asked, fold, memories }) =>
    asked.map((each) => {
      const { category, evidence, matches, links } = each;
      const match = matches[0]?.id ?? "";
      const [first = match] = updatesToLift(each, answers.without(fold));
      const placeOf = (wanted: string): number => memories.findIndex(({ id }) => id === wanted);
      const lifted = { earlierId: match, laterId: first };
      const shown = withRivalsOf(lifted, links, (id, than) => placeOf(id) > placeOf(than));
      return { category, evidence, match, first, newer: newerThan(first, shown) };
    }),
  );
  const current = outcomes.filter(({ category }) => category === "current");
  const stable = outcomes.filter(({ category }) => category === "stable");
  return [
    shareOf(current, ({ evidence, first }) => evidence.includes(first)),
    shareOf(current, ({ evidence, first, newer }) =>
      [first, ...newer].some((id) => evidence.includes(id)),
    ),
    shareOf(stable, ({ evidence, first }) => evidence.includes(first)),
    shareOf(stable, ({ evidence, match }) => evidence.includes(match)),
    shareOf(stable, ({ newer }) => newer.length > 0),
  ];
}

/** The share of replaced memories that `related` holds, and of other writes worth a review. */
function writeShares(tenants: Replayed[]): number[] {
  const writes = tenants.flatMap(({ memories, related }) =>
    memories.slice(1).map(({ id, replaces }) => ({
      replaces,
      links: related.filter(({ laterId }) => laterId === id),
    })),
  );
  const found = writes.flatMap(({ replaces, links }) =>
    replaces.map((id) => links.some(({ earlierId }) => earlierId === id)),
  );
  return [
    shareOf(found, Boolean),
    shareOf(
      writes.filter(({ replaces }) => replaces.length === 0),
      ({ links }) => links.some(({ likelihood }) => likelihood >= UPDATE_THRESHOLDS.reviewed),
    ),
  ];
}
