import { forceCollide, forceLink, forceManyBody, forceSimulation, forceY } from "d3-force";
import type { AroundQuery } from "@/generated/graphql";

export type Graph = NonNullable<AroundQuery["entity"]>["neighbourhood"];

interface Point {
  x: number;
  y: number;
}

/** By its centre. */
interface Box extends Point {
  width: number;
  height: number;
}

export type Node = Graph["entities"][number] & Point & { caption: string };

/** All that is said from one entity to another. */
export interface Edge {
  source: Node;
  target: Node;
  predicates: string[];
  memoryId?: string;
  /** Missing where nothing was stated, or where it would cover another. */
  label?: Point & { text: string };
}

export interface Layout {
  nodes: Node[];
  edges: Edge[];
  box: [left: number, top: number, width: number, height: number];
}

/** How wide a text is drawn, at the size of a name. */
export type Measure = (text: string) => number;

export const RADIUS = 17;
const LINE = 18;
const LONGEST_NAME = 28;
const GAP = 12;
const TICKS = 300;
/** Windows are wider than they are tall, and so are labels. */
const STRETCH = 1.15;
const MARGIN = 24;
const LEAST_REACH = { x: 340, y: 170 };
/** Where along its edge a label may stand, best first. */
const STOPS = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2];
/** The line itself says as much. */
const UNSTATED = "mentioned with";

/** Places the entities around the first, so that no text covers another. The same graph always gets the same picture. */
export function layOut({ entities, relations }: Graph, measure: Measure): Layout {
  // The simulation chooses a start for each node whose position is NaN.
  const nodes = entities.map((entity, index) => ({
    ...entity,
    caption: shortened(entity.name),
    x: NaN,
    y: NaN,
    ...(index === 0 && { fx: 0, fy: 0 }),
  }));
  const edges = edgesAmong(nodes, relations);
  const statedOn = ({ predicates }: Edge): string =>
    shortened(predicates.filter((predicate) => predicate !== UNSTATED).join(", "));
  forceSimulation(nodes)
    .force(
      "edges",
      forceLink(edges).distance((edge) => 110 + measure(statedOn(edge)) / 2),
    )
    .force("flat", forceY().strength(0.12))
    .force("spread", forceManyBody().strength(-500))
    .force("room", forceCollide(44))
    .stop()
    .tick(TICKS);

  // A node keeps a whole rectangle from other nodes, but only its circle and its name from a label.
  const plots: Box[] = [];
  const taken: Box[] = [];
  for (const node of nodes) {
    const width = Math.max(measure(node.caption), 2 * RADIUS) + GAP;
    const wanted = { x: node.x * STRETCH, y: node.y, width, height: 2 * RADIUS + LINE + GAP / 2 };
    const plot = nearest(wanted, plots);
    plots.push(plot);
    const [x, y] = [plot.x, plot.y - LINE / 2];
    Object.assign(node, { x, y });
    const across = 2 * RADIUS + GAP / 2;
    taken.push({ x, y, width: across, height: across });
    taken.push({ x, y: y + RADIUS + LINE / 2, width, height: LINE + 2 });
  }
  for (const edge of edges) {
    const { source, target } = edge;
    const text = statedOn(edge);
    const box = STOPS.map((stop) => ({
      x: source.x + stop * (target.x - source.x),
      y: source.y + stop * (target.y - source.y),
      width: measure(text),
      height: LINE,
    })).find((each) => isClear(each, taken));
    if (!text || !box) continue;
    taken.push(box);
    edge.label = { x: box.x, y: box.y, text };
  }

  const extent = (axis: "x" | "y", size: "width" | "height"): [number, number] => {
    const low = Math.min(...taken.map((box) => box[axis] - box[size] / 2));
    const high = Math.max(...taken.map((box) => box[axis] + box[size] / 2));
    const reach = Math.max((high - low) / 2 + MARGIN, LEAST_REACH[axis]);
    return [(low + high) / 2 - reach, 2 * reach];
  };
  const [[left, width], [top, height]] = [extent("x", "width"), extent("y", "height")];
  return { nodes, edges, box: [left, top, width, height] };
}

function edgesAmong(nodes: Node[], relations: Graph["relations"]): Edge[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const byEnds = new Map<string, Edge>();
  for (const { subject, object, predicate, memories } of relations) {
    const [source, target] = [byId.get(subject.id), byId.get(object.id)];
    if (!source || !target) continue;
    const ends = subject.id + object.id;
    const edge = byEnds.get(ends) ?? { source, target, predicates: [], memoryId: memories[0]?.id };
    edge.predicates.push(predicate);
    byEnds.set(ends, edge);
  }
  return [...byEnds.values()];
}

function shortened(text: string): string {
  const letters = Array.from(text);
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : text;
}

function isClear(a: Box, others: Box[]): boolean {
  return others.every(
    (b) =>
      2 * Math.abs(a.x - b.x) >= a.width + b.width ||
      2 * Math.abs(a.y - b.y) >= a.height + b.height,
  );
}

/** The first free place on a spiral that widens from the one wanted. */
function nearest(wanted: Box, others: Box[]): Box {
  for (let step = 0; ; step++) {
    const [distance, angle] = [6 * Math.sqrt(step), 2.4 * step];
    const x = wanted.x + distance * Math.cos(angle);
    const box = { ...wanted, x, y: wanted.y + distance * Math.sin(angle) };
    if (isClear(box, others)) return box;
  }
}
