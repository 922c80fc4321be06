import { useEffect, useMemo, useRef, type ReactNode } from "react";
import { label } from "@/hub/vocabulary";
import { useOpenMemory } from "@/memories/open-memory";
import { ENTITY_KINDS } from "./entity-kinds";
import { layOut, RADIUS, type Graph, type Measure } from "./layout";

const ICON = 16;
/** Below this the names can't be read, so a larger graph scrolls. */
const LEAST_SCALE = 0.8;

export function Drawing({
  graph,
  onChoose,
}: {
  graph: Graph;
  onChoose: (id: string) => unknown;
}): ReactNode {
  const { nodes, edges, box } = useMemo(() => layOut(graph, measurer()), [graph]);
  const [, openMemory] = useOpenMemory();
  const picture = useRef<SVGSVGElement>(null);
  const centreId = nodes[0]?.id;
  useEffect(() => {
    picture.current
      ?.querySelector("[aria-current=true]")
      ?.scrollIntoView({ block: "center", inline: "center" });
  }, [centreId, nodes.length]);

  return (
    <svg
      ref={picture}
      className="graph"
      viewBox={box.join(" ")}
      style={{ minWidth: box[2] * LEAST_SCALE, minHeight: box[3] * LEAST_SCALE }}
      role="group"
      aria-label="Neighbourhood"
    >
      <marker
        id="arrow"
        viewBox="0 0 8 8"
        refX={RADIUS + 9}
        refY="4"
        markerWidth="8"
        markerHeight="8"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0 1 8 4 0 7z" />
      </marker>
      {edges.map(({ source, target, predicates, memoryId }) => (
        <g
          key={source.id + target.id}
          className="edge"
          onClick={() => memoryId && openMemory(memoryId)}
        >
          <title>{`${source.name} ${predicates.join(", ")} ${target.name}`}</title>
          <path d={`M${source.x} ${source.y} ${target.x} ${target.y}`} />
          <line x1={source.x} y1={source.y} x2={target.x} y2={target.y} markerEnd="url(#arrow)" />
        </g>
      ))}
      {edges.map(
        ({ source, target, label }) =>
          label && (
            <text key={source.id + target.id} className="predicate" x={label.x} y={label.y + 4}>
              {label.text}
            </text>
          ),
      )}
      {nodes.map(({ id, name, caption, kind, x, y }, index) => {
        const { icon: Icon, series } = ENTITY_KINDS[kind];
        return (
          <g
            key={id}
            transform={`translate(${x} ${y})`}
            role="button"
            tabIndex={0}
            aria-label={`${name}, ${label(kind)}`}
            aria-current={index === 0}
            data-series={series}
            onClick={() => onChoose(id)}
            onKeyDown={({ key }) => (key === "Enter" || key === " ") && onChoose(id)}
          >
            <title>{name}</title>
            <circle r={RADIUS} />
            <svg x={-ICON / 2} y={-ICON / 2} width={ICON} height={ICON}>
              <Icon size={ICON} />
            </svg>
            <text y={RADIUS + 14}>{caption}</text>
          </g>
        );
      })}
    </svg>
  );
}

function measurer(): Measure {
  const pen = document.createElement("canvas").getContext("2d");
  if (pen) pen.font = `520 12px ${getComputedStyle(document.body).fontFamily}`;
  return (text) => pen?.measureText(text).width ?? 12 * text.length;
}
