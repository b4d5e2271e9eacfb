import type { ElkNode, ElkPoint } from 'elkjs';
import Elk from 'elkjs/lib/elk.bundled.js';
import type { Arrow, Outline } from './outline.ts';

/** A state with its size, and its place within its parent. */
export interface StateBox extends Contents {
  state: Outline;
  x: number;
  y: number;
  /** The description, broken into lines. */
  lines: string[];
  /** Where the contents begin. */
  inset: ElkPoint;
}

export interface Contents {
  width: number;
  height: number;
  boxes: StateBox[];
  routes: { arrow: Arrow; points: ElkPoint[] }[];
  /** Where arrows that leave from any state begin. */
  anywhere: ElkPoint[];
}

export const ANYWHERE = { id: 'anywhere', width: 26, height: 16 };

const elk = new Elk();

/** Has ELK place the children of a state, and the arrows between them. */
export async function placeContents(
  boxes: StateBox[],
  arrows: Arrow[],
  direction: 'RIGHT' | 'DOWN',
): Promise<Contents> {
  const nodes = boxes.map(({ state: { id }, width, height }) => ({ id, width, height }));
  const graph: ElkNode = await elk.layout({
    id: 'graph',
    layoutOptions: {
      'elk.algorithm': 'layered',
      'elk.direction': direction,
      'elk.padding': '[top=0,left=0,bottom=0,right=0]',
      'elk.spacing.nodeNode': '10',
      'elk.spacing.edgeNode': '10',
      'elk.spacing.edgeEdge': '8',
      'elk.layered.spacing.nodeNodeBetweenLayers': '15',
      'elk.layered.spacing.edgeNodeBetweenLayers': '11',
      'elk.layered.spacing.edgeEdgeBetweenLayers': '6',
      // States are written in the order in which they happen, and should be read in it.
      'elk.layered.cycleBreaking.strategy': 'MODEL_ORDER',
      'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
    },
    children: arrows.some(({ from }) => !from) ? [{ ...ANYWHERE }, ...nodes] : nodes,
    edges: arrows.map(({ from = ANYWHERE.id, to }, index) => ({ id: `${index}`, sources: [from], targets: [to] })),
  });
  const placeOf = (id: string) => {
    const node = graph.children?.find((child) => child.id === id);
    return node && { x: node.x ?? 0, y: node.y ?? 0 };
  };
  const pointsOf = (index: number) =>
    (graph.edges?.[index]?.sections ?? []).flatMap(({ startPoint, bendPoints = [], endPoint }) => [
      startPoint,
      ...bendPoints,
      endPoint,
    ]);
  return {
    width: graph.width ?? 0,
    height: graph.height ?? 0,
    boxes: boxes.map((box) => ({ ...box, ...placeOf(box.state.id) })),
    routes: arrows.map((arrow, index) => ({ arrow, points: pointsOf(index) })),
    anywhere: [placeOf(ANYWHERE.id) ?? []].flat(),
  };
}
