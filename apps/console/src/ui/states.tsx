import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Lock, Unplug, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { hasCode } from "@/hub/client";
import { inLabels } from "./form-errors";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }): ReactNode {
  const refused = hasCode(error, "FORBIDDEN");
  const [icon, title] = refused
    ? [Lock, "Your role doesn't allow this"]
    : hasCode(error, "UNAVAILABLE")
      ? [Unplug, "The hub isn't answering"]
      : [CircleAlert, "This couldn't be loaded"];
  const again = retry && !refused && (
    <button className="button" onClick={() => retry()}>
      Try again
    </button>
  );
  return (
    <div role="alert">
      <Empty icon={icon} title={title} action={again}>
        {inLabels(error, document)}
      </Empty>
    </div>
  );
}

export function Skeleton({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, row) => (
        <span key={row} />
      ))}
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  rows?: number;
  children: (data: Data) => ReactNode;
}

/** While the hub is away, what was loaded stays on screen, and the shell says that it may be old. */
export function Loaded<Data>({ query, rows, children }: LoadedProps<Data>): ReactNode {
  if (query.error && (query.data === undefined || !hasCode(query.error, "UNAVAILABLE"))) {
    return <Failure error={query.error} retry={query.refetch} />;
  }
  return query.data === undefined ? <Skeleton rows={rows} /> : children(query.data);
}

interface NoticeProps {
  tone: "warning" | "danger" | "success" | "info";
  icon: LucideIcon;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}
