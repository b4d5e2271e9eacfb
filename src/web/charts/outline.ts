import type { AnyStateMachine, AnyStateNode } from 'xstate';
import { type DirectedGraphNode, toDirectedGraph } from 'xstate/graph';

/** One state, and the arrows between its children. */
export interface Outline {
  /** The dotted path, machine first, by which the overview names it. */
  id: string;
  name: string;
  description?: string;
  type: AnyStateNode['type'];
  initial: boolean;
  /** Whether it is a region of a parallel state. */
  region: boolean;
  depth: number;
  children: Outline[];
  arrows: Arrow[];
}

export interface Arrow {
  /** `undefined` stands for any of the children. */
  from?: string;
  to: string;
  events: string[];
}

interface Edge {
  source: AnyStateNode;
  target: AnyStateNode;
  event: string;
}

/**
 * A machine, reduced to what a person can follow. A transition is drawn between the two siblings that hold its ends,
 * and all that join the same pair share an arrow.
 */
export function outlineOf(machine: AnyStateMachine): Outline {
  const graph = toDirectedGraph(machine);
  const edges = edgesOf(graph);
  const outline = ({ stateNode: state, children }: DirectedGraphNode): Outline => ({
    id: state.id,
    name: state.key,
    description: state.description,
    type: state.type,
    initial: state.parent?.type === 'compound' && state.parent.initial.target.includes(state),
    region: state.parent?.type === 'parallel',
    depth: state.path.length,
    children: children.map(outline),
    arrows: state.type === 'compound' ? arrowsIn(state, edges) : [],
  });
  return outline(graph);
}

/** XState's graph leaves out `always` transitions, so they are added here. */
function edgesOf({ stateNode: source, edges, children }: DirectedGraphNode): Edge[] {
  return [
    ...edges.map(({ target, transition }) => ({ source, target, event: eventName(transition.eventType) })),
    ...(source.always ?? []).flatMap(({ target = [] }) =>
      target.map((target) => ({ source, target, event: 'always' })),
    ),
    ...children.flatMap(edgesOf),
  ];
}

function arrowsIn(parent: AnyStateNode, edges: Edge[]): Arrow[] {
  const childHolding = (state: AnyStateNode | undefined): string | undefined =>
    state && (state.parent === parent ? state.id : childHolding(state.parent));
  const arrows: Arrow[] = [];
  for (const { source, target, event } of edges) {
    const [from, to] = [childHolding(source), childHolding(target)];
    if (!to || from === to || (!from && source !== parent)) continue;
    const arrow = arrows.find((other) => other.from === from && other.to === to);
    if (!arrow) arrows.push({ from, to, events: [event] });
    else if (!arrow.events.includes(event)) arrow.events.push(event);
  }
  // An arrow from "any state" is drawn only if nothing else leads to its target.
  return arrows.filter(({ from, to }) => from || !arrows.some((other) => other.from && other.to === to));
}

function eventName(type: string): string {
  return type
    .replace(/^xstate\.after\.([^.]+).*/, 'after $1')
    .replace(/^xstate\.done\..*/, 'done')
    .replace(/^xstate\.error\..*/, 'failed');
}
