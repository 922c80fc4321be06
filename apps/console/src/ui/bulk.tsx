import { X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { useOverlays } from "./overlays";
import type { Selection } from "./use-selection";

export function BulkBar({
  selection,
  children,
}: {
  selection: Selection;
  children: ReactNode;
}): ReactNode {
  if (selection.ids.length === 0) return null;
  return (
    <div className="bulk-bar" role="group" aria-label="Selection">
      <span>{selection.ids.length} selected</span>
      {children}
      <button
        className="button ghost icon"
        aria-label="Clear the selection"
        onClick={selection.clear}
      >
        <X />
      </button>
    </div>
  );
}

interface Bulk<Item, Result> {
  items: Item[];
  change: (item: Item) => Promise<Result>;
  /** Says what became of the items that were changed. */
  summary: (results: Result[]) => string;
}

/**
 * For a dialog that changes items in turn, and returns what to say. Closing the dialog stops it. An
 * item that is refused doesn't, and submitting again tries only those that are left.
 */
export function useBulk<Result>(): <Item extends { id: string }>(
  bulk: Bulk<Item, Result>,
) => Promise<string> {
  const { toast } = useOverlays();
  const done = useRef(new Map<string, Result>());
  const open = useRef(false);
  useEffect(() => {
    open.current = true;
    return () => void (open.current = false);
  }, []);

  return async ({ items, change, summary }) => {
    let refusal: Error | undefined;
    for (const item of items.filter(({ id }) => !done.current.has(id))) {
      if (!open.current) break;
      await change(item).then(
        (result) => done.current.set(item.id, result),
        (error: Error) => (refusal ??= error),
      );
    }
    const results = [...done.current.values()];
    const left = items.length - results.length;
    if (left === 0) return summary(results);
    if (refusal && items.length === 1 && open.current) throw refusal;
    const message = [
      results.length > 0 && summary(results),
      open.current ? `The hub refused ${left}.` : `Stopped, and left ${left} unchanged.`,
      refusal?.message,
    ]
      .filter(Boolean)
      .join(" ");
    if (!open.current) toast({ message, failed: true });
    throw new Error(message);
  };
}
