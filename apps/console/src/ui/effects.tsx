import type { ReactNode } from "react";

interface EffectsProps<Name extends string> {
  labels: Record<Name, string>;
  counts: Record<NoInfer<Name>, number>;
  /** Further rows. */
  children?: ReactNode;
}

/** What a change would do, counted before it is confirmed. */
export function Effects<Name extends string>({
  labels,
  counts,
  children,
}: EffectsProps<Name>): ReactNode {
  return (
    <div className="card fixed">
      <ul className="lines">
        {(Object.keys(labels) as Name[]).map((name) => (
          <li key={name}>
            {labels[name]} <strong className="push">{counts[name].toLocaleString("en")}</strong>
          </li>
        ))}
        {children}
      </ul>
    </div>
  );
}
