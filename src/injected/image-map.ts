// The `area` links of an image map have no layout boxes, so their positions are worked out from their coordinates.

export function areasOf(image: Element): HTMLAreaElement[] {
  const name = image instanceof HTMLImageElement && image.useMap.slice(1);
  const map = name && [...document.getElementsByTagName('map')].find((each) => each.name === name || each.id === name);
  return map ? [...map.querySelectorAll<HTMLAreaElement>('area[href]')] : [];
}

export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  return [...document.images].find((image) => image.checkVisibility() && areasOf(image).includes(area));
}

/** The bounding box of an area's shape, in viewport coordinates. */
export function boxOfArea(area: HTMLAreaElement): DOMRect | undefined {
  const picture = imageOf(area)?.getBoundingClientRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number);
  if (!picture || !numbers) return picture;
  const radius = area.shape.toLowerCase().startsWith('circ') ? (numbers.pop() ?? 0) : 0;
  const span = (axis: number) => {
    const along = numbers.filter((_, index) => index % 2 === axis);
    return [Math.min(...along) - radius, Math.max(...along) + radius] as const;
  };
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  return new DOMRect(picture.left + left, picture.top + top, right - left, bottom - top);
}
