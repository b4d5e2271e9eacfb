import type { ElkPoint } from 'elkjs';
import type { Arrow } from './outline.ts';
import { ANYWHERE, type Contents, type StateBox } from './place-contents.ts';

const STEP = 26;
/** The gap between arrows that run side by side. */
const TRACK = 11;

/**
 * Sets a machine's top states in one column, which reads like a list of steps; ELK would stagger them around the
 * long arrows. Arrows that skip ahead pass on the left, and those that go back on the right.
 */
export function stack(boxes: StateBox[], arrows: Arrow[]): Contents {
  const rowOf = (id: string | undefined) => boxes.findIndex(({ state }) => state.id === id);
  const spanOf = ({ from, to }: Arrow) => (from ? rowOf(to) - rowOf(from) : 0);
  const shortestFirst = arrows.toSorted((a, b) => Math.abs(spanOf(a)) - Math.abs(spanOf(b)));
  const ahead = shortestFirst.filter((arrow) => spanOf(arrow) > 1);
  const back = shortestFirst.filter((arrow) => spanOf(arrow) < -1);
  const margin = (Math.max(ahead.length, back.length) + 0.5) * TRACK;
  const width = Math.max(...boxes.map((box) => box.width));
  const middle = margin + width / 2;
  let bottom = -STEP;
  const placed = boxes.map((box) => {
    const y = bottom + STEP;
    bottom = y + box.height;
    return { ...box, x: margin, y };
  });

  const pointsOf = (arrow: Arrow): ElkPoint[] => {
    const [from, to] = [placed[rowOf(arrow.from)], placed[rowOf(arrow.to)]];
    const span = spanOf(arrow);
    if (!to) return [];
    const upright = (x: number, ...ys: number[]) => ys.map((y) => ({ x, y }));
    if (!from) return upright(middle - 4 * TRACK, to.y - STEP / 2 + 3, to.y);
    if (span === 1) return upright(middle, from.y + from.height, to.y);
    if (span === -1) return upright(middle + 2 * TRACK, from.y, to.y + to.height);
    const track = (span > 0 ? ahead : back).indexOf(arrow);
    const [edge, outward] = span > 0 ? [margin, -1] : [margin + width, 1];
    // An outer arrow ends further out than an inner one, so that they nest.
    const spread = Math.sign(span) * (track - ((span > 0 ? ahead : back).length - 1) / 2) * 9;
    const [start, end] = [from.y + from.height / 2 - spread, to.y + to.height / 2 + spread];
    return [{ x: edge, y: start }, ...upright(edge + outward * (track + 1.5) * TRACK, start, end), { x: edge, y: end }];
  };
  const routes = arrows.map((arrow) => ({ arrow, points: pointsOf(arrow) }));
  const anywhere = routes.flatMap(({ arrow, points: [start] }) =>
    start && !arrow.from ? { x: start.x - ANYWHERE.width / 2, y: start.y - ANYWHERE.height + 1 } : [],
  );
  return { width: width + 2 * margin, height: bottom, boxes: placed, routes, anywhere };
}
