import type { ElkPoint } from 'elkjs';
import type { AnyStateMachine } from 'xstate';
import { LINE_HEIGHT, layOut, PADDING } from './lay-out.ts';
import { outlineOf } from './outline.ts';
import { ANYWHERE, type Contents, type StateBox } from './place-contents.ts';

/** The margin leaves room for outlines and for the marker of an initial state. */
const BLEED = 5;

/** A machine as an SVG, in which each state is a group with `data-state`. This runs at build time. */
export async function draw(machine: AnyStateMachine, room: number): Promise<string> {
  const contents = await layOut(outlineOf(machine), room - 2 * BLEED);
  const [width, height] = [contents.width, contents.height].map((side) => Math.ceil(side + 2 * BLEED));
  const frame = `width="${width}" height="${height}" viewBox="${-BLEED} ${-BLEED} ${width} ${height}"`;
  return `<svg ${frame} role="group" aria-label="The ${machine.id} statechart">${drawContents(contents)}</svg>`;
}

function drawContents({ boxes, routes, anywhere }: Contents): string {
  const arrows = routes.map(
    ({ arrow: { from = '', events }, points }) =>
      `<g class="arrow" data-from="${from}"><title>${escaped(events.join(', '))}</title><path d="${line(points)}"/><path class="head" d="${head(points)}"/></g>`,
  );
  const any = anywhere.map(
    ({ x, y }) =>
      `<text class="anywhere" x="${x + ANYWHERE.width / 2}" y="${y + 11.5}"><title>From any state here</title>any</text>`,
  );
  return [...arrows, ...any, ...boxes.map(drawBox)].join('');
}

function drawBox(box: StateBox): string {
  const { state, x, y, width, height, lines, inset } = box;
  const leaf = box.boxes.length === 0;
  const chip = leaf && lines.length === 0;
  const kind = state.region ? 'region' : leaf ? 'leaf' : 'group';
  const classes = ['state', kind, chip && 'chip', state.depth === 1 && 'top', state.type === 'final' && 'final'];
  return [
    `<g class="${classes.filter(Boolean).join(' ')}" data-state="${state.id}" data-active="false" transform="translate(${at({ x, y })})">`,
    state.description && `<title>${escaped(state.description)}</title>`,
    `<rect width="${width}" height="${height}" rx="${chip ? 8 : 10}"/>`,
    state.initial && `<circle class="first" cx="2" cy="2" r="3"><title>It starts here</title></circle>`,
    `<text class="name" x="${chip ? width / 2 : PADDING}" y="${chip ? 17 : 18}">${escaped(state.name)}</text>`,
    ...lines.map(
      (words, row) => `<text class="about" x="${PADDING}" y="${19 + (row + 1) * LINE_HEIGHT}">${escaped(words)}</text>`,
    ),
    !leaf && `<g transform="translate(${at(inset)})">${drawContents(box)}</g>`,
    '</g>',
  ]
    .filter(Boolean)
    .join('');
}

/** A path through the points, with its corners rounded. */
function line(points: ElkPoint[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${at(point)}`;
    return `L${at(toward(point, before, 6))}Q${at(point)} ${at(toward(point, after, 6))}`;
  });
  return steps.join('');
}

function head(points: ElkPoint[]): string {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return '';
  const angle = Math.atan2(before.y - tip.y, before.x - tip.x);
  const barb = (turn: number) => ({ x: tip.x + 6 * Math.cos(angle + turn), y: tip.y + 6 * Math.sin(angle + turn) });
  return `M${at(barb(0.5))}L${at(tip)}L${at(barb(-0.5))}Z`;
}

/** The point at `distance` along a segment, but never past its middle. */
function toward(from: ElkPoint, to: ElkPoint, distance: number): ElkPoint {
  const part = Math.min(0.5, distance / Math.hypot(to.x - from.x, to.y - from.y));
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

function at({ x, y }: ElkPoint): string {
  return `${+x.toFixed(1)} ${+y.toFixed(1)}`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
