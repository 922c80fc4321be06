import { parseAsArrayOf, parseAsString, useQueryState } from "nuqs";

export interface Selection {
  ids: string[];
  toggle: (id: string) => void;
  toggleAll: () => void;
  clear: () => void;
}

/**
 * The ticked rows, kept in the URL. Only rows on screen count, so nothing is changed unseen.
 * A second list on one screen names a parameter of its own.
 */
export function useSelection(rows: { id: string }[], parameter: string = "selected"): Selection {
  const [ticked, setTicked] = useQueryState(
    parameter,
    parseAsArrayOf(parseAsString).withDefault([]),
  );
  const shown = rows.map(({ id }) => id);
  const ids = shown.filter((id) => ticked.includes(id));
  return {
    ids,
    toggle: (id) =>
      void setTicked(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    toggleAll: () => void setTicked(ids.length === shown.length ? [] : shown),
    clear: () => void setTicked([]),
  };
}
