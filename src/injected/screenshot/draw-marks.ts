import type { Box } from '../reading/boxes.ts';

/** A ref and its element's box, in the screenshot's pixels. */
interface Mark extends Box {
  ref: string;
}

const COLOURS = ['#c2185b', '#1565c0', '#2e7d32', '#6a1b9a', '#bf360c', '#00695c'];
const LABEL_PX = 14;

/**
 * Draws refs on a screenshot, given and returned in base64, and blacks out the `hidden` boxes. The canvas is offscreen,
 * so the page sees nothing.
 */
export async function drawMarks(picture: string, marks: Mark[], hidden: Box[], type: string, quality: number) {
  const bitmap = await createImageBitmap(new Blob([bytesOf(picture)]));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  for (const { x, y, width, height } of hidden) context.fillRect(x - 1, y - 1, width + 2, height + 2);
  context.font = 'bold 12px sans-serif';
  context.textBaseline = 'middle';
  const colour = (index: number) => COLOURS[index % COLOURS.length] ?? '';

  marks.forEach(({ x, y, width, height }, index) => {
    context.strokeStyle = colour(index);
    context.strokeRect(Math.round(x) - 0.5, Math.round(y) - 0.5, Math.round(width) + 1, Math.round(height) + 1);
  });
  const labels: Box[] = [];
  marks.forEach((mark, index) => {
    const label = placeLabel(mark, Math.ceil(context.measureText(mark.ref).width) + 4, canvas, [...labels, ...marks]);
    labels.push(label);
    context.fillStyle = colour(index);
    context.fillRect(label.x, label.y, label.width, label.height);
    context.fillStyle = '#fff';
    context.fillText(mark.ref, label.x + 2, label.y + LABEL_PX / 2 + 1);
  });
  return base64Of(new Uint8Array(await (await canvas.convertToBlob({ type, quality })).arrayBuffer()));
}

/** Puts a label next to its box, on the side where it hides the least of the other labels and controls. */
function placeLabel(box: Box, width: number, picture: OffscreenCanvas, taken: Box[]): Box {
  const [right, bottom] = [box.x + box.width, box.y + box.height];
  const corners = [
    [box.x, box.y - LABEL_PX],
    [box.x - width, box.y],
    [right, box.y],
    [box.x, bottom],
    [right - width, box.y],
  ];
  const places = corners.map(([x = 0, y = 0]) => ({
    x: Math.round(Math.max(0, Math.min(x, picture.width - width))),
    y: Math.round(Math.max(0, Math.min(y, picture.height - LABEL_PX))),
    width,
    height: LABEL_PX,
  }));
  const costs = places.map((place) => taken.reduce((sum, other) => sum + overlapArea(place, other), 0));
  return places[costs.indexOf(Math.min(...costs))] ?? box;
}

function overlapArea(a: Box, b: Box): number {
  const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return across > 1 && down > 1 ? across * down : 0;
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

function base64Of(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}
