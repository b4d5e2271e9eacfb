/** A rectangle in viewport coordinates. A `DOMRect` is one too, but its properties are slower to read. */
export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function overlap(a: Area, b: Area): Area {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether over `overPx` of a box lies in an area, both ways. Text for screen readers is often left one pixel. */
export function shows(box: Area, area: Area, overPx = 1): boolean {
  return (
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > overPx &&
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > overPx
  );
}

/** Whether `inner` lies within `outer`, give or take a pixel. */
export function encloses(outer: Area, { left, top, right, bottom }: Area): boolean {
  return left >= outer.left - 1 && top >= outer.top - 1 && right <= outer.right + 1 && bottom <= outer.bottom + 1;
}

export function includesPoint({ left, top, right, bottom }: Area, { x, y }: { x: number; y: number }): boolean {
  return x >= left && x <= right && y >= top && y <= bottom;
}

export function viewportOf({ innerWidth, innerHeight }: Window): Area {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}
