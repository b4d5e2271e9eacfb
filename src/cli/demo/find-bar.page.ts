/** This runs in a page, and finds the centre and width of the widest solid bar of about that colour. */
export async function findBar({ png, colour }: { png: string; colour: readonly number[] }) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
  if (!canvas) return undefined;
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.width, image.height);
  // JPEG shifts every colour a little.
  const matches = (x: number, y: number) =>
    colour.every((value, channel) => Math.abs((data[(y * image.width + x) * 4 + channel] ?? 255) - value) < 24);

  let bar = { left: 0, top: 0, width: 0 };
  for (let y = 0; y < image.height; y++) {
    for (let x = 0, width = 0; x < image.width; x++) {
      width = matches(x, y) ? width + 1 : 0;
      if (width > bar.width) bar = { left: x - width + 1, top: y, width };
    }
  }
  // The height is measured near the left edge, where the button's label does not interrupt the colour.
  const side = bar.left + Math.round(bar.width / 8);
  let [top, bottom] = [bar.top, bar.top];
  while (top > 0 && matches(side, top - 1)) top--;
  while (matches(side, bottom + 1)) bottom++;
  const solid = bar.width >= 30 && bottom - top >= bar.width / 10;
  return solid ? { x: bar.left + bar.width / 2, y: (top + bottom) / 2, width: bar.width } : undefined;
}
