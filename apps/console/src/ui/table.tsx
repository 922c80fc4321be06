import { ChevronLeft, ChevronRight } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { Pages } from "@/hub/use-pages";
import { useShortcut } from "./use-shortcut";
import type { Selection } from "./use-selection";
import { Loaded } from "./states";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  /** How wide the page must be for this column to show. */
  from?: "medium" | "wide";
  end?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  empty: ReactNode;
  openId?: string | null;
  onOpen?: (row: Row) => unknown;
  selection?: Selection;
}

export function Table<Row extends { id: string }>(props: TableProps<Row>): ReactNode {
  const { label, columns, rows, empty, openId, onOpen, selection } = props;
  const position = rows.findIndex(({ id }) => id === openId);
  const step = (by: number): void => {
    const row = rows[position + by];
    if (!row) return;
    onOpen?.(row);
    document.getElementById(`row-${row.id}`)?.scrollIntoView({ block: "nearest" });
  };
  useShortcut("j", () => step(1), !!onOpen);
  useShortcut("k", () => step(-1), !!onOpen);
  useShortcut("x", () => openId && selection?.toggle(openId), !!selection && position >= 0);
  if (rows.length === 0) return empty;

  const classOf = ({ from, end }: Column<Row>): string => `${from ?? ""} ${end ? "end" : ""}`;
  const click = (row: Row) => (event: MouseEvent) => {
    const target = event.target as Element;
    if (event.currentTarget.contains(target) && !target.closest("a, button, label, select"))
      onOpen?.(row);
  };
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {selection && (
            <td className="check">
              <Check
                label="Select all"
                checked={selection.ids.length === rows.length}
                onChange={selection.toggleAll}
              />
            </td>
          )}
          {columns.map((column) => (
            <th key={column.header} className={classOf(column)} style={{ width: column.width }}>
              {column.header || <span className="unseen">Actions</span>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr
            key={row.id}
            id={`row-${row.id}`}
            className={onOpen && "opens"}
            aria-current={row.id === openId || undefined}
            onClick={click(row)}
          >
            {selection && (
              <td className="check">
                <Check
                  label="Select"
                  checked={selection.ids.includes(row.id)}
                  onChange={() => selection.toggle(row.id)}
                />
              </td>
            )}
            {columns.map((column, index) => (
              <td key={column.header} className={classOf(column)}>
                {index === 0 && onOpen ? (
                  <button className="opener" onClick={() => onOpen(row)}>
                    {column.cell(row)}
                  </button>
                ) : (
                  column.cell(row)
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Check({
  label,
  ...input
}: {
  label: string;
  checked: boolean;
  onChange: () => void;
}): ReactNode {
  return (
    <label>
      <input type="checkbox" aria-label={label} {...input} />
    </label>
  );
}

type PagedTableProps<Row> = Omit<TableProps<Row>, "rows"> & { pages: Pages<Row> };

export function PagedTable<Row extends { id: string }>({
  pages,
  ...table
}: PagedTableProps<Row>): ReactNode {
  return (
    <>
      <div
        className="scroll"
        key={pages.offset}
        tabIndex={0}
        aria-busy={pages.query.isPlaceholderData}
      >
        <Loaded query={pages.query} rows={10}>
          {({ nodes }) => <Table rows={nodes} {...table} />}
        </Loaded>
      </div>
      <Pager pages={pages} />
    </>
  );
}

export function Pager({ pages }: { pages: Pages<unknown> }): ReactNode {
  const { query, items, offset, previous, next } = pages;
  if (!query.data || items.length === 0) return null;
  return (
    <footer className="pager">
      <span>
        {offset + 1}–{offset + items.length} of {query.data.totalCount.toLocaleString("en")}
      </span>
      <button
        className="button icon push"
        aria-label="Previous page"
        disabled={!previous}
        onClick={previous}
      >
        <ChevronLeft />
      </button>
      <button className="button icon" aria-label="Next page" disabled={!next} onClick={next}>
        <ChevronRight />
      </button>
    </footer>
  );
}
