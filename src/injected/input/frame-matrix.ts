import { parentOf } from '../tree.ts';

/** Takes a point of a frame's viewport to this document's, however the frame is scaled, turned or mirrored. */
export function frameMatrix(owner: HTMLElement): DOMMatrix {
  let linear = new DOMMatrix();
  for (let outer: Element | null = owner; outer; outer = parentOf(outer)) {
    const { transform, rotate, scale } = getComputedStyle(outer);
    const turned = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : '';
    const scaled = scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2)})`;
    const { a, b, c, d } = new DOMMatrix(`${turned} ${scaled} ${transform === 'none' ? '' : transform}`.trim());
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = owner;
  const { left, top, width, height } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  // Whatever the transforms do not explain is zoom. The middle of a box stays the middle of its bounds.
  const zoom = width / (Math.abs(linear.a) * offsetWidth + Math.abs(linear.c) * offsetHeight) || 1;
  return new DOMMatrix()
    .translate(left + width / 2, top + height / 2)
    .multiply(linear.scale(zoom))
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    );
}
